// An engine's best moves, and who it expects to own each point, drawn over a board.

import { box, label, through } from "../boards/paint.js";
import { svg } from "../dom.js";

/** @import { Board, Layout, Spot } from "../boards/types.js" */
/** @import { Frame, Suggestion } from "../types.js" */

/** @type {(from: Spot, to: Spot, kind: string) => SVGElement[]} */
function arrow(from, to, kind) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  /** @type {(back: number, aside: number) => {x: number, y: number}} */
  const near = (back, aside) => ({
    x: to.x - dx * back - dy * aside,
    y: to.y - dy * back + dx * aside,
  });
  const gap = kind === "shot" ? 4 : 26;
  return [
    svg("path", { d: through([from, near(gap + 26, 0)]), class: `shaft ${kind}` }),
    svg("path", { d: `${through([near(gap, 0), near(gap + 28, 17), near(gap + 28, -17)])}z` }),
  ];
}

/**
 * A square grows with its owner's certainty. A stone has one only if it is likely to be lost.
 * @type {(frame: Frame, layout: Layout, ownership: number[]) => SVGElement[]}
 */
export function drawOwnership(frame, layout, ownership) {
  const spots = [...layout.spots.values()];
  return ownership.flatMap((share, index) => {
    const [side, width] = [share > 0 ? "0" : "1", 46 * Math.abs(share)];
    if (Math.abs(share) < 0.15 || frame.cells[index] === side) return [];
    const d = box(spots[index].x, spots[index].y, width, width);
    return [svg("path", { d, class: `territory expected side${side}` })];
  });
}

/**
 * The best is drawn last, so that it lies on top.
 * @type {(board: Board, layout: Layout, suggestions: Suggestion[]) => SVGElement[]}
 */
export function drawSuggestions(board, layout, suggestions) {
  const drawn = suggestions.map(({ move, text }, rank) => {
    const spots = (board.trace?.(move) ?? [move]).flatMap((name) => layout.spots.get(name) ?? []);
    const landing = spots[board.chains ? spots.length - 1 : Math.min(1, spots.length - 1)];
    if (!landing) return svg("g");
    const arrows = spots
      .slice(1)
      .flatMap((to, i) => arrow(spots[i], to, i && !board.chains ? "shot" : ""));
    const r = spots.length > 1 ? 30 : Math.min(layout.radius, 18 + layout.width / 40);
    return svg(
      "g",
      { class: rank ? "suggestion" : "suggestion best" },
      svg("g", { class: "arrows" }, arrows),
      svg("circle", { cx: landing.x, cy: landing.y, r }),
      label(text, landing.x, landing.y, r * Math.min(0.8, 2.7 / text.length), ""),
    );
  });
  return drawn.reverse();
}
