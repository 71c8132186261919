// Finds the mistakes in a draft. It remembers each sentence's correction, so only a changed sentence is sent again.

import { changes, diff, isChange, made, undone } from "./diff.js";

/**
 * @typedef {{text: string, at: number}} Sentence
 * @typedef {{sentence: Sentence, change: import("./diff.js").Hunk, at: number, start: number, end: number}} Mistake
 */

/** Sentences go together up to this many characters, so the first underlines come soon. */
const MAX_RUN = 500;
const TITLE = /\b(?:Mr|Mrs|Ms|Dr|St|Prof|[A-Z])\.\s*$/;

/** @param {string} text */
export function sentencesOf(text) {
  const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });
  /** @type {Sentence[]} */
  const found = [];
  // A line that goes on in lower case was only wrapped.
  for (const { 0: paragraph, index: from } of text.replace(/\n(?=\p{Ll})/gu, " ").matchAll(/\S.*/g)) {
    let at = from;
    for (const { segment, index } of segmenter.segment(paragraph)) {
      const end = from + index + segment.length;
      if (TITLE.test(segment) && end < from + paragraph.length) continue;
      found.push({ text: text.slice(at, end).trimEnd(), at });
      at = end;
    }
  }
  return found;
}

export class Checker {
  /**
   * For each sentence that has been checked, its correction and the changes that make it.
   * @type {Map<string, {corrected: string, changes: import("./diff.js").Hunk[]}>}
   */
  #known = new Map();
  /** A change that was dismissed is not offered again, though its sentence is edited. */
  #dismissed = new Set();

  /**
   * What is known to be wrong in a text, in order. `start` and `end` take in a whole word, to have one to underline.
   * @param {string} text
   * @returns {Mistake[]}
   */
  mistakes(text) {
    return sentencesOf(text).flatMap((sentence) =>
      (this.#known.get(sentence.text)?.changes ?? []).map((change) => {
        const [head, tail] = [sentence.text.slice(0, change.oldAt), sentence.text.slice(change.oldAt + change.old.length)];
        const isBare = !/[\p{L}\p{N}]/u.test(change.old);
        const before = isBare ? head.match(/\S*\s*$/)[0] : "";
        const after = isBare && !before ? tail.match(/^\s*\S*/)[0] : "";
        const at = sentence.at + change.oldAt;
        return { sentence, change, at, start: at - before.length, end: at + change.old.length + after.length };
      }),
    );
  }

  /**
   * The first stretch of a text that has not been checked, or "". An unfinished sentence at `caret` is left to grow.
   * @param {string} text
   */
  unchecked(text, caret = -1) {
    const isDue = (/** @type {Sentence} */ { text: words, at }) =>
      !this.#known.has(words) &&
      (/[.!?…]["'”’)]*$/.test(words) || caret < at || text.slice(at + words.length, caret).match(/\S|\n/));
    const sentences = sentencesOf(text);
    const first = sentences.findIndex(isDue);
    if (first < 0) return "";
    const { at } = sentences[first];
    const endOf = (/** @type {number} */ index) => sentences[index].at + sentences[index].text.length;
    let last = first;
    while (sentences[last + 1] && isDue(sentences[last + 1]) && endOf(last + 1) - at <= MAX_RUN) last += 1;
    return text.slice(at, endOf(last));
  }

  /**
   * Note how a stretch was corrected. A change that reaches across two sentences is left out.
   * @param {string} stretch
   * @param {string} corrected
   */
  learn(stretch, corrected) {
    const found = diff(stretch, corrected).filter(isChange);
    for (const { text, at } of sentencesOf(stretch)) {
      const own = found.filter(({ old, oldAt }) => oldAt >= at && oldAt + old.length <= at + text.length);
      const mended = own.reduceRight((words, change) => made(words, { ...change, oldAt: change.oldAt - at }), text);
      const unwanted = changes(text, mended).filter((change) => this.#dismissed.has(keyOf(text, change)));
      this.#note(text, unwanted.reduceRight(undone, mended));
    }
  }

  /**
   * The text with these mistakes mended. The others in their sentences stay known.
   * @param {string} text
   * @param {Mistake[]} mistakes
   */
  accept(text, mistakes) {
    return [...bySentence(mistakes)].reduceRight((whole, [sentence, own]) => {
      const mended = own.reduceRight(made, sentence.text);
      this.#note(mended, this.#known.get(sentence.text).corrected);
      return whole.slice(0, sentence.at) + mended + whole.slice(sentence.at + sentence.text.length);
    }, text);
  }

  /** @param {Mistake[]} mistakes */
  dismiss(mistakes) {
    const left = Array.from(bySentence(mistakes), ([{ text }, own]) => {
      for (const change of own) this.#dismissed.add(keyOf(text, change));
      return [text, own.reduceRight(undone, this.#known.get(text).corrected)];
    });
    for (const [text, corrected] of left) this.#note(text, corrected);
  }

  #note(/** @type {string} */ text, /** @type {string} */ corrected) {
    this.#known.set(text, { corrected, changes: changes(text, corrected) });
  }
}

/** A change and the word before it: to dismiss one comma is not to dismiss them all. */
const keyOf = (/** @type {string} */ text, /** @type {import("./diff.js").Hunk} */ change) =>
  JSON.stringify([text.slice(0, change.oldAt).match(/\S*\s*$/)[0], change.old, change.new]);

/** @param {Mistake[]} mistakes */
function bySentence(mistakes) {
  /** @type {Map<Sentence, import("./diff.js").Hunk[]>} */
  const groups = new Map();
  for (const { sentence, change } of mistakes) groups.set(sentence, [...(groups.get(sentence) ?? []), change]);
  return groups;
}
