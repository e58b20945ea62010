// The page that `ludus report --html` writes. It has no server: its data is in the page.

import { html } from "./dom.js";
import { EventView, GAMES_A_PAGE, replayStage } from "./parts/event-view.js";
import { route } from "./router.js";

/** @import { GameName, GameRow, Recording, Summary } from "./types.js" */

/** @type {{games: GameName[], summary: Summary, rows: GameRow[], recordings: Record<number, Recording>}} */
const { games, summary, rows, recordings } = JSON.parse(
  document.querySelector("#event")?.textContent ?? "",
);
document.title = summary.name;

const view = new EventView(games, async (before) =>
  rows.slice(Math.max(0, before - GAMES_A_PAGE), before).reverse(),
);
await view.show(summary, rows.length, false);

const main = html("main");
document.body.append(main);
await route(main, async ([, subject, number], signal) => {
  if (subject !== "game") return view.element;
  const recording = recordings[Number(number) - 1];
  if (!recording) throw new Error("This page does not hold that game.");
  return replayStage(games, recording, signal).element;
});
