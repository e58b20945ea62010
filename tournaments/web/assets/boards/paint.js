// The materials that boards share: wood, stones, noughts and crosses, and their motion.

import { svg } from "../dom.js";

/** @import { Frame, Side } from "../types.js" */
/** @import { Layout, Spot } from "./types.js" */
/** @typedef {{x: number, y: number}} Point */

export const CELL = 100;
export const FILES = "abcdefghijklmnopqrs";
/** @type {[string, string]} */
export const MARK_COLOURS = ["var(--cross)", "var(--nought)"];
/** @type {[string, string]} */
export const WHITE_FIRST = ["url(#white)", "url(#black)"];

/** Gradients and patterns, which every board on a page refers to by id. */
export function materials() {
  /** @param {string[]} colours */
  const stops = (colours) =>
    colours.map((colour, i) =>
      svg("stop", { offset: i / (colours.length - 1), "stop-color": colour }),
    );
  /** @type {(id: string, ...colours: string[]) => SVGElement} */
  const ball = (id, ...colours) =>
    svg("radialGradient", { id, cx: 0.36, cy: 0.3, r: 0.8 }, stops(colours));
  /** @type {(id: string, slant: number, ...colours: string[]) => SVGElement} */
  const sheet = (id, slant, ...colours) =>
    svg("linearGradient", { id, x2: slant, y2: 1 }, stops(colours));
  const fibres = Array.from({ length: 26 }, (_, i) => {
    const [y, wave] = [i * 15 + ((i * 37) % 11) + 4, 3 + ((i * 5) % 7)];
    const d = `M0 ${y}q225 ${wave} 450 0t450 0`;
    return svg("path", { d, "stroke-width": 1 + ((i * 7) % 4), opacity: 0.4 + (i % 3) * 0.3 });
  });
  const tile = { width: 900, height: 396, patternUnits: "userSpaceOnUse" };
  return svg(
    "svg",
    { class: "materials", "aria-hidden": "true" },
    ball("black", "#5f6166", "#25262a", "#0b0b0d"),
    ball("white", "#ffffff", "#f1eee6", "#c4bfb2"),
    ball("red", "#ff8a76", "#e8503f", "#b72f25"),
    ball("blue", "#6db8e8", "#2f86c4", "#1b5c91"),
    ball("yellow", "#ffe58a", "#f8c635", "#d99a12"),
    ball("seed", "#f7f1d8", "#cdc79d", "#8c8a5c"),
    ball("pebble", "#d9f6ef", "#62c2b2", "#23796f"),
    sheet("maple", 1, "#ecca8a", "#e2b972", "#d8aa60"),
    sheet("walnut", 0.3, "#a86d3f", "#8f5730", "#774424"),
    sheet("hollow", 0, "#32190b", "#4d2a14", "#663a1d"),
    sheet("plastic", 0.4, "#3673d6", "#2456b0"),
    svg("pattern", { id: "grain", class: "grain", ...tile }, fibres),
  );
}

/** @type {(x: number, y: number, width: number, height: number) => string} */
export const box = (x, y, width, height) =>
  `M${x - width / 2} ${y - height / 2}h${width}v${height}h${-width}z`;

/** @type {(x: number, y: number, r: number) => string} */
export const ring = (x, y, r) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/** @type {(points: Point[]) => string} */
export const through = (points) => `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`;

/** @type {(move: string) => string[]} */
export const cellsIn = (move) => move.match(/[a-z]\d+/g) ?? [];

/** @type {(layout: Layout, name: string) => Spot} */
export const spotAt = (layout, name) => /** @type {Spot} */ (layout.spots.get(name));

/**
 * A spot for each cell, in the order of `frame.cells`.
 * @param {Frame} frame
 * @param {{margin?: number, flipped?: boolean, files?: string}} options
 * @returns {Layout}
 */
export function gridLayout({ columns, rows, cells }, { margin = 44, flipped, files = FILES }) {
  const [width, height] = [columns * CELL + 2 * margin, rows * CELL + 2 * margin];
  const spots = new Map();
  for (const [index, content] of [...cells].entries()) {
    const [file, rank] = [index % columns, Math.floor(index / columns)];
    const [across, up] = [margin + (file + 0.5) * CELL, margin + (rank + 0.5) * CELL];
    const [x, y] = flipped ? [width - across, up] : [across, height - up];
    const outline = box(x, y, CELL, CELL);
    spots.set(`${files[file]}${rank + 1}`, { x, y, outline, filled: content !== "." });
  }
  return { width, height, radius: 46, spots };
}

/**
 * Each side's pieces, in a layout with a spot for each cell.
 * @type {(frame: Frame, layout: Layout) => {name: string, spot: Spot, side: Side}[]}
 */
export const piecesOf = (frame, layout) =>
  [...layout.spots].flatMap(([name, spot], index) => {
    const side = "01".indexOf(frame.cells[index]);
    return side < 0 ? [] : [{ name, spot, side: /** @type {Side} */ (side) }];
  });

/** @type {(frame: Frame, layout: Layout) => Spot[]} */
export function winningSpots(frame, layout) {
  const spots = [...layout.spots.values()];
  return (frame.winning ?? []).map((index) => spots[index]);
}

/** @type {(layout: Layout, wood: string, rx?: number) => SVGElement} */
export const plank = ({ width, height }, wood, rx = width / 60) =>
  svg(
    "g",
    {},
    [wood, "grain"].map((id) => svg("rect", { width, height, rx, fill: `url(#${id})` })),
  );

/** @type {(layout: Layout) => SVGElement} */
export const paper = ({ width, height }) =>
  svg("rect", { class: "paper", width, height, rx: width / 36 });

/** @type {(text: string | number, x: number, y: number, size: number, kind: string) => SVGElement} */
export const label = (text, x, y, size, kind) =>
  svg("text", { x, y, "font-size": size, class: kind }, String(text));

/**
 * File letters below a grid and rank numbers to its left.
 * @type {(frame: Frame, layout: Layout, kind: string, inset?: number) => SVGElement[]}
 */
export function coordinates({ columns }, { spots, width, height }, kind, inset = 23) {
  const size = 7 + width / 75;
  return [...spots].flatMap(([name, { x, y }], index) => [
    ...(index < columns ? [label(name[0], x, height - inset, size, `coordinate ${kind}`)] : []),
    ...(index % columns ? [] : [label(name.slice(1), inset, y, size, `coordinate ${kind}`)]),
  ]);
}

/** @type {(at: Point, fill: string, r: number) => SVGElement} */
export const stone = ({ x, y }, fill, r) =>
  svg(
    "g",
    { class: "piece" },
    svg("circle", { cx: x + r * 0.05, cy: y + r * 0.1, r, class: "shadow" }),
    svg("circle", { cx: x, cy: y, r, fill }),
  );

/** @type {(side: Side, at: Point, r?: number) => SVGElement} */
export function mark(side, { x, y }, r = 26) {
  const arm = r * 0.9;
  const cross = `M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
  const d = side ? ring(x, y, r) : cross;
  return svg("path", { d, class: `piece mark side${side}`, "stroke-width": r * 0.4 });
}

/** @type {(spot: Spot, kind: string) => SVGElement} */
export const tint = (spot, kind) => svg("path", { d: spot.outline, class: kind });

/** @type {(element: SVGElement, keyframes: Keyframe[], timing: KeyframeAnimationOptions) => SVGElement} */
export function animate(element, keyframes, timing) {
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
    element.animate(keyframes, { easing: "ease-out", fill: "backwards", ...timing });
  }
  return element;
}

/** @type {(element: SVGElement, delay?: number) => SVGElement} */
export const appear = (element, delay = 0) =>
  animate(element, [{ opacity: 0, scale: 0.6 }, {}], { duration: 160, delay });

/** @type {(element: SVGElement, delay?: number) => SVGElement} */
export function vanish(element, delay = 0) {
  element.setAttribute("opacity", "0");
  element.classList.remove("piece");
  return animate(element, [{ opacity: 1 }, { opacity: 0 }], { duration: 260, delay });
}

/**
 * Brings an element, which is drawn at the last of `stops`, by way of the others.
 * @type {(element: SVGElement, stops: Point[]) => SVGElement}
 */
export function slide(element, stops) {
  const end = stops[stops.length - 1];
  const keyframes = stops.map(({ x, y }) => ({ translate: `${x - end.x}px ${y - end.y}px` }));
  return animate(element, keyframes, { duration: 200 * (stops.length - 1), easing: "ease-in-out" });
}

/**
 * A stroke through a winning line, or around a winning square.
 * @type {(points: Point[], width: number) => SVGElement[]}
 */
export function winningStroke(points, width) {
  if (points.length === 0) return [];
  const [a, b, c, d] = points;
  const isStraight = Math.abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) < 1;
  const path = isStraight ? through(points) : `${through([a, b, d, c])}z`;
  return [svg("path", { d: path, class: "winning", "stroke-width": width })];
}
