// Seeded properties of the page's caret and diff logic. test_scripts.py runs them, and so does `node --test tests/web`.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { caretAt, respacing, rewriting, taking, typedSince } from "../../bot/fronts/web/static/text/caret.js";
import { Checker, sentencesOf } from "../../bot/fronts/web/static/text/checker.js";
import { changes, diff, made, undone, withWord, wordsOf } from "../../bot/fronts/web/static/text/diff.js";
import { gapsOf, joined, pinned } from "../../bot/fronts/web/static/text/passage.js";

fc.configureGlobal({ seed: 1, numRuns: 500 });
const holds = (name, ...parts) => test(name, () => fc.assert(fc.property(...parts)));

const word = fc.constantFrom("a", "The", "the", "dog", "little", "Friday", "don't", "é", "Mr", "1914");
const mark = fc.constantFrom(" ", " ", " ", "\n", ", ", ". ", "?", "'", '"', "(", ")", "-", ":", "@", "🎉");
const text = fc.array(fc.oneof(word, mark), { maxLength: 14 }).map((pieces) => pieces.join(""));
const spaceless = (words) => words.replace(/\s/g, "");
const applied = (whole, edit) => whole.slice(0, edit.start) + edit.text + whole.slice(edit.end);

/** Take `words` at the ‸, and then press each of `keys`. Returns the text, with the caret marked. */
function take(marked, words, keys = "", isTailApart = false) {
  const [head, tail] = marked.split("‸");
  const edit = taking(head, tail, caretAt(head), words, isTailApart);
  let [whole, { caret, seam }] = [applied(head + tail, edit), edit];
  for (const key of keys) {
    whole = whole.slice(0, caret) + key + whole.slice(caret);
    caret += key.length;
    if (!seam) continue;
    const mending = respacing(seam, typedSince(seam, whole.slice(0, caret)));
    [whole, { caret, seam }] = [applied(whole, mending), mending];
  }
  return `${whole.slice(0, caret)}‸${whole.slice(caret)}`;
}

holds("a suggestion takes the place of the letters typed, and of no others", text, text, word, (head, tail, words) => {
  const { before } = caretAt(head);
  const [newHead, newTail] = take(`${head}‸${tail}`, words, "", true).split("‸");
  assert.equal(newHead.trimEnd(), before + words);
  assert.ok([tail, ` ${tail}`].includes(newTail));
  assert.doesNotMatch(newTail, /^[\p{L}\p{N}]/u);
});

holds("letters after the caret go only if the suggestion has them", text, text, word, (head, tail, words) => {
  const left = take(`${head}‸${tail}`, words).split("‸")[1].trimStart();
  assert.ok(tail.endsWith(left));
  const gone = tail.slice(0, tail.length - left.length).trim();
  assert.ok(words.toLowerCase().includes(gone.toLowerCase()));
});

holds("typing after a suggestion changes nothing but a space", text, text, word, text, (head, tail, words, keys) => {
  const [newHead, newTail] = take(`${head}‸${tail}`, words, "", true).split("‸");
  const [typedHead, typedTail] = take(`${head}‸${tail}`, words, keys, true).split("‸");
  const start = newHead.trimEnd();
  assert.equal(typedTail, newTail);
  assert.ok([start + keys, `${start} ${keys}`].includes(typedHead));
});

holds("a word typed after a suggestion stands apart from it", text, word, word, (tail, words, next) => {
  assert.ok(take(`So ‸${tail}`, words, next).startsWith(`So ${words} ${next}‸`));
});

test("suggestions in mid-text", () => {
  for (const [marked, words, expected] of [
    ["the litt‸dog", "little", "the little‸ dog"],
    ["See you tomo‸row at noon", "tomorrow", "See you tomorrow‸ at noon"],
    ["I am wal‸k home", "walking", "I am walking‸ home"],
    ["I would like to‸. Bye", "to go home.", "I would like to go home‸. Bye"],
    ["Do you ‸?", "like it.", "Do you like it‸?"],
    ["In the ‸, we", "U.S.", "In the U.S.‸, we"],
  ]) {
    assert.equal(take(marked, words), expected);
  }
  assert.equal(take("a gre‸at home", "great", "", true), "a great‸ at home");
});

test("what follows a suggestion decides the space", () => {
  const apart = ["'", "'hello'", "'so", "'very", "'llama'", "@ann", ":)", ";-)", ":D", '"so"', "(yes)", "- and", "#1", "🎉"];
  const joining = ["'s ", "'ll go", "'re", "' toys", ": so", ":Dogs", ", Ann", ".com", "-known", " Ann", "\nAnn", "/or"];
  for (const keys of apart) assert.equal(take("sh‸", "she", keys), `she ${keys}‸`);
  for (const keys of joining) assert.equal(take("sh‸", "she", keys), `she${keys}‸`);
  for (const quote of "'\"") assert.equal(take(`So ${quote}it's sh‸`, "she", quote), `So ${quote}it's she${quote}‸`);
});

holds("a rewrite gives its text, and keeps a caret at its end", text, text, text, (old, fresh, tail) => {
  const edit = rewriting(`${old}!${tail}`, `${fresh}!${tail}`, old.length + 1 + tail.length);
  assert.equal(applied(`${old}!${tail}`, edit), `${fresh}!${tail}`);
  assert.doesNotMatch(edit.text, /\p{Surrogate}/u);
  assert.equal(edit.caret, fresh.length + 1 + tail.length);
});

holds("the hunks make both wordings", text, text, (old, fresh) => {
  const hunks = diff(old, fresh);
  assert.equal(hunks.map((hunk) => hunk.old).join(""), old);
  assert.equal(hunks.map((hunk) => hunk.new).join(""), fresh);
  assert.ok(hunks.every((hunk) => old.startsWith(hunk.old, hunk.oldAt) && fresh.startsWith(hunk.new, hunk.newAt)));
});

holds("all the changes lead from one wording to the other", text, text, (old, fresh) => {
  assert.equal(changes(old, fresh).reduceRight(made, old), fresh);
  assert.equal(changes(old, fresh).reduceRight(undone, fresh), old);
});

const sentence = fc.array(word, { minLength: 1, maxLength: 8 }).map((words) => `${words.join(" ")}.`);
const vocabulary = (words) => wordsOf(words.toLowerCase()).map((each) => each.word);

holds("no change, made or undone alone, loses a word that both wordings have", sentence, sentence, (old, fresh) => {
  const shared = vocabulary(old).filter((each) => vocabulary(fresh).includes(each));
  for (const result of changes(old, fresh).flatMap((change) => [made(old, change), undone(fresh, change)])) {
    assert.ok(shared.every((each) => vocabulary(result).includes(each)));
  }
});

test("a moved phrase is one change", () => {
  const [old, fresh] = ["The board met on Friday and agreed quickly.", "On Friday, the board met and agreed fast."];
  assert.deepEqual(
    changes(old, fresh).map((change) => undone(fresh, change)),
    ["The board met on Friday and agreed fast.", "On Friday, the board met and agreed quickly."],
  );
});

test("an article agrees with its synonym", () => {
  const swapped = ["It is a\nhuge", "A 🎉 huge", "Plan A. huge", "sofa huge"].map((words) =>
    withWord(words, words.length - 4, words.length, { word: "enormous", article: "an" }),
  );
  assert.deepEqual(swapped, ["It is an\nenormous", "An 🎉 enormous", "Plan A. enormous", "sofa enormous"]);
});

holds("a passage takes any wordings, and keeps what lies between them", fc.array(fc.tuple(text, text, text, text)), (rows) => {
  let end = 0;
  const sentences = rows.map(([gap, old, fresh], index) => {
    const start = end + [...gap].length;
    end = start + [...old].length;
    return { number: index + 1, start, end, old, new: fresh };
  });
  const whole = (column) => `${rows.map((row) => row[0] + row[column]).join("")}!`;
  const own = rows.map((row) => row[3]);
  assert.equal(joined(gapsOf({ text: whole(2), sentences }), own), whole(3));
  const { undo, wording } = pinned(sentences, own);
  assert.deepEqual(
    sentences.map(({ number, old }) => (undo.includes(number) ? old : wording[number])),
    own,
  );
});

holds("the sentences are the text", text, (whole) => {
  const found = sentencesOf(whole);
  assert.equal(spaceless(found.map((each) => each.text).join("")), spaceless(whole));
  assert.ok(found.every((each) => each.text && whole.startsWith(each.text, each.at)));
});

const correct = (words) => words.replaceAll("teh", "the").replaceAll("very very", "very").replaceAll("so we", "so, we");
const draft = fc
  .array(fc.array(fc.constantFrom("teh", "dog", "very very", "so we", "ran"), { minLength: 1, maxLength: 6 }), { minLength: 1 })
  .map((all) => all.map((words) => `Then ${words.join(" x ")} y.`).join(" "));

function checked(whole, checker = new Checker()) {
  for (let due = checker.unchecked(whole); due; due = checker.unchecked(whole)) checker.learn(due, correct(due));
  return checker;
}

holds(
  "mistakes accepted in any order give the correction, with no second check",
  draft,
  fc.infiniteStream(fc.nat()),
  (whole, picks) => {
    const checker = checked(whole);
    assert.equal(checked(whole).accept(whole, checker.mistakes(whole)), correct(whole));
    let now = whole;
    for (let left = checker.mistakes(now); left.length; left = checker.mistakes(now)) {
      assert.ok(left.every(({ start, end }) => now.slice(start, end).trim()));
      now = checker.accept(now, [left[picks.next().value % left.length]]);
      assert.equal(checker.unchecked(now), "");
    }
    assert.equal(now, correct(whole));
  },
);

test("only a changed sentence is checked again, and what was dismissed stays so", () => {
  const checker = checked("Ask Mr. Poe teh\nway. It is very very far.");
  checker.dismiss(checker.mistakes("Ask Mr. Poe teh\nway.").slice(0, 1));
  const edited = "Ask Mr. Poe teh\nway now. It is very very far. And so we";
  assert.equal(checker.unchecked(edited), "Ask Mr. Poe teh\nway now.");
  checker.learn("Ask Mr. Poe teh\nway now.", "Ask Mr. Poe the\nway now.");
  assert.equal(checker.unchecked(edited, edited.length), "");
  assert.equal(checker.unchecked(edited, 0), "And so we");
  assert.equal(checker.accept(edited, checker.mistakes(edited)), "Ask Mr. Poe teh\nway now. It is very far. And so we");
});
