// The writing window: suggestions change at each letter, and Tab or a tap takes one.

import { html, useDesk, useEffect, useLayoutEffect, useMemo, useRedraw, useRef, useState } from "../core/view.js";
import { useFillForm, useForm } from "../parts/form.js";
import { Message } from "../parts/message.js";
import { Copy, Send } from "../parts/share.js";
import { completes } from "../text/caret.js";
import { Editor } from "../text/editor.js";
import { Suggester } from "../text/suggester.js";

const KEYS = [["Tab", "take"], ["↓", "next"], ["Esc", "dismiss"]];

/** Keeps the caret in the box, and a phone's keyboard open. */
const keepFocus = (event) => event.preventDefault();

export function WritePanel({ spec, shown }) {
  const desk = useDesk();
  const form = useForm(spec.name);
  const fillForm = useFillForm();
  const redraw = useRedraw();
  const [box, bar, mark, editor] = [useRef(), useRef(), useRef(), useRef()];
  const suggester = useMemo(() => new Suggester((body, how) => desk.api.run(spec.name, body, { ...how, history: false }), redraw), []);
  /** What the keys have done since the last edit. It is not state, since the next key may come before a redraw. */
  const keys = useRef({});
  const hasEdited = useRef(false);
  const [endings, setEndings] = useState(null);
  const [cleared, setCleared] = useState("");

  function follow() {
    const { caret, tail } = editor.current;
    redraw();
    return caret && suggester.follow(caret, Boolean(caret.asked.trim()) && !tail.trim());
  }

  useLayoutEffect(() => {
    editor.current = new Editor(box.current, () => {
      keys.current = {};
      hasEdited.current = true;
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
  useEffect(() => suggester.reset(), [desk.style, desk.styles]);
  useEffect(() => void (shown && !document.hidden && follow()), [shown, desk.style, desk.styles]);
  useLayoutEffect(() => {
    if (hasEdited.current) for (const { current } of [bar, mark]) current.scrollIntoView({ block: "nearest" });
    hasEdited.current = false;
  });

  /** The suggestions as they stand now, and the one that Tab would take. */
  function offered() {
    const caret = editor.current?.caret ?? null;
    const { words, phrase, isPending } = suggester.at(caret);
    const isAtEnd = !editor.current?.tail.trim();
    const choices = [isAtEnd && phrase, ...words.filter(({ fits }) => fits).map(({ word }) => word)].filter(Boolean);
    const chosen = keys.current.isDismissed ? undefined : choices.includes(keys.current.chosen) ? keys.current.chosen : choices[0];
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
    } else if (event.key === "ArrowDown" && (chosen || isPending)) {
      event.preventDefault();
      keys.current.chosen = choices[(at + 1) % choices.length];
    } else if (event.key === "ArrowUp" && at > 0) {
      event.preventDefault();
      keys.current.chosen = choices[at - 1];
    } else if (event.key === "Escape" || event.key === "ArrowUp") {
      keys.current.isDismissed = true; // Tab now leaves the box, and the arrows move through the lines.
    }
  }

  function resume() {
    keys.current = {};
    follow();
  }

  async function finishSentence() {
    const { caret } = editor.current;
    setEndings({ asked: caret.asked });
    const found = await suggester.endings(caret);
    setEndings((old) => (old?.asked === caret.asked ? { ...old, found } : old));
  }

  function clearOrRestore() {
    setCleared(form.text);
    editor.current.rewrite(form.text ? "" : cleared);
  }

  const { caret, words, chosen } = offered();
  const at = Math.min(box.current?.selectionStart ?? 0, form.text.length);
  const [head, tail] = [form.text.slice(0, at), form.text.slice(at)];
  const isGhosted = chosen && head && /^(\n|$)/.test(tail) && completes(chosen, caret);
  const ghost = isGhosted ? (caret.typed ? "" : caret.gap) + chosen.slice(caret.typed.length) : "";
  const take = (text) => () => editor.current.take(text);
  return html`
    <div class="card write">
      <div class="scroller">
        <div class="editor">
          <textarea ref=${box} class="prose" value=${form.text} placeholder="Start typing…" spellcheck=${false}
            aria-label="Your text" aria-describedby="write-keys"
            onKeyDown=${onKeyDown} onKeyUp=${follow} onSelectionChange=${follow} onClick=${resume} onFocus=${resume} />
          <div class="prose mirror" aria-hidden="true">
            ${head}<span ref=${mark} class="caret" />${!tail.trim() && html`<wbr />`}<span
              class=${tail.trim() ? "ghost clipped" : "ghost"} onMouseDown=${keepFocus} onClick=${take(chosen)}>${ghost}</span>${tail}${"\n"}
          </div>
        </div>
      </div>
      <div ref=${bar} class="chips" role="group" aria-label="Suggestions" onMouseDown=${keepFocus}>
        ${words.map(({ word, probability, fits }) => html`
          <button key=${word} class=${word === chosen ? "selected" : ""} disabled=${!fits} onClick=${take(word)}>
            <span>${word}</span><small>${probability < 0.01 ? "<1%" : `${Math.round(100 * probability)}%`}</small>
          </button>`)}
      </div>
      ${endings && endings.asked === caret?.asked && html`
        <div class="choices" role="group" aria-label="Endings" onMouseDown=${keepFocus}>
          ${endings.found?.map((ending) => html`<button onClick=${take(ending)}>…${ending}</button>`)}
          ${!endings.found?.length && html`<p class="hint">${endings.found ? "I found no ending. Write a word more." : "Looking…"}</p>`}
        </div>`}
      <div class="actions">
        <span class="tools" onMouseDown=${keepFocus}>
          <button class="quiet" disabled=${!caret?.asked.trim()} onClick=${finishSentence}>Finish sentence</button>
          ${desk.spec("spin") && html`<button class="quiet" disabled=${!form.text.trim()} onClick=${() => fillForm("spin", form.text)}>Reword</button>`}
          <button class="quiet" disabled=${!(form.text || cleared)} onClick=${clearOrRestore}>${!form.text && cleared ? "Restore" : "Clear"}</button>
        </span>
        <${Copy} text=${form.text} />
        <${Send} text=${form.text} />
      </div>
    </div>
    <p class="hint keys" id="write-keys">
      ${KEYS.map(([key, does]) => html`<span class="with-keys"><kbd>${key}</kbd>${does}</span>`)}
      <span class="with-touch">Tap a word, or the grey text, to take it.</span>
    </p>
    <p class="hint centred" role="status"><${Message} text=${suggester.status} /></p>`;
}
