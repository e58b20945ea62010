// Talking to the server.

/** @import { Line, Replay } from "./types.js" */

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if the server did not answer.
   */
  constructor(message, status) {
    super(message);
    this.name = "Refusal";
    this.status = status;
  }
}

/** @type {(error: unknown, status: number) => boolean} */
export const hasStatus = (error, status) => error instanceof Refusal && error.status === status;

/** @type {(path: string, request: RequestInit) => Promise<any>} */
export async function call(path, request) {
  /** @returns {never} */
  function unanswered() {
    request.signal?.throwIfAborted();
    throw new Refusal("The server does not answer. Is ludus serve still running?", 0);
  }
  const response = await fetch(`api/${path}`, request).catch(unanswered);
  const text = await response.text().catch(unanswered);
  if (response.ok) return JSON.parse(text);
  throw new Refusal(text.charAt(0).toUpperCase() + text.slice(1), response.status);
}

/** @type {(path: string, signal?: AbortSignal) => Promise<any>} */
export const get = (path, signal) => call(path, { signal });

/** @type {(path: string, value?: unknown) => Promise<any>} */
export const post = (path, value = {}) =>
  call(path, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(value),
  });

/** @type {(path: string, body: Blob | string) => Promise<any>} */
export const upload = (path, body) => call(path, { method: "POST", body });

/**
 * Lets the server end an engine at once, rather than when it misses the page.
 * @param {string} path
 */
export function leave(path) {
  call(path, { method: "DELETE", keepalive: true }).catch(() => {});
}

/** @type {(line: Line) => Promise<Replay>} */
export const replay = (line) => post("replay", line);

/**
 * The rule that forbids a move at the end of a line, if one does.
 * @type {(line: Line, move: string) => Promise<string | null>}
 */
export const whyNot = (line, move) => post("refusal", [line, move]);

/**
 * Waits between requests. A hidden tab waits until it is shown, as a browser has few connections.
 * @type {(milliseconds: number, signal: AbortSignal) => Promise<void>}
 */
export async function rest(milliseconds, signal) {
  await new Promise((wake) => setTimeout(wake, milliseconds));
  while (document.hidden) {
    await new Promise((wake) =>
      document.addEventListener("visibilitychange", wake, { once: true }),
    );
  }
  signal.throwIfAborted();
}

/**
 * Repeats `step` until the page is left, and through any time that the server is away.
 * @type {(milliseconds: number, signal: AbortSignal, step: () => Promise<void>) => Promise<never>}
 */
export async function keepUp(milliseconds, signal, step) {
  for (;;) {
    let isAway = false;
    try {
      await step();
    } catch (error) {
      if (!hasStatus(error, 0)) throw error;
      isAway = true;
    }
    document.body.classList.toggle("offline", isAway);
    await rest(isAway ? 1000 : milliseconds, signal);
  }
}
