// Beginning, opening and saving a study. Nothing takes the place of unsaved work unasked.

import { get } from "../api.js";
import { ask, button, choose, download, field, html } from "../dom.js";
import { fileName, keep, ruleFields, rulesNote, startOf, valuesOf } from "./controls.js";
import { addressOf, createStudy, discardStudy, readStudy } from "./study.js";

/** @import { Game } from "../types.js" */
/** @import { Study, View } from "./study.js" */

/** A longer record would make its dialog slow, so it is only offered as a file. */
const MOST_SHOWN = 200_000;
const UNSAVED = "What you keep is listed on the Analyse page until you save or discard it.";

/** @type {(study: Study, opened: View) => Promise<void>} */
async function replace(study, opened) {
  await study.settled();
  const { id, is_saved, reviewing } = await get(study.path).catch(() => study.view);
  const answers = ["Discard it", "Keep it for later"];
  const answer =
    is_saved && !reviewing
      ? answers[0]
      : await choose("This study has unsaved work", UNSAVED, answers);
  if (!answer) return discardStudy(opened.id);
  if (answer === answers[1]) return location.assign(addressOf(opened));
  location.replace(addressOf(opened));
  // To wait for this would keep the dialog over the new study. A failure is still shown.
  discardStudy(id);
}

/** @type {(study: Study, source: Blob | string) => Promise<void>} */
const open = async (study, source) => replace(study, await readStudy(source, study.view.line));

/** @type {(game: Game, study: Study) => void} */
function askNew(game, study) {
  const group = html("div", { class: "fields" }, ruleFields(game, study.view.line.options));
  ask(`A new game of ${game.title}`, [group, rulesNote(game)], "Begin", async () => {
    const values = valuesOf(/** @type {HTMLFormElement} */ (group.closest("form")));
    await replace(study, await createStudy({ line: startOf(game, values) }));
  });
}

/** @param {Study} study */
function askOpen(study) {
  const text = html("textarea", { rows: 7, spellcheck: "false" });
  /** @type {HTMLInputElement} */
  const file = html("input", { type: "file", change: () => file.form?.requestSubmit() });
  const fields = [
    field("Paste a position, a list of moves or a record", text),
    field("Or choose an SGF, OGN or PGN file", file),
  ];
  ask("Open", fields, "Open", async () => {
    const source = file.files?.[0] ?? text.value;
    file.value = "";
    await open(study, source);
  });
}

/** @param {Study} study */
async function askSave(study) {
  await study.settled();
  const { frame, line } = study.view;
  const { name, extension, text, revision } = await get(`${study.path}/record`);
  /** @param {{target: HTMLInputElement}} event */
  const focus = (event) => event.target.select();
  const selectable = { readonly: true, focus };
  const fields = [
    field("Position", html("input", { ...selectable, value: frame.position })),
    button("Save the position", () => download(`${line.game}-position.txt`, `${frame.position}\n`)),
    text.length <= MOST_SHOWN &&
      field("Record", html("textarea", { ...selectable, rows: 9 }, text)),
  ];
  ask("Save", fields, "Save the record", () => {
    download(fileName(name, extension), text);
    return study.send("saved", { revision });
  });
}

/**
 * The buttons, and the pasting and dropping that do what Open does.
 * @type {(game: Game, study: Study, signal: AbortSignal) => HTMLElement}
 */
export function fileActions(game, study, signal) {
  /** @param {ClipboardEvent | DragEvent} event */
  function paste(event) {
    const data = "clipboardData" in event ? event.clipboardData : event.dataTransfer;
    const isInField = /** @type {Element} */ (event.target).closest("input, textarea, dialog");
    if (!data || (isInField && !data.files.length)) return;
    event.preventDefault();
    open(study, data.files[0] ?? data.getData("text"));
  }
  addEventListener("paste", paste, { signal });
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", paste, { signal });
  function playOn() {
    keep(`start/${game.id}`, study.view.line);
    location.hash = `#/play/${game.id}`;
  }
  return html(
    "div",
    { class: "actions" },
    button("New", () => askNew(game, study)),
    button("Open", () => askOpen(study)),
    button("Save", () => askSave(study), { class: "save" }),
    button("Play on", playOn, { title: "Play a game from this position" }),
  );
}
