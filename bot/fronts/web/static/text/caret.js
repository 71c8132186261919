// Where a suggested word goes, and which spaces belong around it. The server's `Caret` reads a text alike.

/**
 * @typedef {object} Caret
 * @property {string} typed The first letters of the word that it ends.
 * @property {string} gap The space that a new word would need first.
 * @property {string} before All that comes before the word, with that space.
 * @property {string} asked The text to ask the server about.
 *
 * @typedef {{head: string, gap: string}} Seam The text up to the end of a suggestion, and the space put after it.
 * @typedef {{start: number, end: number, text: string, caret: number, seam: Seam | null}} Edit
 */

const HALF_TYPED = /[\p{L}\p{M}][\p{L}\p{M}'’]*$/u;
const REST_OF_WORD = /^(?:['’]?[\p{L}\p{M}])*/u;
const NEEDS_NO_SPACE = /(^|[\s([{“‘«„¿¡]|(^|\s)["']|\w[-/])$/;
const PUNCTUATION = /^[\s.,;:!?…)\]}”’»%/_—-]/;
const SMILEY_OR_DASH = /^(?:[:;]-?[()DP](?!\p{L})|-\s)/u;
/** As in "Ann's", "we'll" on its way, and "dogs' ". */
const APOSTROPHE = /^'(?:(?:[stdm]|ll?|[rv]e?)(?![\p{L}\p{N}'])|[\s.,;:!?])/iu;
const OPEN_SINGLE_QUOTE = /(?:^|[\s(])'(?:[^'\n]|'(?=\p{L}))*$/u;
const MAX_WORD_LETTERS = 40;
/** This many characters after a suggestion always tell whether they join it. */
const TELLING = 4;

/**
 * A caret at the end of `text`. After a word that is known to be whole, a new one begins.
 * @param {string} text
 * @returns {Caret}
 */
export function caretAt(text, isWordWhole = false) {
  const typed = isWordWhole ? "" : (text.slice(-MAX_WORD_LETTERS).match(HALF_TYPED)?.[0] ?? "");
  const opensQuote = text.endsWith('"') && isQuoteOpen(text);
  const gap = typed || NEEDS_NO_SPACE.test(text.slice(-2)) || opensQuote ? "" : " ";
  const before = text.slice(0, text.length - typed.length) + gap;
  return { typed, gap, before, asked: isWordWhole ? before : text };
}

const lastLine = (/** @type {string} */ text) => text.slice(text.lastIndexOf("\n") + 1);
const isQuoteOpen = (/** @type {string} */ text) => lastLine(text).split('"').length % 2 === 0;

/**
 * The space that belongs between the word that ends `text` and what comes `next`.
 * @param {string} text
 * @param {string} next
 */
export function gapBetween(text, next) {
  if (next.startsWith('"')) return isQuoteOpen(text) ? "" : " ";
  if (next.startsWith("'")) return APOSTROPHE.test(next) || OPEN_SINGLE_QUOTE.test(lastLine(text)) ? "" : " ";
  return PUNCTUATION.test(next) && !SMILEY_OR_DASH.test(next) ? "" : " ";
}

/**
 * The edit that puts `words` at a caret between `head` and `tail`. Letters after the caret go only if the
 * suggestion has them too, and never if they are known to be a word apart.
 * @param {string} head
 * @param {string} tail
 * @param {Caret} caret
 * @param {string} words
 * @returns {Edit}
 */
export function taking(head, tail, { typed, gap }, words, isTailApart = false) {
  const rest = typed && !isTailApart ? restOfWord(tail) : "";
  const [first, letters] = [restOfWord(words).toLowerCase(), rest.toLowerCase()];
  const isSpanned = first.slice(1).endsWith(letters) || first.startsWith(typed.toLowerCase() + letters);
  const after = tail.slice(isSpanned ? rest.length : 0);
  const hasMark = (words.includes(" ") ? /^ *[.?!…,;:]/ : /^ *[.?!…]/).test(after);
  const added = gap + (hasMark ? words.replace(/[.?!]$/, "") : words);

  const start = head.length - typed.length;
  const seam = { head: head.slice(0, start) + added, gap: /^(\n|$)/.test(after) ? " " : "" };
  const text = added + (seam.gap || gapBetween(seam.head, after));
  return { start, end: head.length + tail.length - after.length, text, caret: (seam.head + seam.gap).length, seam };
}

const restOfWord = (/** @type {string} */ text) => text.slice(0, MAX_WORD_LETTERS).match(REST_OF_WORD)[0];

/**
 * What has been typed since a suggestion; null if the caret, which `head` leads up to, is elsewhere.
 * @param {Seam | null} seam
 * @param {string} head
 */
export function typedSince(seam, head) {
  return seam && head.startsWith(seam.head + seam.gap) ? head.slice(seam.head.length + seam.gap.length) : null;
}

/**
 * The edit that gives what was `typed` after a suggestion its right space. The seam lasts while more letters
 * could change that: ":" joins a word, and ":)" does not.
 * @param {Seam} seam
 * @param {string} typed
 * @returns {Edit}
 */
export function respacing({ head, gap: oldGap }, typed) {
  const gap = gapBetween(head, typed);
  const isSettled = typed.length >= TELLING || /\s|^[\p{L}\p{N}]/u.test(typed);
  const [start, text] = [head.length, gap + typed];
  const end = start + oldGap.length + typed.length;
  return { start, end, text, caret: start + text.length, seam: isSettled ? null : { head, gap } };
}

/**
 * The smallest edit that turns `old` into `text`. A caret outside it keeps its place among the words.
 * @param {string} old
 * @param {string} text
 * @param {number} caret
 * @returns {Edit}
 */
export function rewriting(old, text, caret) {
  const [olds, news] = [Array.from(old), Array.from(text)]; // No emoji is cut in half.
  let [first, last] = [0, 0];
  const most = Math.min(olds.length, news.length);
  while (first < most && olds[first] === news[first]) first += 1;
  while (first + last < most && olds.at(-1 - last) === news.at(-1 - last)) last += 1;
  const start = olds.slice(0, first).join("").length;
  const end = start + olds.slice(first, olds.length - last).join("").length;
  const moved = caret < start ? caret : Math.max(caret, end) + text.length - old.length;
  return { start, end, text: news.slice(first, news.length - last).join(""), caret: moved, seam: null };
}

/**
 * Whether `words` begin with what has been typed, so that the rest of them can be shown after the caret.
 * @param {string} words
 * @param {Caret} caret
 */
export const completes = (words, { typed }) => words.toLowerCase().startsWith(typed.toLowerCase());

/**
 * Whether words suggested at one caret still suit another, as when more of them has been typed.
 * @param {string} words
 * @param {Caret} then
 * @param {Caret} now
 */
export const stillFits = (words, then, now) => then.asked === now.asked || (then.before === now.before && completes(words, now));
