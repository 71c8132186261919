// Keeps suggestions up with a caret: words first, since they are quick, and then a phrase if the caret has waited.

import { completes, stillFits } from "./caret.js";

/** @typedef {import("./caret.js").Caret} Caret */

const TOP = 5;
const MAX_CONTEXT = 20000;
/** @type {Caret} */
const NOWHERE = { typed: "", gap: "", before: null, asked: null };

export class Suggester {
  /** A remark from the server, its progress in loading a model, or a failure. */
  status = "";
  isOffline = false;
  /** Whether the server keeps what is typed. */
  isLearning = false;
  #predict;
  #onChange;
  #offer = { at: NOWHERE, words: [], phrase: "" };
  #wanted = null;
  #asking = null;
  #phrasing = null;

  /**
   * @param {(body: object, how: object) => Promise<any>} predict Runs the command.
   * @param {() => void} onChange
   */
  constructor(predict, onChange) {
    this.#predict = predict;
    this.#onChange = onChange;
  }

  /**
   * The words last offered, each with whether it `fits` this caret; the `phrase` if it does; and if more is due.
   * @param {Caret | null} caret
   */
  at(caret) {
    const { at, words, phrase } = this.#offer;
    const fits = (/** @type {string} */ text) => Boolean(caret && text) && stillFits(text, at, caret);
    return {
      words: words.map((each) => ({ ...each, fits: fits(each.word) })),
      phrase: fits(phrase) && completes(phrase, caret) ? phrase : "",
      isPending: Boolean(this.#asking),
    };
  }

  /**
   * Resolves once the words for the latest caret have come. Whatever is typed meanwhile is asked about once.
   * @param {Caret} caret
   * @param {boolean} withPhrase
   */
  follow(caret, withPhrase) {
    this.#wanted = { caret, withPhrase };
    if (!this.#asking && caret.asked !== this.#offer.at.asked) this.#asking = this.#catchUp();
    return this.#asking;
  }

  /** Drop what was offered, as when the style may have changed. */
  reset() {
    this.#phrasing?.abort();
    this.#offer = { ...this.#offer, at: NOWHERE, phrase: "" };
  }

  /**
   * Undefined after a failure, which `status` then tells of.
   * @param {Caret} caret
   * @returns {Promise<string[] | undefined>}
   */
  async endings(caret) {
    return (await this.#ask(caret, { endings: true })).endings;
  }

  async #catchUp() {
    this.#phrasing?.abort();
    while (this.#wanted.caret.asked !== this.#offer.at.asked) {
      const [{ caret }, earlier] = [this.#wanted, this.#offer];
      const { words } = await this.#ask(caret);
      if (this.#offer === earlier) this.#offer = { at: caret, words, phrase: this.at(caret).phrase };
      this.#onChange();
    }
    this.#asking = null;
    if (this.#wanted.withPhrase && this.#offer.words.length && !this.#offer.phrase) this.#addPhrase();
  }

  async #addPhrase() {
    const offer = this.#offer;
    this.#phrasing = new AbortController();
    const { signal } = this.#phrasing;
    const { phrase = "" } = await this.#predict(this.#body(offer.at, { phrase: true }), { signal }).catch(() => ({}));
    if (signal.aborted) return;
    this.#offer = { ...offer, phrase };
    this.#onChange();
  }

  async #ask(/** @type {Caret} */ caret, options = {}) {
    const onProgress = ({ label, done, total }) => {
      this.status = total ? `${label}: ${Math.floor((100 * done) / total)}%` : `${label}…`;
      this.#onChange();
    };
    try {
      const reply = await this.#predict(this.#body(caret, options), { onProgress });
      [this.status, this.isOffline, this.isLearning] = [reply.note ?? "", false, reply.learning];
      return reply;
    } catch ({ message, isOutage }) {
      [this.status, this.isOffline] = [message, isOutage];
      return { words: [] };
    }
  }

  #body(/** @type {Caret} */ caret, /** @type {object} */ options) {
    return { text: caret.asked.slice(-MAX_CONTEXT), top: TOP, partial: true, ...options };
  }
}
