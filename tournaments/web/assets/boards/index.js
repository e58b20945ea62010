// The one list of drawings, by game id.

import { amazons } from "./amazons.js";
import { connect4 } from "./connect4.js";
import { qubic, tictactoe3d } from "./cube.js";
import { delta } from "./delta.js";
import { fanorona } from "./fanorona.js";
import { go } from "./go.js";
import { kalah, wari } from "./mancala.js";
import { supertictactoe, tictactoe } from "./marks.js";
import { ultimate } from "./ultimate.js";

/** @type {Record<string, import("./types.js").Board>} */
export const BOARDS = {
  amazons,
  connect4,
  delta,
  fanorona,
  go,
  kalah,
  qubic,
  supertictactoe,
  tictactoe,
  tictactoe3d,
  ultimate,
  wari,
};
