// Go: stones on the crossings, and territory once the game is counted.

import { svg } from "../dom.js";
import * as paint from "./paint.js";

/** @import { Board, Scene, Spot } from "./types.js" */
/** @import { Side } from "../types.js" */

/** @type {[string, string]} */
const COLOURS = ["url(#black)", "url(#white)"];

/** @type {(side: Side, spot: Spot) => SVGElement} */
const piece = (side, spot) => paint.stone(spot, COLOURS[side], 47.5);

/** @type {(size: number) => number[]} */
function starPoints(size) {
  if (size < 7) return [];
  const [edge, middle] = [size < 12 ? 2 : 3, (size - 1) / 2];
  const lines = [edge, size - 1 - edge, ...(size % 2 && size > 14 ? [middle] : [])];
  const crossings = lines.flatMap((rank) => lines.map((file) => rank * size + file));
  return size % 2 ? [...crossings, middle * (size + 1)] : crossings;
}

/** @type {(spots: Spot[], size: number) => SVGElement[]} */
function grid(spots, size) {
  const lines = Array.from({ length: size }, (_, i) => [
    paint.through([spots[i], spots[size * (size - 1) + i]]),
    paint.through([spots[i * size], spots[i * size + size - 1]]),
  ]);
  const weight = 1.5 + size / 10;
  const stars = starPoints(size).map((i) => paint.ring(spots[i].x, spots[i].y, 4 + 2 * weight));
  return [
    svg("path", { d: lines.flat().join(""), class: "carved", "stroke-width": weight }),
    svg("path", { d: stars.join(""), class: "star" }),
  ];
}

/**
 * Nearly every point is legal, so it is the forbidden ones that are marked.
 * @type {(scene: Scene) => SVGElement[]}
 */
const forbidden = ({ layout, targets }) =>
  [...layout.spots]
    .filter(([name, spot]) => targets.has("pass") && !spot.filled && !targets.has(name))
    .map(([, { x, y }]) => svg("path", { d: paint.box(x, y, 36, 36), class: "forbidden" }));

/** @type {Board} */
export const go = {
  rules: [
    "Take turns to place a stone, or pass. Black begins.",
    "A connected group with no empty point beside it is captured. A move may not bring back an earlier position.",
    "Two passes end the game. Each side counts its stones and the points that it surrounds, and White adds the komi. Japanese rules count prisoners in place of stones.",
  ],
  colours: COLOURS,
  layout: (frame) =>
    paint.gridLayout(frame, { margin: 20 + 2.6 * frame.columns, files: "ABCDEFGHJKLMNOPQRST" }),
  piece,
  marksTargets: true,
  buttons: { pass: "Pass" },
  note: ({ tally, counts, owners }, side) =>
    owners ? `${tally?.[side]} points` : `${counts?.[side]} captured`,
  draw(scene) {
    const { frame, previous, layout } = scene;
    const spots = [...layout.spots.values()];
    const owners = frame.owners ?? "";
    const stones = paint.piecesOf(frame, layout).flatMap(({ name, spot, side }) => {
      const stone = piece(side, spot);
      if (owners[spots.indexOf(spot)] === String(1 - side)) stone.classList.add("taken");
      if (name !== frame.move) return [stone];
      const ring = svg("circle", { cx: spot.x, cy: spot.y, r: 22, class: `latest side${side}` });
      return [previous ? paint.appear(stone) : stone, ring];
    });
    const captured = (previous ? paint.piecesOf(previous, layout) : [])
      .filter(({ spot }) => !spot.filled)
      .map(({ spot, side }) => paint.vanish(piece(side, spot)));
    const territory = [...owners].flatMap((owner, index) => {
      if (owner === "." || owner === frame.cells[index]) return [];
      const d = paint.box(spots[index].x, spots[index].y, 34, 34);
      return [svg("path", { d, class: `territory side${owner}` })];
    });
    return [
      paint.plank(layout, "maple"),
      ...grid(spots, frame.columns),
      ...paint.coordinates(frame, layout, "on-wood", 14 + 1.3 * frame.columns),
      ...forbidden(scene),
      ...captured,
      ...stones,
      ...territory,
    ];
  },
};
