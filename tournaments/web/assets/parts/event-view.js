// An event's overview and the replay of its games, for the live page and the published one alike.

import { button, fill, html } from "../dom.js";
import { RESULTS, count, counted, statusText } from "../words.js";
import { evaluationGraph } from "./charts.js";
import { Stage } from "./stage.js";
import { card, contestCards, medalsCard, name, table } from "./summary.js";

/** @import { Child } from "../dom.js" */
/** @import { GameName, GameRow, Recording, Summary } from "../types.js" */

export const GAMES_A_PAGE = 20;

export class EventView {
  live = html("div", { class: "live-games" });
  #head = html("header");
  #tabs = html("div", { class: "tabs" });
  #medals = html("div");
  #figures = html("div", { class: "stack" });
  #rows = html("div");
  #range = html("small");
  #contest = 0;
  /** The games listed are those before this one. */
  #before = Infinity;
  #count = 0;
  #drawnFor = "";
  #titles;
  #list;

  /**
   * @param {GameName[]} games
   * @param {(before: number) => Promise<GameRow[]>} list A page of games, latest first.
   */
  constructor(games, list) {
    this.#titles = new Map(games.map(({ id, title }) => [id, title]));
    this.#list = list;
    const number = html("input", {
      type: "number",
      min: 1,
      placeholder: "Game no.",
      "aria-label": "Game number",
    });
    /** @param {Event} event */
    const submit = (event) => {
      event.preventDefault();
      if (number.value) location.hash = `#/watch/game/${number.value}`;
    };
    const pager = html(
      "form",
      { class: "pager", submit },
      this.#range,
      number,
      button("Later", () => this.#turn(GAMES_A_PAGE)),
      button("Earlier", () => this.#turn(-GAMES_A_PAGE)),
    );
    const parts = [this.#head, this.live, this.#medals, this.#tabs, this.#figures];
    this.element = html("div", { class: "page stack" }, parts, card("Games", this.#rows, pager));
  }

  /**
   * @param {Summary} summary
   * @param {number} games How many there are to list.
   * @param {boolean} isRunning
   */
  async show(summary, games, isRunning) {
    const state = JSON.stringify([summary, games, isRunning]);
    if (state === this.#drawnFor) return;
    const { played, scheduled, finished, format } = summary;
    const chip = isRunning ? "Live" : finished ? "Finished" : "Unfinished";
    const progress = finished
      ? counted(played, "game")
      : `${count(played)} of ${counted(scheduled, "game")}`;
    fill(
      this.#head,
      html("h1", {}, summary.name, html("span", { class: isRunning ? "chip live" : "chip" }, chip)),
      html(
        "p",
        { class: "lead" },
        `${format[0].toUpperCase()}${format.slice(1).replace("-", " ")} · ${progress}`,
      ),
      !finished && html("progress", { value: played, max: scheduled }),
      summary.warnings.map((warning) => html("p", { class: "notice" }, warning)),
    );
    fill(this.#medals, summary.medals.length > 0 && medalsCard(summary.medals));
    this.summary = summary;
    this.#drawContest();
    this.#count = games;
    if (this.#before === Infinity) await this.#turn(0);
    this.#drawnFor = state;
  }

  #drawContest() {
    const contests = this.summary?.contests ?? [];
    /** @param {number} index */
    const choose = (index) => {
      this.#contest = index;
      this.#drawContest();
    };
    if (contests.length > 1 && !this.#tabs.firstChild) {
      fill(
        this.#tabs,
        contests.map(({ title }, index) => button(title, () => choose(index))),
      );
    }
    for (const [index, tab] of [...this.#tabs.children].entries()) {
      tab.setAttribute("aria-pressed", String(index === this.#contest));
    }
    const scrollers = () => [...this.#figures.querySelectorAll(".scroller")];
    const offsets = scrollers().map((scroller) => scroller.scrollLeft);
    fill(this.#figures, contestCards(contests[this.#contest]));
    scrollers().forEach((scroller, index) => (scroller.scrollLeft = offsets[index] ?? 0));
  }

  /** @param {number} games */
  async #turn(games) {
    const wanted = Math.max(Math.min(this.#before, this.#count) + games, GAMES_A_PAGE);
    this.#before = wanted >= this.#count ? Infinity : wanted;
    const rows = await this.#list(Math.min(wanted, this.#count));
    const cells = rows.map(({ index, game, players, outcome, reason, moves }) => [
      html("a", { href: `#/watch/game/${index + 1}`, class: "whole-row" }, count(index + 1)),
      name(players[0]),
      html("b", {}, RESULTS[outcome]),
      name(players[1]),
      this.#titles.get(game) ?? game,
      String(moves),
      reason.replace("-", " "),
    ]);
    fill(
      this.#rows,
      table("games", ["", "First", "", "Second", "Game", "Moves", "Ended by"], cells),
    );
    this.#range.textContent = `${counted(this.#count, "game")} to replay`;
  }
}

/** @type {(games: GameName[], recording: Recording, signal: AbortSignal, ...actions: Child[]) => Stage} */
export function replayStage(games, { document: record, frames }, signal, ...actions) {
  const game = /** @type {GameName} */ (games.find(({ id }) => id === record.line.game));
  const stage = new Stage(game, frames, signal);
  const [graph, comment] = [html("div"), html("p", { class: "comment" })];
  const hasScores = Object.keys(record.scores ?? {}).length > 0;
  stage.onStep = () => {
    stage.status.textContent = statusText(game, stage.frame, stage.isAtEnd ? record : {});
    comment.textContent = record.comments?.[stage.at] ?? "";
    fill(graph, hasScores && evaluationGraph(stage, record.scores ?? {}));
  };
  const back = button("Back to the event", () => (location.hash = "#/watch"));
  stage.setPlayers(record.players ?? []);
  stage.arrange([comment], [graph, html("div", { class: "actions" }, back, actions)]);
  stage.go(Infinity);
  return stage;
}
