// A game being played or operated. The server holds it; this page follows it and sends actions.

import { get, keepUp, leave, post, replay, whyNot } from "../api.js";
import { ask, button, choose, field, fill, html, refill, select } from "../dom.js";
import { Analyst } from "../parts/analyst.js";
import {
  countingNotice,
  moveEntry,
  openInAnalysis,
  recall,
  rulesNote,
  saveRecord,
} from "../parts/controls.js";
import { Stage } from "../parts/stage.js";
import { chanceOf, clockText, leaderText, parseClock, sidesOf, statusText } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { Game, GameDocument, OpenGame, Replay } from "../types.js" */

class GamePage {
  #notice = html("div");
  #clocks = html("small", { class: "clocks", role: "status" });
  #actions = html("div", { class: "actions" });
  #entry = moveEntry((text) => this.#move(text));
  #receivedAt = performance.now();
  /** @type {Promise<unknown>} */
  #updating = Promise.resolve();

  /**
   * @param {Game} game
   * @param {string} path
   * @param {OpenGame} table
   * @param {Replay} played
   * @param {AbortSignal} signal
   */
  constructor(game, path, table, played, signal) {
    this.game = game;
    this.path = path;
    this.table = table;
    this.played = played;
    this.isOperated = table.terms.mode === "operate";
    this.analyst = new Analyst(signal);
    const stage = (this.stage = new Stage(game, played.frames, signal));
    const { players, engine } = table.terms;
    stage.setPlayers(
      players.map((name, side) =>
        side === engine?.side && engine.level ? `${name}, level ${engine.level}` : name,
      ),
    );
    stage.onStep = () => this.#draw();
    stage.view.onMove = (text) => this.#move(text);
    stage.view.whyNot = (text) => whyNot(this.table.line, text);
    stage.view.onPiece = (stone) =>
      stage.isAtEnd && this.table.counting && this.#act("mark_dead", { stone });
    if (engine?.side === (this.isOperated ? 1 : 0)) stage.flip();
    const study = recall(`retry/${path.split("/")[1]}`);
    const back = study && button("Back to the study", () => (location.hash = study));
    stage.arrange(
      [this.#clocks, this.#notice],
      [this.#actions, back, this.#entry, rulesNote(game)],
    );
    stage.go(Infinity);
    this.#setClocks(table);
  }

  /** @param {OpenGame} table */
  update(table) {
    const receivedAt = performance.now();
    const updated = this.#updating.then(async () => {
      if (table.version < this.table.version) return;
      const hasMoved = JSON.stringify(table.line) !== JSON.stringify(this.table.line);
      if (hasMoved) this.played = await replay(table.line);
      [this.table, this.#receivedAt] = [table, receivedAt];
      if (hasMoved) this.stage.follow(this.played.frames);
      this.#setClocks(table);
      this.#draw();
    });
    this.#updating = updated.catch(() => {});
    return updated;
  }

  /** @type {(action: string, details?: object) => Promise<void>} */
  async #act(action, details) {
    try {
      await this.update(await post(this.path, { action, ...details }));
    } catch (error) {
      this.stage.go(Infinity);
      throw error;
    }
  }

  /** @param {string} text */
  #move(text) {
    this.analyst.close();
    return this.#act("move", { text, after: this.table.line.moves.length });
  }

  /** @param {OpenGame} table */
  #setClocks({ clocks_ms, running, outcome, terms }) {
    const state =
      running === null
        ? "The clocks are stopped."
        : `The clock of ${terms.players[running]} is running.`;
    const text = this.isOperated && clocks_ms && !outcome ? state : "";
    if (text !== this.#clocks.textContent) this.#clocks.textContent = text;
    this.stage.seats.forEach((seat, side) => seat.setClock(clocks_ms?.[side], running === side));
  }

  #draw() {
    const { stage, table } = this;
    const isEngineNext = !table.paused && stage.frame.mover === table.terms.engine?.side;
    const canMove = stage.isAtEnd && !table.outcome && !table.counting && !isEngineNext;
    stage.view.offer(canMove ? this.played.choices : null);
    stage.status.textContent = this.#status();
    stage.status.classList.toggle("over", stage.isAtEnd && Boolean(table.outcome));
    this.#entry.hidden = Boolean(table.outcome) || table.counting;
    const unstored = `This game would not survive the server: ${table.storing_fault}.`;
    refill(this.#notice, [
      this.#noticeContent(),
      table.storing_fault && html("p", { class: "problem" }, unstored),
    ]);
    refill(this.#actions, this.isOperated ? this.#operatorButtons() : this.#playerButtons(canMove));
  }

  #status() {
    const { stage, table } = this;
    if (!stage.isAtEnd) return statusText(this.game, stage.frame, {});
    if (!table.thinking) return statusText(this.game, stage.frame, table);
    if (table.counting) return "Looking for dead stones…";
    const opinion = this.isOperated && [
      table.score && leaderText(this.game, chanceOf(table.score)),
      table.depth && `depth ${table.depth}`,
    ];
    return ["Thinking…", ...(opinion || [])].filter(Boolean).join("  ");
  }

  /** @returns {Child} */
  #noticeContent() {
    const { fault, paused, outcome, counting, thinking, terms } = this.table;
    const last = this.played.frames[this.played.frames.length - 1];
    /** @type {(kind: string, ...content: Child[]) => HTMLElement} */
    const notice = (kind, ...content) => html("div", { class: `notice ${kind}` }, content);
    /** @param {string} text */
    const resume = (text) => button(text, () => this.#act("resume"), { class: "primary" });
    if (counting) {
      const accept = thinking ? null : () => this.#act("accept_count");
      const preface = fault ? `No stones were proposed: ${fault}.` : "Both sides have passed.";
      return countingNotice(preface, accept, () => this.#act("dispute_count"));
    }
    if (fault) return notice("fault", html("span", { role: "alert" }, fault), resume("Try again"));
    if (paused && !outcome) {
      return notice(
        "",
        html("span", {}, "Paused, with the clocks stopped. You can enter either side's moves."),
        resume("Resume"),
      );
    }
    const isOurs = this.isOperated && last.by === terms.engine?.side;
    return (
      isOurs && notice("call", html("span", {}, "Play on the board"), html("b", {}, last.move))
    );
  }

  /** @param {boolean} canMove */
  #playerButtons(canMove) {
    const undo = button("Undo", () => this.#act("undo"), {
      disabled: !this.table.line.moves.length,
    });
    const save = button("Save", () => saveRecord(this.#record()));
    if (this.table.outcome) {
      const again = () => (location.hash = `#/play/${this.game.id}`);
      return [undo, save, this.#analyseButton(), button("New game", again, { class: "primary" })];
    }
    const resign = () => this.#resign();
    const draw = () => this.#act("offer_draw");
    const offer = this.table.terms.engine ? draw : () => ask("Agree to a draw?", [], "Agree", draw);
    const hint = button("Hint", () => this.#hint(), { disabled: !canMove });
    return [undo, hint, button("Draw", offer), button("Resign", resign), save];
  }

  async #resign() {
    const sides = sidesOf(this.game).map((side) => `${side} resigns`);
    if (this.table.terms.engine)
      return ask("Resign this game?", [], "Resign", () => this.#act("resign"));
    const { mover } = this.played.frames[this.played.frames.length - 1];
    const answer = await choose("Who resigns?", "", [sides[1 - mover], sides[mover]]);
    if (answer) await this.#act("resign", { side: sides.indexOf(answer) });
  }

  #operatorButtons() {
    const { outcome, paused, thinking, line } = this.table;
    const disabled = !outcome && !line.moves.length;
    const undo = button("Take back", () => this.#act("undo"), { disabled });
    const save = button("Save record", () => saveRecord(this.#record()), {
      class: outcome ? "primary" : "",
    });
    const result = button("Result", () => this.#askResult());
    if (outcome) return [undo, result, this.#analyseButton(), save];
    return [
      undo,
      button("Move now", () => this.#act("hurry"), { disabled: !thinking }),
      button("Pause", () => this.#act("pause"), { disabled: paused }),
      button("Set clocks", () => this.#askClocks()),
      result,
      save,
    ];
  }

  #analyseButton() {
    return button("Analyse", () => openInAnalysis(this.#record(), this.stage.at));
  }

  /** @returns {GameDocument} */
  #record() {
    const { line, outcome, reason, terms } = this.table;
    return { line, outcome, reason, players: terms.players, event: terms.event, date: terms.date };
  }

  async #hint() {
    const { line } = this.table;
    const question = { line, engine: this.game.engines[0].name, lines: 1, milliseconds: 700 };
    const { best } = await this.analyst.ask(question);
    this.analyst.close();
    if (!best || !this.stage.isAtEnd || line.moves.join() !== this.table.line.moves.join()) return;
    this.stage.view.advise({ suggestions: [{ move: best, text: "!" }] });
    this.stage.status.textContent = `Hint: ${best}`;
  }

  #askClocks() {
    /** @param {number} side */
    const now = (side) => {
      const spent = this.table.running === side ? performance.now() - this.#receivedAt : 0;
      return Math.round(Math.max(0, (this.table.clocks_ms?.[side] ?? 0) - spent));
    };
    const inputs = [0, 1].map((side) => html("input", { value: clockText(now(side)) }));
    const fields = inputs.map((input, side) => field(this.table.terms.players[side], input));
    const read = () =>
      inputs.map(({ value, defaultValue }, side) =>
        value === defaultValue ? now(side) : parseClock(value),
      );
    ask("Set the clocks", fields, "Set", () => this.#act("set_clocks", { clocks_ms: read() }));
  }

  #askResult() {
    const wins = sidesOf(this.game).map(
      (side, i) => `${this.table.terms.players[i]} (${side}) wins`,
    );
    const reason = select({}, []);
    function change() {
      const ways = winner.value ? ["resignation", "time"] : ["agreement"];
      fill(
        reason,
        [...ways, "adjudication"].map((way) => html("option", {}, way)),
      );
    }
    const winner = select({ change }, [
      ["0", wins[0]],
      ["1", wins[1]],
      ["", "Draw"],
    ]);
    change();
    const ending = () => ({
      winner: winner.value ? Number(winner.value) : null,
      reason: reason.value,
    });
    const fields = [field("Result", winner), field("Reason", reason)];
    ask("Enter the result", fields, "Finish", () => this.#act("finish", { ending: ending() }));
  }
}

/** @type {(games: Game[], id: string, signal: AbortSignal) => Promise<HTMLElement>} */
export async function tablePage(games, id, signal) {
  const path = `tables/${Number(id)}`;
  /** @type {OpenGame} */
  const table = await get(path, signal);
  const game = /** @type {Game} */ (games.find((known) => known.id === table.line.game));
  const page = new GamePage(game, path, table, await replay(table.line), signal);
  signal.addEventListener("abort", () => leave(path));
  keepUp(60, signal, async () =>
    page.update(await get(`${path}?seen=${page.table.version}`, signal)),
  );
  return page.stage.element;
}
