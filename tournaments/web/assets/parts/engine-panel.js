// The analysing engine: its switch, its best lines, and its review of a whole game.

import { button, fill, html, select } from "../dom.js";
import { roughly, scoreText } from "../words.js";
import { Analyst } from "./analyst.js";
import { keep, recall } from "./controls.js";

/** @import { Findings, Game, Line, Score, Suggestion } from "../types.js" */

const REVIEW_MS = 150;

export class EnginePanel {
  /** @type {(at: number, score: Score) => void} */
  onScore = () => {};
  /** @type {(suggestions: Suggestion[], ownership?: number[]) => void} */
  onSuggest = () => {};
  /** @type {(move: string) => void} */
  onMove = () => {};
  #speed = html("small", { class: "speed" });
  #variations = html("div", { class: "variations" });
  /** @type {Line | null} */
  #line = null;
  #isReviewing = false;
  #analyst;
  #switch;
  #engine;
  #count;

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  constructor(game, signal) {
    const change = () => this.#restart();
    const names = game.engines.filter(({ analyses }) => analyses).map(({ name }) => name);
    /** @type {[string, string][]} */
    const counts = [..."12345"].map((n) => [n, n === "1" ? "1 line" : `${n} lines`]);
    const { isOn = true, lines = "3" } = recall("engine") ?? {};
    this.#analyst = new Analyst(signal);
    this.#switch = html("input", {
      type: "checkbox",
      role: "switch",
      "aria-label": "Analyse",
      checked: isOn,
      change,
    });
    this.#engine = select({ "aria-label": "Engine", change }, names);
    this.#count = select({ "aria-label": "Lines", change }, counts, lines);
    const head = html(
      "div",
      { class: "engine-head" },
      this.#switch,
      this.#engine,
      this.#speed,
      this.#count,
    );
    this.element = html("div", { class: "engine" }, head, this.#variations);
  }

  /** @param {Line | null} line The position to analyse; none if the game is over. */
  study(line) {
    this.#line = line;
    if (!this.#isReviewing) this.#restart();
  }

  /** Stops a review, whose scores belong to moves that are gone. */
  interrupt() {
    this.#isReviewing = false;
  }

  /**
   * Scores each position in turn, from the last, whose search then helps with those before it.
   * @param {Line} line
   * @param {number} length The number of positions in which there is a move.
   */
  async review(line, length) {
    this.#isReviewing = true;
    fill(this.#variations);
    this.onSuggest([]);
    const question = { engine: this.#engine.value, lines: 1, milliseconds: REVIEW_MS };
    await this.#reporting(async () => {
      for (let at = length - 1; at >= 0; at--) {
        this.#speed.textContent = `review ${length - at} of ${length}`;
        const moves = line.moves.slice(0, at);
        const { variations } = await this.#analyst.ask({ ...question, line: { ...line, moves } });
        if (variations[0]?.score) this.onScore(at, variations[0].score);
      }
      this.#restart();
    });
  }

  async #restart() {
    const [line, isOn, lines] = [this.#line, this.#switch.checked, Number(this.#count.value)];
    keep("engine", { isOn, lines: this.#count.value });
    this.#isReviewing = false;
    this.#speed.textContent = "";
    this.onSuggest([]);
    fill(
      this.#variations,
      Array.from({ length: isOn ? lines : 0 }, () => this.#row()),
    );
    if (!line || !isOn) return this.#analyst.close();
    const question = { line, engine: this.#engine.value, lines };
    await this.#reporting(() => this.#analyst.ask(question, (found) => this.#show(line, found)));
  }

  /** @param {() => Promise<unknown>} work */
  async #reporting(work) {
    try {
      await work();
    } catch (error) {
      const { name, message } = /** @type {Error} */ (error);
      if (name === "AbortError") return;
      this.#isReviewing = false;
      const retry = button("Try again", () => this.#restart());
      fill(
        this.#variations,
        html("div", { class: "notice fault", role: "alert" }, html("span", {}, message), retry),
      );
    }
  }

  /** Rows stay in place while their text changes, so that a click on one is never lost. */
  #row() {
    const click = () => row.value && this.onMove(row.value);
    const row = html("button", { type: "button", click }, html("b"), html("span"));
    return row;
  }

  /**
   * @param {Line} line
   * @param {Findings} findings
   */
  #show(line, { variations, ownership, depth, nps }) {
    const speed = [depth && `depth ${depth}`, nps && `${roughly(nps)}/s`];
    this.#speed.textContent = speed.filter(Boolean).join(" · ");
    /** @type {Suggestion[]} */
    const suggestions = [];
    for (const [rank, row] of [...this.#variations.querySelectorAll("button")].entries()) {
      const { score, moves = [] } = variations[rank] ?? {};
      row.value = moves[0] ?? "";
      row.children[0].textContent = scoreText(score);
      row.children[1].textContent = moves.join(" ");
      if (row.value) suggestions.push({ move: row.value, text: scoreText(score) });
    }
    this.onSuggest(suggestions, ownership);
    if (variations[0]?.score) this.onScore(line.moves.length, variations[0].score);
  }
}
