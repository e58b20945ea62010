// What a board module provides. It draws and spells moves; every rule is the server's.

/** @import { Choices, Frame, Side } from "../types.js" */

/**
 * A place that can be clicked.
 * @typedef {object} Spot
 * @property {number} x
 * @property {number} y
 * @property {string} outline An SVG path around it.
 * @property {boolean} filled Whether something stands there.
 */

/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {number} radius The size of a ring around a piece.
 * @property {Map<string, Spot>} spots
 */

/**
 * @typedef {object} Scene
 * @property {Frame} frame
 * @property {Frame | null} previous The frame to animate from, just after a move.
 * @property {Layout} layout
 * @property {boolean} flipped
 * @property {string[]} path The clicks of the move being entered.
 * @property {Set<string>} targets The clicks that can come next.
 * @property {Choices | null} choices
 */

/**
 * @typedef {object} Board
 * @property {string[]} rules
 * @property {[string, string]} colours The fills of the sides' tokens.
 * @property {[string, string]} [sides] The sides' names, where the drawing suggests its own.
 * @property {(frame: Frame, flipped: boolean) => Layout} layout
 * @property {(scene: Scene) => SVGElement[]} draw
 * @property {(move: string) => string[]} [trace] The spots that a move visits. By default, one.
 * @property {(move: string, choices: Choices) => string[]} [clicks] By default, its trace.
 * @property {(side: Side, spot: Spot) => SVGElement} [piece] What a click would put on a spot.
 * @property {(path: string[], targets: Set<string>) => string} [prompt] What to click next.
 * @property {Record<string, string>} [buttons] Labels for the clicks that are not spots.
 * @property {boolean} [chains] Whether every leg of a trace moves the piece, or only the first.
 * @property {boolean} [marksTargets] Whether it shows legal moves in its own way.
 * @property {boolean} [flips] Whether each side has its own end of the board.
 * @property {(frame: Frame, side: Side) => string} [note] A count to show beside a player.
 */

export {};
