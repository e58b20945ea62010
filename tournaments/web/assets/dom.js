// Building elements. Strings only ever become text nodes, so no name or comment can be markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/** @type {(element: Element, ...children: (Child | Child[])[]) => void} */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat().flatMap((child) => child || []));
}

/**
 * Like `fill`, but keeps each child that would look the same, since replacing a button loses its
 * focus and a click that has begun. So what looks the same must do the same.
 * @type {(element: Element, children: Child[]) => void}
 */
export function refill(element, children) {
  const [old, fresh] = [[...element.childNodes], children.flatMap((child) => child || [])];
  if (old.length !== fresh.length) return fill(element, fresh);
  for (const [i, child] of fresh.entries()) {
    if (!(child instanceof Node && child.isEqualNode(old[i]))) old[i].replaceWith(child);
  }
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function is a listener for the event of that name.
 * @param {(Child | Child[])[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (typeof value === "boolean") element.toggleAttribute(name, value);
    else if (value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Child | Child[])[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const ICONS = {
  first: "M7 6v12M18 6l-7 6 7 6",
  back: "M15 6l-7 6 7 6",
  next: "M9 6l7 6-7 6",
  last: "M17 6v12M6 6l7 6-7 6",
  flip: "M8 19V5L4 9M16 5v14l4-4",
  theme: "M19.5 14A8 8 0 1 1 10 4.500 6.500 6.500 0 0 0 19.500 14z",
  close: "M6 6l12 12M18 6L6 18",
};

/** @type {(text: string, click: () => unknown, attributes?: Attributes) => HTMLButtonElement} */
export const button = (text, click, attributes) =>
  html("button", { type: "button", click, ...attributes }, text);

/** @type {(icon: keyof ICONS, title: string, click: () => unknown) => HTMLButtonElement} */
export const iconButton = (icon, title, click) =>
  html(
    "button",
    { type: "button", class: "icon", title, "aria-label": title, click },
    svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[icon] })),
  );

/** @type {(text: string, ...controls: Child[]) => HTMLElement} */
export const field = (text, ...controls) =>
  html("label", { class: "field" }, html("span", {}, text), ...controls);

/**
 * @param {Attributes} attributes
 * @param {(string | [string, string])[]} choices Each a value, or a value and its text.
 * @param {string} [chosen]
 */
export function select(attributes, choices, chosen) {
  const options = choices.map((choice) => {
    const [value, text] = typeof choice === "string" ? [choice, choice] : choice;
    return html("option", { value, selected: value === chosen }, text);
  });
  return html("select", attributes, options);
}

/**
 * Shows a form over the page, until `submit` succeeds or the user cancels.
 * @type {(title: string, content: Child[], verb: string, submit: () => unknown) => void}
 */
export function ask(title, content, verb, submit) {
  const problem = html("p", { class: "problem", role: "alert" });
  /** @param {Event} event */
  async function attempt(event) {
    event.preventDefault();
    try {
      await submit();
      dialog.close();
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
    }
  }
  const buttons = [
    button("Cancel", () => dialog.close()),
    html("button", { class: "primary" }, verb),
  ];
  const actions = html("div", { class: "actions" }, buttons);
  const form = html("form", { submit: attempt }, html("h2", {}, title), content, problem, actions);
  /** @type {HTMLDialogElement} */
  const dialog = html("dialog", { "aria-label": title, close: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * Asks a question over the page. The last answer is the usual one, and cancelling gives none.
 * @type {(title: string, text: string, answers: string[]) => Promise<string>}
 */
export function choose(title, text, answers) {
  const buttons = ["", ...answers].map((value, index) => {
    const isUsual = index === answers.length;
    return html(
      "button",
      { value, class: isUsual ? "primary" : "", autofocus: isUsual },
      value || "Cancel",
    );
  });
  const parts = [
    html("h2", {}, title),
    text && html("p", {}, text),
    html("div", { class: "actions" }, buttons),
  ];
  const dialog = html("dialog", { "aria-label": title }, html("form", { method: "dialog" }, parts));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((answer) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      answer(dialog.returnValue);
    }),
  );
}

/** @type {(message: string) => void} */
export function toast(message) {
  document.querySelector(".toast")?.remove();
  const close = iconButton("close", "Dismiss", () => note.remove());
  const note = html("div", { class: "toast", role: "alert" }, html("span", {}, message), close);
  document.body.append(note);
  setTimeout(() => note.remove(), 10_000);
}

/** @type {(name: string, text: string) => void} */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
