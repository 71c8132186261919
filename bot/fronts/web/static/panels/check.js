// Check, in the writing window: mistakes are underlined in place, and accepted or dismissed from a bar beneath.

import { html, useDesk, useEffect, useMemo, useProblem, useRef, useState } from "../core/view.js";
import { Message } from "../parts/message.js";
import { Checker } from "../text/checker.js";

const PAUSE_MS = 1500;
const CONTEXT = 24;

/** While it is on, a sentence that changes is checked again after a pause. `editor` is a ref. */
export function useCheck(text, editor) {
  const { api } = useDesk();
  const checker = useMemo(() => new Checker(), []);
  /** The text as it was when Check was pressed; null while it is off. */
  const [pressedOn, setPressedOn] = useState(null);
  const [turn, setTurn] = useState(0);
  const [problem, setProblem] = useProblem();
  const [note, setNote] = useState("");
  const [progress, setProgress] = useState("");
  const asking = useRef(null);
  const editedAt = useMemo(() => Date.now(), [text]);
  const isOn = pressedOn !== null;
  const advance = () => setTurn((count) => count + 1);
  const mistakes = useMemo(() => (isOn ? checker.mistakes(text) : []), [isOn, text, turn]);
  const caret = text === pressedOn ? -1 : editor.current?.head.length;
  const due = useMemo(() => isOn && checker.unchecked(text, caret), [isOn, text, caret, turn]);

  async function check() {
    asking.current = new AbortController();
    const { signal } = asking.current;
    const onProgress = ({ label, done, total }) => setProgress(total ? `${label}: ${Math.floor((100 * done) / total)}%` : label);
    try {
      const reply = await api.run("spin", { text: due, mode: "correct" }, { history: false, signal, onProgress });
      checker.learn(due, reply.text);
      setNote(reply.sentences.length ? "" : reply.note); // Such as that it is not English.
    } catch (error) {
      if (!signal.aborted) setProblem(error);
    }
    asking.current = null;
    setProgress("");
    advance();
  }

  useEffect(() => {
    const wait = text === pressedOn ? 0 : editedAt + PAUSE_MS - Date.now();
    const timer = due && !problem && !asking.current && setTimeout(check, wait);
    return () => clearTimeout(timer);
  }, [due, text, problem, turn]);

  function toggle() {
    asking.current?.abort();
    setProblem(null);
    setPressedOn(isOn ? null : text);
  }

  function accept(chosen) {
    const mended = checker.accept(text, chosen);
    if (text === pressedOn) setPressedOn(mended);
    editor.current.rewrite(mended);
  }

  function dismiss(chosen) {
    checker.dismiss(chosen);
    advance();
  }

  const isWaiting = isOn && !due && Boolean(checker.unchecked(text));
  const status =
    problem ||
    (due
      ? `Checking… ${progress}`
      : note || (isWaiting ? "I will check this sentence when it is finished." : "Nothing to mend."));
  return { isOn, mistakes, status, isBusy: Boolean(due || problem), toggle, accept, dismiss };
}

/** A stretch of the text, with its mistakes marked. */
export function Underlined({ text, from, to, mistakes, current }) {
  const pieces = [];
  let at = from;
  for (const mistake of mistakes) {
    const [start, end] = [Math.max(mistake.start, at), Math.min(mistake.end, to)];
    if (start >= end) continue;
    pieces.push(
      text.slice(at, start),
      html`<span class=${mistake === current ? "mistake current" : "mistake"}>${text.slice(start, end)}</span>`,
    );
    at = end;
  }
  return [...pieces, text.slice(at, to)];
}

/** The buttons stay in place when the last mistake goes, and so keep the focus. */
export function CheckBar({ check: { mistakes, status, isBusy, accept, dismiss }, current, onStep }) {
  const count = mistakes.length;
  const button = (label, act, className = "quiet", name = label) =>
    html`<button class=${className} aria-label=${name} aria-disabled=${!count} onClick=${() => count && act()}>${label}</button>`;
  return html`
    <div class="check" role="group" aria-label="Corrections">
      <p role="status">
        ${current && html`<${Correction} ...${current} /> <span class="hint">${mistakes.indexOf(current) + 1} of ${count}</span> `}
        ${(isBusy || !current) && html`<span class="hint"><${Message} text=${status} /></span>`}
      </p>
      <div class="actions">
        ${button("Accept", () => accept([current]), "primary")}
        ${button("Dismiss", () => dismiss([current]), "")}
        ${button("‹", () => onStep(-1), "quiet", "Previous mistake")}
        ${button("›", () => onStep(1), "quiet", "Next mistake")}
        ${button("Accept all", () => accept(mistakes))}
        ${button("Dismiss all", () => dismiss(mistakes))}
      </div>
    </div>`;
}

function Correction({ sentence: { text }, change: { old, new: fresh, oldAt } }) {
  const [head, tail] = [text.slice(0, oldAt), text.slice(oldAt + old.length)];
  const before = head.length > CONTEXT ? head.slice(-CONTEXT).replace(/^\S*\s/, "…") : head;
  const after = tail.length > CONTEXT ? tail.slice(0, CONTEXT).replace(/\s\S*$/, "…") : tail;
  return html`
    <span class="prose">
      ${before}${old && html`<span class="unseen">remove </span><del>${old}</del>`}${fresh && html`<span class="unseen"> add </span><ins>${fresh}</ins>`}${after}
    </span>`;
}
