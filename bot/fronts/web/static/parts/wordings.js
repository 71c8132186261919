// A part of a result that the user can change, such as a sentence or a line. No wording that it has had is lost.

import { html, useLayoutEffect, useRef } from "../core/view.js";
import { Hint } from "./message.js";

/**
 * The part called `key` of the result in view, which came as `first`: its wording `now`, its `others`, and any
 * `draft` in its Edit box. All are kept in the result's notes.
 * @param {string | number} key
 * @param {string} first
 */
export function partOf(job, key, first) {
  const blank = { now: first, seen: [], draft: undefined };
  const { now, seen, draft } = job.notes.parts?.[key] ?? blank;
  const change = (edit) =>
    job.note(({ parts = {} }) => {
      const old = parts[key] ?? blank;
      return { parts: { ...parts, [key]: { ...old, ...edit(old) } } };
    });
  return {
    now,
    draft,
    others: [...new Set(seen)].filter((words) => words !== now),
    choose: (words, fields = {}) => change((old) => ({ ...fields, now: words, seen: [old.now, ...old.seen] })),
    /** For an answer that was long in coming: if the user has chosen a wording since, it is only offered. */
    chooseUnlessChanged: (words) =>
      change((old) => ({ now: old.now === now ? words : old.now, seen: [words, old.now, ...old.seen] })),
    offer: (wordings) => change((old) => ({ seen: [...wordings, ...old.seen] })),
    setDraft: (words) => change(() => ({ draft: words })),
  };
}

/** The tools for one part, set under it. It takes the focus, and Esc calls `onClose`, which should give it back. */
export function Tools({ label, onClose, children }) {
  const panel = useRef(null);
  useLayoutEffect(() => {
    (panel.current.querySelector("textarea") ?? panel.current).focus({ preventScroll: true });
    panel.current.scrollIntoView({ block: "nearest" });
  }, []);
  return html`
    <div ref=${panel} class="stack menu" dir="ltr" role="group" aria-label=${label} tabindex="-1" onKeyDown=${({ key, isComposing }) => key === "Escape" && !isComposing && onClose()}>
      ${children}
      <button class="quiet close" aria-label="Close" title="Close" onClick=${onClose}>✕</button>
    </div>`;
}

export function Choices({ label, wordings, onChoose }) {
  return (
    wordings.length > 0 &&
    html`
    <div class="choices" role="group" aria-label=${label}>
      <p class="hint">${label}</p>
      ${wordings.map((words) => html`<button key=${words} onClick=${() => onChoose(words)}>${words}</button>`)}
    </div>`
  );
}

/** The box for the user's own wording, which must have the words of any `links`. */
export function EditBox({ part, links = [], onDone }) {
  const words = part.draft.trim().replace(/ *\n\s*/g, part.now.includes("\n") ? "\n" : " ");
  const isFit = words && links.every((link) => words.includes(link));

  function submit(event) {
    event.preventDefault();
    if (!isFit) return;
    part.choose(words, { draft: undefined });
    onDone();
  }

  function cancel() {
    if (words && words !== part.now) part.offer([words]);
    part.setDraft(undefined);
    onDone();
  }

  return html`
    <form class="stack" onSubmit=${submit}>
      <textarea class="prose" dir="auto" aria-label="Your own wording" value=${part.draft} onInput=${({ target }) => part.setDraft(target.value)}
        onKeyDown=${(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)} />
      ${links.map((link) => html`<${Hint} text="Keep the words “${link}”, which carry a link." isPlain />`)}
      <div class="actions">
        <button type="button" class="quiet" onClick=${cancel}>Cancel</button>
        <button class="primary" disabled=${!isFit}>Use my wording</button>
      </div>
    </form>`;
}
