// Which words differ between two wordings, and the edits that the page makes to one.

/**
 * @typedef {object} Hunk
 * @property {string} old
 * @property {string} new The same as `old` where nothing changed.
 * @property {number} oldAt Where it starts in the old wording.
 * @property {number} newAt
 */

const WORD = /[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*/gu;
const TOKEN = new RegExp(`${WORD.source}|\\s+|.`, "gsu");
/** Past this many pairs of tokens, the two count as wholly different. */
const MAX_PAIRS = 1_000_000;

/** Each word of a text, and where it starts. */
export const wordsOf = (/** @type {string} */ text) =>
  Array.from(text.matchAll(WORD), ({ 0: word, index: at }) => ({ word, at }));

export const isChange = (/** @type {Hunk} */ hunk) => hunk.old !== hunk.new;

/**
 * By the longest common subsequence of tokens. The hunks' `old`s make one text, and their `new`s the other.
 * @param {string} oldText
 * @param {string} newText
 * @returns {Hunk[]}
 */
export function diff(oldText, newText) {
  const [olds, news] = [oldText, newText].map((text) => text.match(TOKEN) ?? []);
  if (oldText === newText || olds.length * news.length > MAX_PAIRS) return [{ old: oldText, new: newText, oldAt: 0, newAt: 0 }];
  const common = Array.from({ length: olds.length + 1 }, () => new Uint32Array(news.length + 1));
  for (let i = olds.length - 1; i >= 0; i--) {
    for (let j = news.length - 1; j >= 0; j--) {
      const weight = olds[i].trim() ? 3 : 1; // A shared word counts for more than the two spaces beside it.
      const matched = olds[i] === news[j] ? common[i + 1][j + 1] + weight : 0;
      common[i][j] = Math.max(matched, common[i + 1][j], common[i][j + 1]);
    }
  }
  /** @type {Hunk[]} */
  const hunks = [];
  let [oldAt, newAt] = [0, 0];
  const add = (/** @type {string} */ old, /** @type {string} */ fresh) => {
    hunks.push({ old, new: fresh, oldAt, newAt });
    [oldAt, newAt] = [oldAt + old.length, newAt + fresh.length];
  };
  for (let i = 0, j = 0; i < olds.length || j < news.length; ) {
    if (olds[i] === news[j]) add(olds[i++], news[j++]);
    else if (j === news.length || (i < olds.length && common[i + 1][j] >= common[i][j + 1])) add(olds[i++], "");
    else add("", news[j++]);
  }
  // Two changes with only a space between them read as one.
  const changed = hunks.map(isChange);
  const isInChange = (/** @type {number} */ at) => changed[at] || (hunks[at].old === " " && changed[at - 1] && changed[at + 1]);
  return merged(hunks, (at) => Boolean(isInChange(at)) === Boolean(isInChange(at - 1)));
}

/**
 * @param {Hunk[]} hunks
 * @param {(at: number) => boolean} joinsLast Whether a hunk becomes part of the one before it.
 */
function merged(hunks, joinsLast) {
  /** @type {Hunk[]} */
  const found = [];
  for (const [at, hunk] of hunks.entries()) {
    const last = at > 0 && joinsLast(at) && found.pop();
    found.push(last ? { ...last, old: last.old + hunk.old, new: last.new + hunk.new } : hunk);
  }
  return found;
}

/**
 * The changes that can each be made or undone alone. A word that moves ties its two places into one change.
 * @param {string} oldText
 * @param {string} newText
 */
export function changes(oldText, newText) {
  const hunks = diff(oldText, newText);
  const [olds, news] = ["old", "new"].map((side) =>
    hunks.map((hunk) => (isChange(hunk) ? wordsOf(hunk[side].toLowerCase()).map(({ word }) => word) : [])),
  );
  const tied = hunks.map(() => false);
  for (const [from, gone] of olds.entries()) {
    for (const [to, come] of news.entries()) {
      if (gone.some((word) => come.includes(word))) tied.fill(true, Math.min(from, to) + 1, Math.max(from, to) + 1);
    }
  }
  return merged(hunks, (at) => tied[at]).filter(isChange);
}

/** The old wording, with one change made. */
export const made = (/** @type {string} */ oldText, /** @type {Hunk} */ change) =>
  oldText.slice(0, change.oldAt) + change.new + oldText.slice(change.oldAt + change.old.length);

/** The new wording, with one change undone. */
export const undone = (/** @type {string} */ newText, /** @type {Hunk} */ change) =>
  newText.slice(0, change.newAt) + change.old + newText.slice(change.newAt + change.new.length);

const ARTICLE_BEFORE = /((?:^|[^\p{L}\p{N}'’-])a)n?(?=\s[^\p{L}\p{N}.,;:!?]*$)/iu;

/**
 * `text` with `word` from `start` to `end`, and its `article` in place of any "a" or "an" before it.
 * @param {string} text
 * @param {number} start
 * @param {number} end
 * @param {{word: string, article: string}} synonym
 */
export function withWord(text, start, end, { word, article }) {
  return text.slice(0, start).replace(ARTICLE_BEFORE, (_, kept) => kept + article.slice(1)) + word + text.slice(end);
}
