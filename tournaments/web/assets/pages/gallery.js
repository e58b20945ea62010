// The choice of a game, and the list of operated matches.

import { get } from "../api.js";
import { html } from "../dom.js";
import { picture } from "../parts/board-view.js";
import { RESULTS, counted } from "../words.js";

/** @import { Game, Outcome, Terms } from "../types.js" */
/** @typedef {{id: number, game: string, terms: Terms, moves: number, outcome: Outcome | null, fault?: string}} Match */

/** @type {Record<string, [string, string]>} */
const HEADINGS = {
  play: ["Play", "Against an engine at any level, or against a friend at this screen."],
  analyse: ["Analyse", "Try moves, or open a record, with an engine's best lines on the board."],
  operate: ["Operate", "Run an engine in a match at a real board. Every move is saved at once."],
};

/** @type {(games: Game[], match: Match) => HTMLElement} */
function matchRow(games, { id, game, terms, moves, outcome, fault }) {
  if (fault) return html("p", { class: "problem" }, fault);
  const title = games.find((known) => known.id === game)?.title;
  const details = [title, terms.event, terms.date, counted(moves, "move")].filter(Boolean);
  return html(
    "a",
    { href: `#/operate/${game}/${id}` },
    html("strong", {}, terms.players.join(" – ")),
    html("small", {}, details.join(" · ")),
    html("span", { class: outcome ? "chip" : "chip live" }, outcome ? RESULTS[outcome] : "Resume"),
  );
}

/** @type {(mode: string, games: Game[]) => Promise<HTMLElement>} */
export async function galleryPage(mode, games) {
  /** @type {Match[]} */
  const matches = mode === "operate" ? await get("tables") : [];
  const cards = games.map(({ id, title, sample }) =>
    html(
      "a",
      { class: "card", href: `#/${mode}/${id}` },
      html("div", { "aria-hidden": "true" }, picture(id, sample)),
      html("strong", {}, title),
    ),
  );
  const rows = matches.map((match) => matchRow(games, match));
  return html(
    "div",
    { class: "page" },
    html("h1", {}, HEADINGS[mode][0]),
    html("p", { class: "lead" }, HEADINGS[mode][1]),
    rows.length > 0 && html("div", { class: "card matches" }, rows),
    html("div", { class: "gallery" }, cards),
  );
}
