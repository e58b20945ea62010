// A board on the page: draws a frame, and turns clicks into one of the legal moves it was given.

import { BOARDS } from "../boards/index.js";
import { button, fill, html, svg } from "../dom.js";
import { drawOwnership, drawSuggestions } from "./suggestions.js";

/** @import { Board, Layout } from "../boards/types.js" */
/** @import { Choices, Frame, Suggestion } from "../types.js" */

/** A finger covers a spot narrower than this many pixels, so it takes a second tap to confirm. */
const FINGER = 26;

/** @type {(game: string, frame: Frame) => SVGElement} */
export function picture(game, frame) {
  const layout = BOARDS[game].layout(frame, false);
  const still = { previous: null, flipped: false, path: [], targets: new Set(), choices: null };
  const viewBox = `0 0 ${layout.width} ${layout.height}`;
  return svg("svg", { class: "board", viewBox }, BOARDS[game].draw({ frame, layout, ...still }));
}

export class BoardView {
  flipped = false;
  /** @type {(move: string) => void} */
  onMove = () => {};
  /** @type {((spot: string) => unknown) | null} Takes clicks on pieces while there is no move. */
  onPiece = null;

  /** @type {Frame} */
  #frame;
  /** @type {Layout} */
  #layout;
  /** @type {Choices | null} */
  #choices = null;
  /** @type {{move: string, clicks: string[]}[]} */
  #moves = [];
  /** @type {string[]} */
  #path = [];
  /** @type {Suggestion[]} */
  #suggestions = [];
  /** @type {number[]} */
  #ownership = [];
  /** The spot under the pointer or the first of two taps. */
  #aimed = "";
  /** The position in which the last move was clicked out, and so needs no replaying. */
  #enteredAt = "";
  #drawing = svg("g");
  #marks = svg("g", { class: "marks" });
  #advice = svg("g", { class: "advice" });
  #ghost = svg("g", { class: "ghost" });
  #hits = svg("g", { class: "hits" });

  /**
   * @param {string} game
   * @param {Frame} frame
   */
  constructor(game, frame) {
    /** @type {Board} */
    this.board = BOARDS[game];
    this.#frame = frame;
    this.#layout = this.board.layout(frame, false);
    this.prompt = html("div", { class: "prompt" });
    /** @param {Event} event */
    const spotOf = (event) => /** @type {SVGElement} */ (event.target).dataset.spot ?? "";
    this.element = svg(
      "svg",
      {
        class: "board",
        role: "group",
        "aria-label": "Board",
        click: (event) => this.#tap(spotOf(event), event.pointerType === "touch"),
        pointerover: (event) => event.pointerType !== "touch" && this.#aim(spotOf(event)),
        pointerleave: (event) => event.pointerType !== "touch" && this.#aim(""),
      },
      [this.#drawing, this.#marks, this.#advice, this.#ghost, this.#hits],
    );
  }

  /**
   * @param {Frame} frame
   * @param {Frame | null} previous The frame before it, if the move between should be seen.
   */
  show(frame, previous = null) {
    const wasSeen = previous?.position === this.#enteredAt;
    [this.#frame, this.#choices, this.#moves, this.#path] = [frame, null, [], []];
    [this.#suggestions, this.#ownership, this.#enteredAt] = [[], [], ""];
    this.#draw(wasSeen ? null : previous);
  }

  /** @param {Choices | null} choices The moves that may be clicked. */
  offer(choices) {
    if (choices === this.#choices) return;
    const { clicks, trace } = this.board;
    const wasMidMove = this.#path.length > 0;
    this.#choices = choices;
    this.#path = [];
    this.#moves = (choices?.legal ?? []).map((move) => ({
      move,
      clicks: (choices && clicks?.(move, choices)) ?? trace?.(move) ?? [move],
    }));
    if (wasMidMove || (this.board.marksTargets && choices)) this.#draw(null);
    else this.#drawTargets();
  }

  /**
   * @param {Suggestion[]} suggestions
   * @param {number[]} ownership
   */
  suggest(suggestions, ownership = []) {
    [this.#suggestions, this.#ownership] = [suggestions, ownership];
    const shown = this.#path.length ? [] : suggestions;
    fill(
      this.#advice,
      drawOwnership(this.#frame, this.#layout, ownership),
      drawSuggestions(this.board, this.#layout, shown),
    );
  }

  flip() {
    this.flipped = !this.flipped;
    this.#draw(null);
  }

  /** Forgets a move that was begun. */
  cancel() {
    this.#path = [];
    this.#draw(null);
  }

  /** @param {string[]} path */
  #beginningWith(path) {
    return this.#moves.filter(({ clicks }) => path.every((click, i) => clicks[i] === click));
  }

  #targets() {
    const next = this.#beginningWith(this.#path).map(({ clicks }) => clicks[this.#path.length]);
    return new Set(next.filter(Boolean));
  }

  /** The move that the clicks so far spell, if they spell one. */
  #spelled() {
    return this.#beginningWith(this.#path).find(({ clicks }) => !clicks[this.#path.length])?.move;
  }

  /** Where the piece in hand stands. */
  #held() {
    return this.#path.findLast((click) => this.#layout.spots.has(click));
  }

  /**
   * @param {string} name
   * @param {boolean} isTouch
   */
  #tap(name, isTouch) {
    const pixels = (this.#hits.firstElementChild?.getBoundingClientRect().width ?? FINGER) + 0.5;
    const needsAim = isTouch && pixels < FINGER && this.board.piece && this.#targets().has(name);
    if (needsAim && name !== this.#aimed) this.#aim(name);
    else this.#click(name);
  }

  /** @param {string} name */
  #click(name) {
    if (!this.#choices) {
      if (this.#layout.spots.get(name)?.filled) this.onPiece?.(name);
    } else if (this.#targets().has(name)) {
      this.#path.push(name);
      if (this.#targets().size === 0) this.#finish();
      else this.#draw(null);
    } else if (name === this.#held() && this.#spelled()) {
      this.#finish();
    } else if (this.#path.length > 0) {
      const isAnotherPiece = name !== this.#path[0] && this.#layout.spots.get(name)?.filled;
      this.#path = isAnotherPiece && this.#beginningWith([name]).length ? [name] : [];
      this.#draw(null);
    }
  }

  #finish() {
    const move = /** @type {string} */ (this.#spelled());
    if (this.#path.length > 2) this.#enteredAt = this.#frame.position;
    [this.#choices, this.#moves, this.#path] = [null, [], []];
    this.#drawTargets();
    this.onMove(move);
  }

  /** @param {string} name */
  #aim(name) {
    this.#aimed = name;
    const spot = this.#layout.spots.get(name);
    const places = spot && !spot.filled && !this.#path.length && this.#targets().has(name);
    fill(this.#ghost, places && this.board.piece?.(this.#frame.mover, spot));
  }

  /** @param {Frame | null} previous */
  #draw(previous) {
    const [frame, flipped, path] = [this.#frame, this.flipped, this.#path];
    const layout = (this.#layout = this.board.layout(frame, flipped));
    const [choices, targets] = [this.#choices, this.#targets()];
    this.element.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
    this.element.style.setProperty("--ratio", String(layout.width / layout.height));
    this.element.dataset.position = frame.position;
    fill(
      this.#drawing,
      this.board.draw({ frame, previous, layout, flipped, path, targets, choices }),
    );
    this.#drawTargets();
  }

  #drawTargets() {
    const { spots, radius } = this.#layout;
    const [targets, held] = [this.#targets(), this.#held()];
    const live = [...spots].filter(
      ([name, spot]) => targets.has(name) || name === held || (spot.filled && !this.#path.length),
    );
    const others = [...spots].filter(([, spot]) => spot.filled && this.#path.length === 1);
    const marks = live.flatMap(([name, { x, y, filled }]) => {
      if (this.board.marksTargets || (name !== held && !targets.has(name))) return [];
      const isPiece = filled && name !== this.#path[0];
      const kind = name === held ? "held" : isPiece ? "movable" : held ? "target" : "open";
      const r = { held: radius, movable: radius, target: 14, open: 5 }[kind];
      return [svg("circle", { cx: x, cy: y, r, class: kind })];
    });
    const hits = [...new Map([...live, ...others])].map(([name, spot]) => {
      const role = targets.has(name) ? "button" : undefined;
      return svg("path", { d: spot.outline, "data-spot": name, role, "aria-label": role && name });
    });
    fill(this.#marks, marks);
    fill(this.#hits, hits);
    this.#aim("");
    this.suggest(this.#suggestions, this.#ownership);
    this.#drawPrompt(targets);
  }

  /** @param {Set<string>} targets */
  #drawPrompt(targets) {
    const isBegun = this.#path.length > 0;
    const named = Object.entries(this.board.buttons ?? {}).filter(([name]) => targets.has(name));
    fill(
      this.prompt,
      isBegun && html("span", {}, this.board.prompt?.(this.#path, targets)),
      named.map(([name, text]) => button(text, () => this.#click(name), { class: name })),
      isBegun && this.#spelled() && button("Stop here", () => this.#finish(), { class: "primary" }),
      isBegun && button("Cancel", () => this.cancel(), { class: "quiet" }),
    );
  }
}
