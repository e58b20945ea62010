// The event that the server was started on, as it goes on.

import { get, keepUp, replay } from "../api.js";
import { button, fill, html } from "../dom.js";
import { picture } from "../parts/board-view.js";
import { openInAnalysis, saveRecord } from "../parts/controls.js";
import { EventView, replayStage } from "../parts/event-view.js";
import { Seat } from "../parts/seat.js";

/** @import { EventState, Game, LiveGame, Recording } from "../types.js" */

const REFRESH_MS = 400;

/** @type {(seats: Seat[], game: LiveGame) => void} */
const setClocks = (seats, { clocks_ms, frame }) =>
  seats.forEach((seat, side) => seat.setClock(clocks_ms[side], side === frame.mover));

/** @param {LiveGame} first */
function liveCard(first) {
  const seats = [new Seat(first.line.game, 0), new Seat(first.line.game, 1)];
  const board = html("div", { class: "picture" });
  const href = `#/watch/live/${first.id}`;
  const element = html("a", { class: "card", href }, seats[1].element, board, seats[0].element);
  let shown = "";
  /** @param {LiveGame} game */
  function update(game) {
    seats.forEach((seat, side) => (seat.name.textContent = game.players[side]));
    setClocks(seats, game);
    if (game.frame.position !== shown) fill(board, picture(game.line.game, game.frame));
    shown = game.frame.position;
  }
  return { element, update };
}

/** @type {(games: Game[], signal: AbortSignal) => Promise<HTMLElement>} */
export async function watchPage(games, signal) {
  const view = new EventView(games, (before) => get(`event/games?before=${before}`, signal));
  /** @type {Map<string, ReturnType<liveCard>>} */
  let cards = new Map();
  async function refresh() {
    /** @type {EventState} */
    const { summary, count, live } = await get("event", signal);
    const earlier = cards;
    cards = new Map((live ?? []).map((game) => [game.id, earlier.get(game.id) ?? liveCard(game)]));
    for (const [id, { element }] of earlier) if (!cards.has(id)) element.remove();
    for (const [id, { element }] of cards) if (!earlier.has(id)) view.live.append(element);
    for (const game of live ?? []) cards.get(game.id)?.update(game);
    view.live.classList.toggle("running", live !== null);
    await view.show(summary, count, live !== null);
  }
  await refresh();
  keepUp(REFRESH_MS, signal, refresh);
  return view.element;
}

/** @type {(games: Game[], number: string, signal: AbortSignal) => Promise<HTMLElement>} */
export async function recordingPage(games, number, signal) {
  /** @type {Recording} */
  const recording = await get(`event/games/${Number(number) - 1}`, signal);
  const analyse = button("Analyse", () => openInAnalysis(recording.document, stage.at));
  const save = button("Save", () => saveRecord(recording.document));
  const stage = replayStage(games, recording, signal, analyse, save);
  return stage.element;
}

/** @type {(games: Game[], id: string, signal: AbortSignal) => Promise<HTMLElement>} */
export async function livePage(games, id, signal) {
  /** @returns {Promise<{live: LiveGame | null, index: number | null}>} */
  const find = () => get(`event/live/${encodeURIComponent(id)}`, signal);
  /** @param {number | null} index */
  const moveOn = (index) =>
    location.replace(index === null ? "#/watch" : `#/watch/game/${index + 1}`);
  const { live: first, index } = await find();
  if (!first) {
    moveOn(index);
    return html("div");
  }
  const { frames } = await replay(first.line);
  const stage = replayStage(games, { document: first, frames }, signal);
  keepUp(REFRESH_MS, signal, async () => {
    const { live, index } = await find();
    if (!live) return moveOn(index);
    setClocks(stage.seats, live);
    if (live.line.moves.length >= stage.frames.length)
      stage.follow((await replay(live.line)).frames);
  });
  return stage.element;
}
