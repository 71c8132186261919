// One sentence of a spun text beside its original. Every change to it goes through the server, so a file follows.

import { html, useDesk, useEffect, useKept, useMemo, useRef, useState } from "../core/view.js";
import { Hint } from "../parts/message.js";
import { diff, withWord } from "../text/diff.js";

/** A longer change is a new phrasing, which has no synonyms and cannot be undone apart from the rest. */
const MAX_SWAPPED_WORDS = 3;
const ARTICLE = /^an?\s[^\p{L}\p{N}]*(?=\p{L})/iu;

const isSwap = (hunk) => [hunk.old, hunk.new].every((text) => /\p{L}/u.test(text) && text.trim().split(/\s+/).length <= MAX_SWAPPED_WORDS);

/** The hunks, each with where it starts in the new wording. */
function located(hunks) {
  let end = 0;
  return hunks.map((hunk) => ({ ...hunk, start: end, end: (end += hunk.new.length) }));
}

/** Sent with each revision, so that the other sentences stay even if the server has forgotten what it wrote. */
function wordingOf({ body, reply }) {
  const standing = reply.sentences.filter(({ number }) => !body.undo?.includes(number));
  return { ...body.wording, ...Object.fromEntries(standing.map((sentence) => [sentence.number, sentence.new])) };
}

export function Sentence({ sentence, job }) {
  const { number, old, new: fresh, alternatives } = sentence;
  const hunks = useMemo(() => located(diff(old, fresh)), [old, fresh]);
  const [menu, setMenu] = useState(null); // "edit", or the hunk whose alternatives are shown.
  const [remark, setRemark] = useState("");
  const [isWaiting, setWaiting] = useState(false);
  const isUndone = job.result.body.undo?.includes(number);

  async function revise(edit) {
    setWaiting(true);
    setRemark("");
    const reply = await job.revise(({ undo = [], retry = [], wording = {} }) => {
      return { undo: undo.filter((each) => each !== number), ...edit({ undo, retry, wording }) };
    }, { wording: wordingOf(job.result) });
    setWaiting(false);
    if (reply) setMenu(null);
    return reply?.sentences[number - 1].new;
  }

  const reword = (text) => revise(({ wording }) => ({ wording: { ...wording, [number]: text } }));
  const toggleUndo = () => revise(({ undo }) => (isUndone ? {} : { undo: [...undo, number] }));

  async function tryAgain() {
    const again = await revise(({ retry, wording }) => ({ retry: [...retry, number], wording: { ...wording, [number]: undefined } }));
    if (again === fresh || again === old) setRemark("I found no other safe wording this time.");
  }

  const drawNew = (hunk) => {
    if (hunk.old === hunk.new) return hunk.new;
    if (!isSwap(hunk)) return html`<ins>${hunk.new}</ins>`;
    const toggle = () => setMenu(menu === hunk ? null : hunk);
    return html`<button class="change" title="Was “${hunk.old}”" aria-expanded=${menu === hunk} onClick=${toggle}>${hunk.new}</button>`;
  };
  return html`
    <li class=${old === fresh ? "same" : ""} aria-busy=${isWaiting}>
      <p class="prose old">${hunks.map((hunk) => (hunk.old === hunk.new ? hunk.old : html`<del>${hunk.old}</del>`))}</p>
      <p class="prose new">${hunks.map(drawNew)}</p>
      <div class="tools">
        ${(old !== fresh || isUndone) && html`<button class="quiet" onClick=${toggleUndo}>${isUndone ? "Redo" : "Undo"}</button>`}
        <button class="quiet" onClick=${tryAgain}>Retry</button>
        <button class="quiet" aria-expanded=${menu === "edit"} onClick=${() => setMenu(menu === "edit" ? null : "edit")}>
          ${alternatives.length ? "Others" : "Edit"}
        </button>
        <${Hint} text=${remark} />
      </div>
      ${menu === "edit" && html`<${Wordings} text=${fresh} alternatives=${alternatives} onChoose=${reword} />`}
      ${hunks.includes(menu) && html`<${Synonyms} key=${menu.start} text=${fresh} hunk=${menu} onChoose=${reword} />`}
    </li>`;
}

/** The other rewrites that passed the checks, and a box for the user's own. */
function Wordings({ text, alternatives, onChoose }) {
  const [editing, keep] = useKept("spin:editing", {});
  const own = editing.text === text ? editing.own : text;
  return html`
    <div class="choices menu" role="group" aria-label="Other wordings">
      ${alternatives.filter((other) => other !== text).map((other) => html`<button onClick=${() => onChoose(other)}>${other}</button>`)}
      <textarea class="prose" aria-label="Your own wording" value=${own} onInput=${({ target }) => keep(() => ({ text, own: target.value }))} />
      <div class="actions"><button disabled=${own === text || !own.trim()} onClick=${() => onChoose(own.trim())}>Use my wording</button></div>
    </div>`;
}

function Synonyms({ text, hunk, onChoose }) {
  const { api } = useDesk();
  const [{ words = [], problem, isDone }, setFound] = useState({});
  const first = useRef();
  const start = hunk.start + (hunk.new.match(ARTICLE)?.[0].length ?? 0);
  useEffect(() => {
    first.current.focus();
    const [from, to] = [start, hunk.end].map((at) => Array.from(text.slice(0, at)).length); // In code points.
    api.run("synonyms", { text, start: from, end: to }, { history: false }).then(
      ({ words }) => setFound({ words, isDone: true }),
      ({ message }) => setFound({ problem: message }),
    );
  }, []);
  const others = words.filter(({ word }) => word !== hunk.old.replace(ARTICLE, ""));
  return html`
    <div class="pills menu" role="group" aria-label="Alternatives">
      <button ref=${first} onClick=${() => onChoose(withWord(text, hunk.start, hunk.end, hunk.old))}>↶ ${hunk.old}</button>
      ${others.map(({ word, article }) => html`
        <button onClick=${() => onChoose(withWord(text, start, hunk.end, word, article))}>${word}</button>`)}
      <${Hint} text=${problem ?? (isDone ? !others.length && "I know no other word there." : "Looking…")} />
    </div>`;
}
