// A board with its players, its moves and the means to step through them.

import { fill, html, iconButton } from "../dom.js";
import { sidesOf } from "../words.js";
import { BoardView } from "./board-view.js";
import { MoveList } from "./move-list.js";
import { Seat } from "./seat.js";

/** @import { Child } from "../dom.js" */
/** @import { Frame, GameName, Side } from "../types.js" */

/** New moves are shown this many milliseconds apart, unless there are many. */
const [PACE, MOST_PACED] = [420, 6];

export class Stage {
  /** The number of moves played in the frame on show. */
  at = 0;
  onStep = () => {};
  status = html("p", { class: "status", role: "status" });
  #list = new MoveList((at) => this.go(at));
  #shownAt = 0;
  /** @type {number | undefined} */
  #pacer;

  /**
   * @param {GameName} game
   * @param {Frame[]} frames
   * @param {AbortSignal} signal
   */
  constructor(game, frames, signal) {
    this.game = game;
    this.frames = frames;
    this.view = new BoardView(game.id, frames[0]);
    this.seats = [new Seat(game.id, 0), new Seat(game.id, 1)];
    this.element = html("div", { class: "stage" });
    this.#list.set(frames);
    this.setPlayers([]);
    addEventListener("keydown", (event) => this.#press(event), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#pacer));
  }

  get frame() {
    return this.frames[this.at];
  }

  get isAtEnd() {
    return this.at === this.frames.length - 1;
  }

  /**
   * @param {Child[]} above What the panel holds above the moves.
   * @param {Child[]} below
   */
  arrange(above, below) {
    const steps = html(
      "div",
      { class: "steps" },
      iconButton("flip", "Flip the board (F)", () => this.flip()),
      iconButton("first", "Start (Home)", () => this.go(0)),
      iconButton("back", "Back (←)", () => this.go(this.at - 1)),
      iconButton("next", "Forward (→)", () => this.go(this.at + 1)),
      iconButton("last", "End (End)", () => this.go(Infinity)),
    );
    fill(
      this.element,
      html("section", { class: "table" }, this.view.element, this.view.prompt),
      this.seats.map((seat) => seat.element),
      html("aside", { class: "panel" }, this.status, above, this.#list.element, steps, below),
    );
    return this.element;
  }

  /** @param {string[]} players */
  setPlayers(players) {
    for (const [side, seat] of this.seats.entries()) {
      seat.name.textContent = seat.name.title = players[side] || sidesOf(this.game)[side];
    }
  }

  flip() {
    this.view.flip();
    this.element.classList.toggle("flipped", this.view.flipped);
  }

  /**
   * @param {Frame[]} frames
   * @param {number} at
   */
  set(frames, at) {
    const isNext = at === this.at + 1 && frames[this.at].position === this.frame.position;
    this.frames = frames;
    this.#list.set(frames);
    this.#stopPacing();
    this.#show(at, isNext);
  }

  /**
   * Takes the frames of a game that goes on, and keeps up with it unless the user has stepped back.
   * @param {Frame[]} frames
   */
  follow(frames) {
    const isFollowing = this.isAtEnd || this.#pacer !== undefined;
    const fresh = frames.length - 1 - this.at;
    if (fresh <= 0 || (isFollowing && fresh > MOST_PACED))
      return this.set(frames, frames.length - 1);
    this.frames = frames;
    this.#list.set(frames);
    this.#list.point(this.at);
    if (isFollowing) this.#catchUp();
  }

  /** @param {number} wanted */
  go(wanted) {
    const at = Math.max(0, Math.min(wanted, this.frames.length - 1));
    this.#stopPacing();
    this.#show(at, at === this.at + 1);
  }

  #stopPacing() {
    clearTimeout(this.#pacer);
    this.#pacer = undefined;
  }

  #catchUp() {
    this.#stopPacing();
    if (this.isAtEnd) return;
    const advance = () => {
      this.#show(this.at + 1, true);
      this.#catchUp();
    };
    this.#pacer = setTimeout(advance, this.#shownAt + PACE - performance.now());
  }

  /**
   * @param {number} at
   * @param {boolean} isAnimated
   */
  #show(at, isAnimated) {
    [this.at, this.#shownAt] = [at, performance.now()];
    const frame = this.frame;
    this.view.show(frame, isAnimated ? this.frames[at - 1] : null);
    this.#list.point(at);
    for (const [side, seat] of this.seats.entries()) {
      const name = sidesOf(this.game)[side];
      const note = this.view.board.note?.(frame, /** @type {Side} */ (side));
      const notes = [seat.name.textContent !== name && name, note];
      seat.note.textContent = notes.filter(Boolean).join(" · ");
      seat.element.classList.toggle("to-move", !frame.outcome && frame.mover === side);
    }
    this.onStep();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isTyping = /** @type {Element} */ (event.target).closest(
      "input, select, textarea, dialog",
    );
    if (isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    const { at } = this;
    /** @type {Record<string, number>} */
    const places = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: 0, ArrowDown: Infinity };
    const place = { ...places, Home: 0, End: Infinity }[event.key];
    if (place !== undefined) this.go(place);
    else if (event.key.toLowerCase() === "f") this.flip();
    else if (event.key === "Escape") this.view.cancel();
    else return;
    event.preventDefault();
  }
}
