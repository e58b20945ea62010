// Controls that several pages have.

import { post } from "../api.js";
import { BOARDS } from "../boards/index.js";
import { download, field, html, select } from "../dom.js";

/** @import { Game, GameDocument, Line } from "../types.js" */

/** @type {(game: Game, open?: boolean) => HTMLElement} */
export function rulesNote(game, open = false) {
  const rules = BOARDS[game.id].rules.map((rule) => html("li", {}, rule));
  const summary = html("summary", {}, `Rules of ${game.title}`);
  return html("details", { class: "rules", open }, summary, html("ul", {}, rules));
}

/** @type {(game: Game, values: Record<string, string>) => HTMLElement[]} */
export function ruleFields(game, values) {
  const fields = game.options.map((option) => {
    const [name, value] = [option.name, values[option.name] ?? option.default];
    const control = option.values
      ? select({ name }, option.values, value)
      : html("input", { name, value, type: "number", step: 0.5, required: true });
    return field(name.replace(/\B[A-Z]/g, " $&"), control);
  });
  if (game.id !== "go") return fields;
  const stones = select({ name: "handicap" }, [["0", "none"], ..."23456789"], values.handicap);
  return [...fields, field("Handicap", stones)];
}

/** @type {(form: HTMLFormElement) => Record<string, string>} */
export const valuesOf = (form) =>
  Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));

/** @type {(game: Game, values: Record<string, string>) => Line} */
export const startOf = (game, values) => ({
  game: game.id,
  options: Object.fromEntries(game.options.map((it) => [it.name, values[it.name] ?? it.default])),
  handicap: Number(values.handicap ?? 0),
  moves: [],
});

/** @type {(play: (text: string) => Promise<unknown>) => HTMLElement} */
export function moveEntry(play) {
  const words = { placeholder: "Type a move", "aria-label": "Type a move" };
  const input = html("input", { ...words, autocapitalize: "off", spellcheck: "false" });
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (input.value.trim()) await play(input.value.trim());
    input.value = "";
  }
  return html("form", { class: "entry", submit }, input);
}

/** @type {(record: GameDocument) => Promise<void>} */
export async function saveRecord(record) {
  const { text, extension } = await post("write", record);
  const words = [record.line.game, ...(record.players ?? []), record.date].filter(Boolean);
  download(
    `${words
      .join("-")
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .slice(0, 120)}.${extension}`,
    text,
  );
}

/**
 * What this tab last kept under `key`. It survives a reload.
 * @type {(key: string) => any}
 */
export const recall = (key) => JSON.parse(sessionStorage.getItem(key) ?? "null");

/** @type {(key: string, value: unknown) => void} */
export const keep = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));

/** @type {(record: GameDocument, at: number) => void} */
export function openInAnalysis(record, at) {
  keep(`analyse/${record.line.game}`, { record, at });
  location.hash = `#/analyse/${record.line.game}`;
}
