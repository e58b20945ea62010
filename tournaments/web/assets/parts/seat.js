// A player's name, token and clock.

import { BOARDS } from "../boards/index.js";
import { MARK_COLOURS, mark, stone } from "../boards/paint.js";
import { html, svg } from "../dom.js";
import { clockText } from "../words.js";

/** @import { Side } from "../types.js" */

/** @type {(game: string, side: Side) => SVGElement} */
function token(game, side) {
  const { colours } = BOARDS[game];
  const centre = { x: 12, y: 12 };
  const piece =
    colours === MARK_COLOURS ? mark(side, centre, 7.5) : stone(centre, colours[side], 10);
  return svg("svg", { class: "token", viewBox: "0 0 24 24" }, piece);
}

export class Seat {
  name = html("strong");
  note = html("small");
  #clock = html("time", { hidden: true });
  /** @type {number | undefined} */
  #timer;

  /**
   * @param {string} game
   * @param {Side} side
   */
  constructor(game, side) {
    const who = html("div", { class: "who" }, this.name, this.note);
    this.element = html(
      "div",
      { class: "seat", "data-side": side },
      token(game, side),
      who,
      this.#clock,
    );
  }

  /**
   * @param {number | null | undefined} milliseconds
   * @param {boolean} isRunning
   */
  setClock(milliseconds, isRunning) {
    clearTimeout(this.#timer);
    this.#clock.hidden = typeof milliseconds !== "number";
    if (typeof milliseconds !== "number") return;
    const since = performance.now();
    const tick = () => {
      const left = Math.max(0, milliseconds - (isRunning ? performance.now() - since : 0));
      this.#clock.textContent = clockText(left);
      this.#clock.classList.toggle("running", isRunning);
      this.#clock.classList.toggle("low", left < 10_000);
      if (isRunning && left > 0)
        this.#timer = setTimeout(() => this.#clock.isConnected && tick(), 100);
    };
    tick();
  }
}
