// The evaluation over a game, an SPRT's path, and a rating's interval.

import { label, through } from "../boards/paint.js";
import { html, svg } from "../dom.js";
import { advantage, count, scoreText, sidesOf, signed } from "../words.js";

/** @import { Score, Sprt } from "../types.js" */
/** @import { Stage } from "./stage.js" */

/**
 * The first player's advantage is upwards. A click goes to that move.
 * @type {(stage: Stage, scores: Record<number, Score>) => HTMLElement}
 */
export function evaluationGraph(stage, scores) {
  const [width, height, moves] = [360, 84, stage.frames.length - 1];
  const step = width / Math.max(moves, 1);
  const points = stage.frames.flatMap(({ outcome }, at) => {
    const known = scores[at] && advantage(scores[at]);
    const value = outcome ? { p1win: 1, draw: 0, p2win: -1 }[outcome] : known;
    return value === undefined ? [] : [{ x: at * step, y: (height / 2) * (1 - 0.92 * value) }];
  });
  const ends = [points.at(-1), points[0]].map((point) => ({ x: point?.x ?? 0, y: height / 2 }));
  /** @param {MouseEvent} event */
  function click(event) {
    const box = chart.getBoundingClientRect();
    stage.go(Math.round(((event.clientX - box.left) / box.width) * moves));
  }
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", click },
    svg("path", { d: `M0 ${height / 2}h${width}`, class: "axis" }),
    points.length > 1 && svg("path", { d: through([...points, ...ends]), class: "area" }),
    points.length > 1 && svg("path", { d: through(points), class: "curve" }),
    svg("path", { d: `M${stage.at * step} 0v${height}`, class: "cursor" }),
  );
  const names = sidesOf(stage.game).map((side) => html("small", {}, side));
  const title = `Evaluation ${scoreText(scores[stage.at])}`;
  return html("div", { class: "graph chart", role: "img", "aria-label": title }, chart, names);
}

/** @type {(sprt: Sprt) => SVGElement} */
export function sprtChart({ lower, upper, path, elo0, elo1 }) {
  const [width, height, left, right, top, bottom] = [
    Math.min(innerWidth, 900),
    240,
    52,
    16,
    24,
    48,
  ];
  const [pairs, llr] = path.at(-1) ?? [0, 0];
  const llrs = [lower, upper, ...path.map(([, value]) => value)];
  const [least, most] = [Math.min(...llrs), Math.max(...llrs)];
  /** @param {number} played */
  const x = (played) => left + (played / Math.max(pairs, 1)) * (width - left - right);
  /** @param {number} value */
  const y = (value) => top + ((most - value) / (most - least)) * (height - top - bottom);
  /** @type {(value: number, kind: string) => SVGElement[]} */
  const level = (value, kind) => [
    svg("path", { d: `M${left} ${y(value)}H${width - right}`, class: kind }),
    label(signed(value, 2), left - 8, y(value), 12, "end"),
  ];
  const points = [[0, 0], ...path].map(([played, value]) => ({ x: x(played), y: y(value) }));
  return svg(
    "svg",
    { class: "chart sprt", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "LLR" },
    level(upper, "bound good"),
    level(0, "axis"),
    level(lower, "bound bad"),
    label(`accept H1: ${signed(elo1, 1)}`, left, y(upper) - 12, 12, "start"),
    label(`accept H0: ${signed(elo0, 1)}`, left, y(lower) + 13, 12, "start"),
    label(`${count(pairs)} pairs`, width - right, height - 16, 12, "end"),
    svg("path", { d: through(points), class: "curve" }),
    svg("circle", { cx: x(pairs), cy: y(llr), r: 4, class: "head" }),
  );
}

/**
 * @param {number} value
 * @param {number} error
 * @param {number} reach The greatest distance from zero in the table.
 */
export function intervalBar(value, error, reach) {
  /** @param {number} elo */
  const x = (elo) => 80 + (74 * elo) / reach;
  return svg(
    "svg",
    { class: "chart interval", viewBox: "0 0 160 20", "aria-hidden": "true" },
    svg("path", { d: "M80 0v20", class: "axis" }),
    svg("path", { d: `M${x(value - error)} 10H${x(value + error)}`, class: "span" }),
    svg("circle", { cx: x(value), cy: 10, r: 3.5, class: "head" }),
  );
}
