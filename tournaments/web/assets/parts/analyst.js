// An engine on the server that answers questions about positions, one at a time.

import { hasStatus, get, leave, post, rest } from "../api.js";

/** @import { Findings, Line } from "../types.js" */
/** @typedef {{line: Line, engine: string, lines: number, milliseconds?: number}} Question */

export class Analyst {
  #path = "";
  #current = new AbortController();
  /** @type {Promise<unknown>} Questions must reach the server in the order that they were asked. */
  #sending = Promise.resolve();

  /** @param {AbortSignal} signal */
  constructor(signal) {
    signal.addEventListener("abort", () => this.close());
  }

  /**
   * Rejects as aborted if another question follows, or the analyst is closed.
   * @param {Question} question
   * @param {(findings: Findings) => void} [show]
   * @returns {Promise<Findings>}
   */
  async ask(question, show) {
    this.#current.abort();
    const { signal } = (this.#current = new AbortController());
    const sent = this.#sending.then(() => this.#send(question, signal));
    this.#sending = sent.catch(() => {});
    try {
      for (let { version, findings } = await sent; ;) {
        signal.throwIfAborted();
        if (findings.fault) throw new Error(findings.fault);
        show?.(findings);
        if (findings.done) return findings;
        await rest(question.milliseconds ? 20 : 150, signal);
        ({ version, findings } = await get(`${this.#path}?seen=${version}`, signal));
      }
    } catch (error) {
      if (signal.aborted || !hasStatus(error, 404)) throw error;
      // The server ends the engine of a tab that stays hidden.
      this.#path = "";
      return this.ask(question, show);
    }
  }

  close() {
    this.#current.abort();
    this.#sending = this.#sending.then(() => {
      if (this.#path) leave(this.#path);
      this.#path = "";
    });
  }

  /**
   * @param {Question} question
   * @param {AbortSignal} signal
   */
  async #send(question, signal) {
    signal.throwIfAborted();
    this.#path ||= `analyses/${await post("analyses")}`;
    return post(this.#path, question);
  }
}
