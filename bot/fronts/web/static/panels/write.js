// The writing window: suggestions change at each letter, and Tab or a tap takes one.

import { html, useDesk, useEffect, useKept, useLayoutEffect, useMemo, useRedraw, useRef, useState } from "../core/view.js";
import { useFillForm, useForm } from "../parts/form.js";
import { Message } from "../parts/message.js";
import { Copy, Send } from "../parts/share.js";
import { completes } from "../text/caret.js";
import { Editor } from "../text/editor.js";
import { Suggester } from "../text/suggester.js";
import { CheckBar, Underlined, useCheck } from "./check.js";

const KEYS = [
  ["Tab", "take"],
  ["↓", "next"],
  ["Esc", "dismiss"],
];
const LEARNING = "Learning is on, so the server keeps what you type here, even if you never send it. See /learn.";
const COUNTED = /[\p{L}\p{N}]\S*/gu;

/** Keeps the caret in the box, and a phone's keyboard open. */
const keepFocus = (event) => event.preventDefault();

export function WritePanel({ spec, shown }) {
  const desk = useDesk();
  const form = useForm(spec.name);
  const fillForm = useFillForm();
  const redraw = useRedraw();
  const [box, bar, mark, editor] = [useRef(null), useRef(null), useRef(null), useRef(null)];
  const suggester = useMemo(
    () => new Suggester((body, how) => desk.api.run(spec.name, body, { ...how, history: false }), redraw),
    [],
  );
  /** What the keys have done since the last edit. It is not state, since the next key may come before a redraw. */
  const keys = useRef(/** @type {{chosen?: string, isDismissed?: boolean, tabs?: number}} */ ({}));
  /** What the next drawing scrolls into view. */
  const reveal = useRef("");
  const [endings, setEndings] = useState(null);
  const [cleared, setCleared] = useKept("write:cleared", "");
  const check = useCheck(form.text, editor);
  /** The mistake in the bar is the first at or after this offset. */
  const [checkingAt, setCheckingAt] = useState(0);
  const current = check.mistakes.find(({ at }) => at >= checkingAt) ?? check.mistakes[0];

  function follow() {
    const { caret, tail } = editor.current;
    redraw();
    return caret && suggester.follow(caret, Boolean(caret.asked.trim()) && !tail.trim());
  }

  useLayoutEffect(() => {
    editor.current = new Editor(box.current, () => {
      keys.current = {};
      reveal.current ||= "caret";
      form.setText(box.current.value);
      follow();
    });
    box.current.setSelectionRange(form.text.length, form.text.length);
    if (shown && matchMedia("(hover: hover)").matches && document.activeElement === document.body) box.current.focus();
    const fit = () => box.current.closest(".card").style.setProperty("--view", `${visualViewport.height}px`);
    fit();
    visualViewport.addEventListener("resize", fit);
    return () => visualViewport.removeEventListener("resize", fit);
  }, []);
  // Under the same name, a style may have been trained again in another panel or in a chat.
  useEffect(() => {
    function refresh() {
      suggester.reset();
      if (shown && !document.hidden) follow();
    }
    refresh();
    const listening = new AbortController();
    for (const event of ["focus", "visibilitychange"]) addEventListener(event, refresh, { signal: listening.signal });
    const stop = desk.api.onAnswer((command) => (command ? command === "train" : suggester.isOffline) && refresh());
    return () => {
      listening.abort();
      stop();
    };
  }, [shown, desk.style, desk.styles]);
  useLayoutEffect(() => {
    const mistake = box.current.parentNode.querySelector(".current");
    const wanted = { caret: [bar.current, mark.current], mistake: [mistake] }[reveal.current] ?? [];
    for (const element of wanted) element?.scrollIntoView({ block: "nearest" });
    reveal.current = "";
  });

  /** The suggestions as they stand now, and the one that Tab would take. */
  function offered() {
    const caret = editor.current?.caret ?? null;
    const { words, phrase, isPending } = suggester.at(caret);
    const isAtEnd = !editor.current?.tail.trim();
    const choices = [isAtEnd && phrase, ...words.filter(({ fits }) => fits).map(({ word }) => word)].filter(Boolean);
    const chosen = keys.current.isDismissed
      ? undefined
      : choices.includes(keys.current.chosen)
        ? keys.current.chosen
        : choices[0];
    return { caret, words, choices, chosen, isPending };
  }

  /** A Tab that comes before its suggestions waits for them, unless more is typed. */
  async function takeWhenOffered() {
    const [pressed, { asked }] = [keys.current, editor.current.caret];
    pressed.tabs = (pressed.tabs ?? 0) + 1;
    if (pressed.tabs > 1) return;
    await follow();
    const { caret, chosen } = offered();
    const tabs = pressed.tabs;
    pressed.tabs = 0;
    if (keys.current !== pressed || caret?.asked !== asked || !chosen) return;
    editor.current.take(chosen);
    for (let more = 1; more < tabs; more++) takeWhenOffered();
  }

  function onKeyDown(event) {
    if (event.isComposing || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) return;
    if (/^Arrow(Left|Right)$/.test(event.key)) keys.current = {};
    follow();
    const { caret, choices, chosen, isPending } = offered();
    if (!caret || keys.current.isDismissed) return;
    const at = choices.indexOf(chosen);
    if (event.key === "Tab" && box.current.value && (chosen || isPending)) {
      event.preventDefault();
      if (chosen) editor.current.take(chosen);
      else takeWhenOffered();
    } else if (event.key === "ArrowDown" && !editor.current.tail && (chosen || isPending)) {
      event.preventDefault();
      keys.current.chosen = choices[(at + 1) % choices.length];
    } else if (event.key === "ArrowUp" && at > 0) {
      event.preventDefault();
      keys.current.chosen = choices[at - 1];
    } else if (event.key === "Escape") {
      keys.current.isDismissed = true; // Tab now leaves the box.
    }
  }

  function resume() {
    keys.current = {};
    follow();
  }

  function onClick() {
    const at = box.current.selectionStart;
    const clicked = check.mistakes.find(({ start, end }) => start <= at && at <= end);
    if (clicked) setCheckingAt(clicked.at);
    resume();
  }

  async function finishSentence() {
    const { caret } = editor.current;
    setEndings({ asked: caret.asked });
    const found = await suggester.endings(caret);
    setEndings((old) => (old?.asked !== caret.asked ? old : found && { ...old, found }));
  }

  function clearOrRestore() {
    if (form.text.trim()) setCleared(() => form.text);
    editor.current.rewrite(form.text ? "" : cleared);
  }

  function revealMistake() {
    reveal.current = "mistake";
    redraw();
  }

  const step = (by) => setCheckingAt(check.mistakes.at((check.mistakes.indexOf(current) + by) % check.mistakes.length).at);
  const { caret, words, chosen } = offered();
  const { text } = form;
  const at = Math.min(box.current?.selectionStart ?? 0, text.length);
  const tail = text.slice(at);
  const isGhosted = chosen && at > 0 && /^(\n|$)/.test(tail) && completes(chosen, caret);
  const ghost = isGhosted ? (caret.typed ? "" : caret.gap) + chosen.slice(caret.typed.length) : "";
  const take = (taken) => () => editor.current.take(taken);
  const stretch = (from, to) =>
    html`<${Underlined} text=${text} from=${from} to=${to} mistakes=${check.mistakes} current=${current} />`;
  const count = useMemo(() => text.match(COUNTED)?.length ?? 0, [text]);
  return html`
    <div class="card write">
      <div class="scroller">
        <div class="editor">
          <textarea ref=${box} class="prose" value=${text} placeholder="Start typing…" spellcheck=${false}
            aria-label="Your text" aria-describedby="write-keys"
            onKeyDown=${onKeyDown} onKeyUp=${follow} onSelectionChange=${follow} onClick=${onClick} onFocus=${resume} />
          <div class="prose mirror" aria-hidden="true">
            ${stretch(0, at)}<span ref=${mark} class="caret" />${!tail.trim() && html`<wbr />`}<span
              class=${tail.trim() ? "ghost clipped" : "ghost"} onMouseDown=${keepFocus} onClick=${take(chosen)}>${ghost}</span>${stretch(at, text.length)}${"\n"}
          </div>
        </div>
      </div>
      <div ref=${bar} class="chips" role="group" aria-label="Suggestions" onMouseDown=${keepFocus}>
        ${words.map(
          ({ word, probability, fits }) => html`
          <button key=${word} class=${word === chosen ? "selected" : ""} title="${Math.round(100 * probability)}% likely" disabled=${!fits}
            onClick=${take(word)}>${word}</button>`,
        )}
      </div>
      <span class="unseen" role="status">${keys.current.chosen}</span>
      ${
        endings &&
        endings.asked === caret?.asked &&
        html`
        <div class="choices" role="group" aria-label="Endings" aria-live="polite" onMouseDown=${keepFocus}>
          ${endings.found?.map((ending) => html`<button onClick=${take(ending)}>…${ending}</button>`)}
          ${!endings.found?.length && html`<p class="hint">${endings.found ? "I found no ending. Write a word more." : "Looking…"}</p>`}
        </div>`
      }
      ${check.isOn && html`<div onMouseDown=${keepFocus} onClick=${revealMistake}><${CheckBar} check=${check} current=${current} onStep=${step} /></div>`}
      <div class="actions">
        <span class="tools" onMouseDown=${keepFocus}>
          ${desk.spec("spin") && desk.hasWriter && html`<button class="quiet" aria-pressed=${check.isOn} disabled=${!(count || check.isOn)} onClick=${check.toggle}>Check</button>`}
          <button class="quiet" disabled=${!caret?.asked.trim()} onClick=${finishSentence}>Finish sentence</button>
          ${desk.spec("spin") && html`<button class="quiet" disabled=${!count} onClick=${() => fillForm("spin", text)}>Reword</button>`}
          <button class="quiet" disabled=${!(text || cleared)} onClick=${clearOrRestore}>${!text && cleared ? "Restore" : "Clear"}</button>
        </span>
        <span class="hint count">${count.toLocaleString("en")} ${count === 1 ? "word" : "words"}</span>
        <${Copy} get=${() => text} disabled=${!text} />
        <${Send} get=${() => text} disabled=${!text.trim()} />
      </div>
      <p class="hint" role="status"><${Message} text=${suggester.status || (suggester.isLearning ? LEARNING : "")} /></p>
    </div>
    <p class="hint keys" id="write-keys">
      ${KEYS.map(([key, does]) => html`<span class="with-keys"><kbd>${key}</kbd>${does}</span>`)}
      <span class="with-touch">Tap a word, or the grey text, to take it.</span>
    </p>`;
}
