// Where a suggested word goes, and which spaces belong around it. The server's `Caret` reads a text alike.

const HALF_TYPED = /[\p{L}\p{M}][\p{L}\p{M}'’]*$/u;
const REST_OF_WORD = /^(?:['’]?[\p{L}\p{M}])*/u;
const NEEDS_NO_SPACE = /(^|[\s([{“‘«„¿¡]|(^|\s)["']|\w[-/])$/;
const JOINS_A_WORD = /^[\n.,;:!?…)\]}”’'»%/@_—-]/;
const MAX_WORD_LETTERS = 40;

/**
 * A caret at the end of `text`: the first letters of the word `typed` there, the `gap` that a new word would need,
 * and all that comes `before` the word. After a word that is known to be whole, a new one begins.
 */
export function caretAt(text, isWordWhole = false) {
  const typed = isWordWhole ? "" : (text.slice(-MAX_WORD_LETTERS).match(HALF_TYPED)?.[0] ?? "");
  const gap = typed || NEEDS_NO_SPACE.test(text.slice(-2)) || closesNothing(text) ? "" : " ";
  const before = text.slice(0, text.length - typed.length) + gap;
  return { typed, gap, before, asked: isWordWhole ? before : text };
}

/** Whether the text ends in a straight quotation mark that opens. */
const closesNothing = (text) => text.endsWith('"') && isQuoteOpen(text);

const isQuoteOpen = (text) => text.slice(text.lastIndexOf("\n") + 1).split('"').length % 2 === 0;

/** The letters after the caret that belong to the word which it is in. */
export const restOfWord = (after) => after.slice(0, MAX_WORD_LETTERS).match(REST_OF_WORD)[0];

/** Whether `next` follows the word that ends `text` with no space, as a comma or a closing quotation mark does. */
export const joins = (text, next) => JOINS_A_WORD.test(next) || (next.startsWith('"') && isQuoteOpen(text));

/** Whether `words` begin with what has been typed, so that the rest of them can be shown after the caret. */
export const completes = (words, { typed }) => words.toLowerCase().startsWith(typed.toLowerCase());

/** Whether words suggested at one caret still suit another, as when more of them has been typed. */
export const stillFits = (words, then, now) => then.asked === now.asked || (then.before === now.before && completes(words, now));
