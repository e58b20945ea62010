// The analysis board. The page holds the game, and one departure from it at a time.

import { post, replay, upload } from "../api.js";
import { ask, button, download, field, fill, html, select } from "../dom.js";
import { evaluationGraph } from "../parts/charts.js";
import * as controls from "../parts/controls.js";
import { EnginePanel } from "../parts/engine-panel.js";
import { Stage } from "../parts/stage.js";
import { RESULTS, statusText } from "../words.js";

/** @import { Frame, Game, GameDocument, Line } from "../types.js" */
/** @typedef {{record: GameDocument, at: number}} Place */

/**
 * @template T
 * @param {Record<number, T> | undefined} notes
 * @param {number} at
 */
const upTo = (notes = {}, at) =>
  Object.fromEntries(Object.entries(notes).filter(([ply]) => Number(ply) <= at));

class AnalysisPage {
  /** @type {Place | null} Where the moves on the board left the game. */
  #fork = null;
  #notice = html("div");
  #graph = html("div");

  /**
   * @param {Game} game
   * @param {Place & {fork?: Place | null}} place
   * @param {Frame[]} frames
   * @param {AbortSignal} signal
   */
  constructor(game, { record, at, fork = null }, frames, signal) {
    this.game = game;
    this.record = record;
    this.#fork = fork;
    const stage = (this.stage = new Stage(game, frames, signal));
    const engine = (this.engine = new EnginePanel(game, signal));
    stage.onStep = () => this.#step();
    stage.view.onMove = engine.onMove = (text) => this.#play(text);
    stage.view.onPiece = (stone) => stage.frame.outcome && game.id === "go" && this.#mark(stone);
    engine.onSuggest = (suggestions, ownership) => stage.view.suggest(suggestions, ownership);
    engine.onScore = (ply, score) => {
      (this.record.scores ??= {})[ply] = score;
      this.#drawGraph();
    };
    const below = [this.#graph, this.#actions(), controls.moveEntry((text) => this.#play(text))];
    stage.setPlayers(record.players ?? []);
    stage.arrange([engine.element, this.#notice], below);
    stage.go(at);
    addEventListener("paste", (event) => this.#paste(event), { signal });
    addEventListener("dragover", (event) => event.preventDefault(), { signal });
    addEventListener("drop", (event) => this.#paste(event), { signal });
  }

  #actions() {
    const review = () => {
      const length = this.stage.frames.findIndex(({ outcome }) => outcome);
      return this.engine.review(this.record.line, length < 0 ? this.stage.frames.length : length);
    };
    const playOn = () => {
      controls.keep(`start/${this.game.id}`, this.#line());
      location.hash = `#/play/${this.game.id}`;
    };
    return html(
      "div",
      { class: "actions" },
      button("New", () => this.#askNew()),
      button("Open", () => this.#askOpen()),
      button("Save", () => this.#askSave()),
      button("Review", review, { title: "Score every move of the game" }),
      button("Play on", playOn, { title: "Play a game from this position" }),
    );
  }

  /** @returns {Line} The moves up to the position on the board. */
  #line() {
    return { ...this.record.line, moves: this.record.line.moves.slice(0, this.stage.at), dead: [] };
  }

  async #step() {
    const { stage, record } = this;
    const { frame, at } = stage;
    controls.keep(`analyse/${this.game.id}`, { record, at, fork: this.#fork });
    stage.status.textContent = statusText(this.game, frame, stage.isAtEnd ? record : {});
    const comment = record.comments?.[at];
    const fork = this.#fork;
    fill(
      this.#notice,
      fork &&
        html(
          "div",
          { class: "notice" },
          html("span", {}, "In a variation"),
          button("Back to the game", () => this.#load(fork.record, fork.at)),
        ),
      comment && html("p", { class: "comment" }, comment),
    );
    this.#drawGraph();
    this.engine.study(frame.outcome ? null : this.#line());
    const choices = frame.outcome ? null : await post("choices", this.#line());
    if (frame === stage.frame) stage.view.offer(choices);
  }

  #drawGraph() {
    fill(this.#graph, evaluationGraph(this.stage, this.record.scores ?? {}));
  }

  /**
   * @param {GameDocument} record
   * @param {number} at
   * @param {Place | null} fork
   */
  async #load(record, at, fork = null) {
    if (record.line.game !== this.game.id) return controls.openInAnalysis(record, at);
    const { line, frames } = await replay(record.line);
    [this.record, this.#fork] = [{ ...record, line }, fork];
    this.engine.interrupt();
    this.stage.setPlayers(record.players ?? []);
    this.stage.set(frames, at);
  }

  /** @param {string} text */
  async #play(text) {
    const { record } = this;
    const { at, isAtEnd } = this.stage;
    if (record.line.moves[at] === text) return this.stage.go(at + 1);
    const line = this.#line();
    line.moves.push(text);
    const [comments, scores] = [upTo(record.comments, at), upTo(record.scores, at)];
    const onward = { ...record, line, comments, scores, outcome: null, reason: null, margin: null };
    const fork = this.#fork ?? (isAtEnd && !record.outcome ? null : { record, at });
    await this.#load(onward, at + 1, fork);
  }

  /** @param {string} stone */
  #mark(stone) {
    const line = { ...this.record.line, dead: [...(this.record.line.dead ?? []), stone] };
    return this.#load({ ...this.record, line }, this.stage.at, this.#fork);
  }

  /** @param {ClipboardEvent | DragEvent} event */
  #paste(event) {
    const data = "clipboardData" in event ? event.clipboardData : event.dataTransfer;
    if (!data || /** @type {Element} */ (event.target).closest("input, dialog")) return;
    event.preventDefault();
    this.#open(data.files[0] ?? data.getData("text"));
  }

  /** @param {Blob | string} source */
  async #open(source) {
    const { game, options } = this.record.line;
    const rules = encodeURIComponent(JSON.stringify({ game, options }));
    /** @type {GameDocument[]} */
    const records = await upload(`read?rules=${rules}`, source);
    /** @param {GameDocument} record */
    const load = (record) => {
      // On a phone, the board is above the buttons.
      scrollTo(0, 0);
      return this.#load(record, record.line.moves.length);
    };
    if (records.length === 1) return load(records[0]);
    /** @type {[string, string][]} */
    const titles = records.map(({ players = [], outcome }, index) => [
      String(index),
      `${index + 1}. ${players.join(" – ")} ${outcome ? RESULTS[outcome] : ""}`,
    ]);
    const choice = select({}, titles);
    ask("Which game?", [field("Game", choice)], "Open", () => load(records[choice.selectedIndex]));
  }

  #askNew() {
    const fields = controls.ruleFields(this.game, this.record.line.options);
    const group = html("div", { class: "fields" }, fields);
    ask(`A new game of ${this.game.title}`, [group, controls.rulesNote(this.game)], "Begin", () => {
      const values = controls.valuesOf(/** @type {HTMLFormElement} */ (group.closest("form")));
      return this.#load({ line: controls.startOf(this.game, values) }, 0);
    });
  }

  #askOpen() {
    const text = html("textarea", { rows: 7, spellcheck: "false" });
    /** @type {HTMLInputElement} */
    const file = html("input", { type: "file", change: () => file.form?.requestSubmit() });
    const fields = [
      field("Paste a position, a list of moves or a record", text),
      field("Or choose an SGF, OGN or PGN file", file),
    ];
    ask("Open", fields, "Open", async () => {
      const source = file.files?.[0] ?? text.value;
      file.value = "";
      await this.#open(source);
    });
  }

  async #askSave() {
    const { position } = this.stage.frame;
    const { text } = await post("write", this.record);
    /** @param {{target: HTMLInputElement}} event */
    const focus = (event) => event.target.select();
    const selectable = { readonly: true, focus };
    const fields = [
      field("Position", html("input", { ...selectable, value: position })),
      button("Save the position", () => download(`${this.game.id}-position.txt`, `${position}\n`)),
      field("Record", html("textarea", { ...selectable, rows: 9 }, text)),
    ];
    ask("Save", fields, "Save the record", () => controls.saveRecord(this.record));
  }
}

/** @type {(game: Game, signal: AbortSignal) => Promise<HTMLElement>} */
export async function analysisPage(game, signal) {
  const fresh = { record: { line: controls.startOf(game, {}) }, at: 0 };
  const place = controls.recall(`analyse/${game.id}`) ?? fresh;
  const { line, frames } = await replay(place.record.line);
  signal.throwIfAborted();
  place.record.line = line;
  return new AnalysisPage(game, place, frames, signal).stage.element;
}
