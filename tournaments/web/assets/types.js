// What the server sends and takes.

/** @typedef {0 | 1} Side */
/** @typedef {"p1win" | "p2win" | "draw"} Outcome */
/** @typedef {{cp: number} | {mate: number}} Score From the first player's side. */

/**
 * @typedef {object} Line
 * @property {string} game
 * @property {Record<string, string>} options
 * @property {string | null} [start] A position, unless the game began at the usual one.
 * @property {number} [handicap]
 * @property {string[]} moves
 * @property {string[]} [dead]
 */

/**
 * @typedef {object} Frame
 * @property {string} position
 * @property {Side} mover
 * @property {string | null} move The move that led here.
 * @property {Side | null} by Who played it.
 * @property {Outcome | null} outcome
 * @property {number} columns
 * @property {number} rows
 * @property {string} cells By file, then rank, then level: a side's number, `.` or a blocked `#`.
 * @property {number[]} [pits] South's row, North's row, then their stores.
 * @property {number[]} [winning] The cells, or small boards, that won the game.
 * @property {number[]} [active] The small boards in play.
 * @property {string} [owners] As `cells`: who has each small board, or each point of Go.
 * @property {[number, number]} [counts] Stones in reserve, or prisoners taken.
 * @property {[number, number]} [tally] The totals of a finished game.
 */

/** @typedef {{legal: string[], takes: Record<string, string[]>}} Choices */
/** @typedef {{line: Line, frames: Frame[], choices: Choices}} Replay */
/** @typedef {{move: string, text: string}} Suggestion */
/** @typedef {{id: string, title: string, sides: [string, string]}} GameName */

/**
 * @typedef {object} GameOffer
 * @property {{name: string, default: string, values: string[] | null}[]} options
 * @property {{name: string, analyses: boolean}[]} engines
 * @property {Frame} sample
 */
/** @typedef {GameName & GameOffer} Game */

/**
 * @typedef {object} GameDocument
 * @property {Line} line
 * @property {string[]} [players]
 * @property {string} [event]
 * @property {string} [date]
 * @property {Outcome | null} [outcome]
 * @property {string | null} [reason]
 * @property {number | null} [margin]
 * @property {Record<number, string>} [comments] By the number of moves before them.
 * @property {Record<number, Score>} [scores]
 */

/**
 * @typedef {object} Terms
 * @property {"play" | "operate"} mode
 * @property {string[]} players
 * @property {string} event
 * @property {string} date
 * @property {{name: string, side: Side, level: number | null} | null} engine
 * @property {{base_ms: number, increment_ms: number} | null} time
 */

/**
 * @typedef {object} Table
 * @property {number} version
 * @property {Terms} terms
 * @property {Line} line
 * @property {[number, number] | null} clocks_ms
 * @property {Side | null} running
 * @property {boolean} paused
 * @property {boolean} thinking
 * @property {Score | null} score
 * @property {number | null} depth
 * @property {Outcome | null} outcome
 * @property {string | null} reason
 * @property {string | null} fault
 */

/**
 * @typedef {object} Findings
 * @property {({score: Score | null, moves: string[]} | null)[]} variations
 * @property {number[]} ownership For each cell, from 1 for p1 to -1 for p2; or empty.
 * @property {number | null} depth
 * @property {number | null} nodes
 * @property {number | null} nps
 * @property {string | null} best
 * @property {boolean} done
 * @property {string | null} fault
 */

/** @typedef {{wins: number, draws: number, losses: number}} Results */

/**
 * @typedef {object} StandingFigures
 * @property {number} rank
 * @property {string} name
 * @property {number} points
 * @property {number} games
 * @property {number} forfeits
 * @property {number | null} [buchholz]
 * @property {number | null} [territory]
 * @property {number | null} [playoff]
 * @property {{elo: number, elo_err: number | null, group: number} | null} rating
 */
/** @typedef {Results & StandingFigures} Standing */

/**
 * @typedef {object} Sprt
 * @property {string} model
 * @property {number} elo0
 * @property {number} elo1
 * @property {number} lower
 * @property {number} upper
 * @property {number | null} llr
 * @property {"continue" | "H0" | "H1"} decision
 * @property {[number, number][]} path Pairs played, and the LLR after them.
 */

/**
 * @typedef {object} Duel
 * @property {[string, string]} engines
 * @property {[number, number, number]} tri
 * @property {number[]} penta
 * @property {string} elo_text
 * @property {number | null} elo
 * @property {number | null} elo_err
 * @property {number | null} nelo
 * @property {number | null} nelo_err
 * @property {number | null} los_pct
 * @property {number | null} score_pct
 * @property {Sprt | null} sprt
 */

/**
 * @typedef {object} Contest
 * @property {string} title
 * @property {Record<string, string>} options
 * @property {string} limit
 * @property {number} played
 * @property {Standing[]} standings
 * @property {(Results | null)[][]} crosstable
 * @property {{title: string, pairings: {engines: string[], points: number[]}[], byes: string[]}[]} rounds
 * @property {string[]} notes
 * @property {Record<string, number>} reasons
 * @property {Duel | null} duel
 */

/**
 * @typedef {object} Summary
 * @property {string} name
 * @property {string} format
 * @property {boolean} finished
 * @property {number} played
 * @property {number} scheduled
 * @property {Contest[]} contests
 * @property {{team: string, gold: number, silver: number, bronze: number}[]} medals
 * @property {string[]} warnings
 */

/**
 * @typedef {object} GameRow
 * @property {number} index
 * @property {string} game
 * @property {[string, string]} players
 * @property {Outcome} outcome
 * @property {string} reason
 * @property {number} moves
 */

/**
 * @typedef {object} LiveGame
 * @property {string} id
 * @property {[string, string]} players
 * @property {Line} line
 * @property {Frame} frame
 * @property {(number | null)[]} clocks_ms
 */

/** @typedef {{summary: Summary, count: number, live: LiveGame[] | null}} EventState */
/** @typedef {{document: GameDocument, frames: Frame[]}} Recording */

export {};
