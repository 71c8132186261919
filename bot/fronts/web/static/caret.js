// Where a suggested word goes. The server's `Caret` reads a text in the same way.

const HALF_TYPED = /[\p{L}\p{M}][\p{L}\p{M}'’]*$/u;
const NEEDS_NO_SPACE = /(^|[\s([{“‘«„¿¡]|(^|\s)["']|\w[-/])$/;
const LONGEST_WORD = 40;

/** The first letters of the word that `text` ends in, and the space that a new word would need. */
export function caretAt(text) {
  const typed = text.slice(-LONGEST_WORD).match(HALF_TYPED)?.[0] ?? "";
  const gap = typed || NEEDS_NO_SPACE.test(text.slice(-2)) ? "" : " ";
  return { text, typed, gap, before: text.slice(0, text.length - typed.length) + gap };
}

/** Whether a word suggested at one caret still suits another, as when more of it has been typed. */
export function stillFits(word, then, now) {
  return then.text === now.text || (then.before === now.before && word.toLowerCase().startsWith(now.typed.toLowerCase()));
}
