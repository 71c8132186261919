// Which words differ between two wordings of a sentence, and the edits that the page makes to one.

const TOKEN = /[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*|\s+|./gsu;
/** Past this many pairs of tokens, the two count as wholly different. */
const MAX_PAIRS = 1_000_000;

/** Hunks `{old, new}`, by the longest common subsequence of tokens. Their `old`s make one text, their `new`s the other. */
export function diff(oldText, newText) {
  const [olds, news] = [oldText, newText].map((text) => text.match(TOKEN) ?? []);
  if (oldText === newText || olds.length * news.length > MAX_PAIRS) return [{ old: oldText, new: newText }];
  const common = Array.from({ length: olds.length + 1 }, () => new Uint32Array(news.length + 1));
  for (let i = olds.length - 1; i >= 0; i--) {
    for (let j = news.length - 1; j >= 0; j--) {
      const weight = olds[i].trim() ? 3 : 1; // A shared word counts for more than the two spaces beside it.
      const matched = olds[i] === news[j] ? common[i + 1][j + 1] + weight : 0;
      common[i][j] = Math.max(matched, common[i + 1][j], common[i][j + 1]);
    }
  }
  const hunks = [];
  const add = (old, fresh) => {
    const last = hunks.at(-1);
    if (last && last.isSame === (old === fresh)) [last.old, last.new] = [last.old + old, last.new + fresh];
    else hunks.push({ old, new: fresh, isSame: old === fresh });
  };
  for (let i = 0, j = 0; i < olds.length || j < news.length; ) {
    if (olds[i] === news[j]) add(olds[i++], news[j++]);
    else if (j === news.length || (i < olds.length && common[i + 1][j] >= common[i][j + 1])) add(olds[i++], "");
    else add("", news[j++]);
  }
  return joinedOverSpaces(hunks);
}

/** Two changes with only a space between them read as one. */
function joinedOverSpaces(hunks) {
  const joined = [];
  hunks.forEach(({ old, new: fresh, isSame }, index) => {
    const isChange = !isSame || (!old.trim() && index > 0 && index < hunks.length - 1);
    const last = joined.at(-1);
    if (isChange && last && last.old !== last.new) [last.old, last.new] = [last.old + old, last.new + fresh];
    else joined.push({ old, new: fresh });
  });
  return joined;
}

const ARTICLE_BEFORE = /(?<![\p{L}\p{N}'’-])(a)n?(?=\s[^\p{L}\p{N}.,;:!?]*$)/iu;

/** `text` with `word` from `start` to `end`, and its `article` in place of any "a" or "an" before it. */
export function withWord(text, start, end, word, article) {
  const agree = (found, first) => (article ? first + article.slice(1) : found);
  return text.slice(0, start).replace(ARTICLE_BEFORE, agree) + word + text.slice(end);
}
