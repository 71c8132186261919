// A reworded text as its sentences and what lies between them, so that the page can change one without the server.

/** @typedef {{number: number, start: number, end: number, old: string, new: string}} Sentence */

/**
 * The text before each sentence, and after the last. Null if the sentences do not stand in the text as they are,
 * as when it is a file's markup.
 * @param {{text: string, sentences: Sentence[]}} reply
 */
export function gapsOf({ text, sentences }) {
  const points = Array.from(text); // The server's offsets count code points.
  const gaps = [];
  let [at, done] = [0, 0];
  for (const sentence of sentences) {
    const start = at + sentence.start - done;
    const end = start + Array.from(sentence.new).length;
    if (points.slice(start, end).join("") !== sentence.new) return null;
    gaps.push(points.slice(at, start).join(""));
    [at, done] = [end, sentence.end];
  }
  return [...gaps, points.slice(at).join("")];
}

/**
 * @param {string[]} gaps
 * @param {string[]} wordings One for each sentence.
 */
export const joined = (gaps, wordings) => gaps.map((gap, index) => gap + (wordings[index] ?? "")).join("");

/**
 * The options with which the server gives back exactly these wordings, even if it has forgotten what it wrote.
 * @param {Sentence[]} sentences
 * @param {string[]} wordings
 */
export function pinned(sentences, wordings) {
  const all = sentences.map(({ number, old }, index) => ({ number, old, words: wordings[index] }));
  return {
    undo: all.filter(({ old, words }) => words === old).map(({ number }) => number),
    wording: Object.fromEntries(all.filter(({ old, words }) => words !== old).map(({ number, words }) => [number, words])),
  };
}
