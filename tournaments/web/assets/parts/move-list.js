// The moves of a game, a turn of each side to a row.

import { button, fill, html } from "../dom.js";

/** @import { Frame } from "../types.js" */

export class MoveList {
  element = html("div", { class: "moves" });
  /** @type {HTMLElement[]} */
  #buttons = [];
  #go;

  /** @param {(at: number) => void} go */
  constructor(go) {
    this.#go = go;
  }

  /** @param {Frame[]} frames */
  set(frames) {
    /** @type {HTMLElement[][]} */
    const rows = [];
    this.#buttons = frames.slice(1).map(({ move, by }, index) => {
      if (index === 0 || (by === 0 && frames[index].by === 1)) {
        rows.push([
          html("span", { class: "number" }, String(rows.length + 1)),
          html("div"),
          html("div"),
        ]);
      }
      const element = button(move ?? "", () => this.#go(index + 1), { tabindex: -1 });
      rows[rows.length - 1][1 + Number(by)].append(element);
      return element;
    });
    fill(this.element, rows.flat());
  }

  /** @param {number} at The number of moves played. */
  point(at) {
    this.element.querySelector(".current")?.classList.remove("current");
    const current = this.#buttons[at - 1];
    current?.classList.add("current");
    this.element.scrollTop = (current?.offsetTop ?? 0) - this.element.clientHeight / 2;
  }
}
