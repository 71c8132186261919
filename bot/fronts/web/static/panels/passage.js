// A reworded text to go through. A click on a word, or Enter on a sentence, opens that sentence's tools.

import { html, useId, useMemo, useRef, useState } from "../core/view.js";
import { diff, isChange, wordsOf } from "../text/diff.js";
import { SentenceTools } from "./sentence.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** With no `gaps`, each sentence is a paragraph. Tab stops at one sentence, and the arrows move among them. */
export function Passage({ job, sentences, parts, gaps, isCompared }) {
  const [{ index: current, isOpen, wordAt }, setPlace] = useState({ index: 0, isOpen: false, wordAt: -1 });
  const [passage, help] = [useRef(null), useId()];
  const isTranslated = job.result.command === "translate";

  function moveTo(index) {
    setPlace({ index, isOpen: false, wordAt: -1 });
    passage.current.querySelectorAll(".sentence")[index].focus();
  }

  function onClick({ target }, index) {
    const at = Number(target.closest("[data-at]")?.dataset.at ?? -1);
    if (getSelection().isCollapsed) setPlace({ index, isOpen: !(isOpen && index === current && at === wordAt), wordAt: at });
  }

  function onKeyDown(event, index) {
    if (event.key in STEPS) moveTo(Math.max(0, Math.min(sentences.length - 1, index + STEPS[event.key])));
    else if (event.key === "Enter" || event.key === " ") setPlace({ index, isOpen: true, wordAt: -1 });
    else if (event.key === "Escape") moveTo(index);
    else return;
    event.preventDefault();
  }

  const gapAt = (index) => gaps?.[index] ?? (index % sentences.length ? "\n\n" : "");
  return html`
    <div class="prose passage" dir="auto" ref=${passage}>
      ${gapAt(0)}${sentences.map((sentence, index) => {
        const [part, hasTools] = [parts[index], isOpen && index === current];
        return html`
          <span class=${part.draft === undefined ? "sentence" : "sentence drafted"} role="button" tabindex=${index === current ? 0 : -1}
            aria-expanded=${hasTools} aria-describedby=${help} onClick=${(event) => onClick(event, index)} onKeyDown=${(event) => onKeyDown(event, index)}>
            <${Words} old=${isTranslated && !isCompared ? part.now : sentence.old} now=${part.now} links=${sentence.links} isCompared=${isCompared}
              chosenAt=${hasTools && !isTranslated ? wordAt : -1} />
          </span>
          ${
            hasTools &&
            html`
            <${SentenceTools} job=${job} sentence=${sentence} part=${part} wordAt=${wordAt}
              onWord=${(at) => setPlace((old) => (old.index === index ? { ...old, wordAt: at } : old))} onClose=${() => moveTo(index)} />`
          }
          ${hasTools ? gapAt(index + 1).replace(/^\s/, "") : gapAt(index + 1)}`;
      })}
    </div>
    <p class="hint" id=${help}>Choose ${isTranslated ? "a sentence to" : "any word for its synonyms, or to undo, retry or"} edit ${isTranslated ? "it" : "its sentence"}.</p>`;
}

/** A deletion leaves a mark with no text, unless the two wordings are compared. */
function Words({ old, now, links, isCompared, chosenAt }) {
  return useMemo(() => {
    const linked = (links ?? [])
      .filter((link) => now.includes(link))
      .map((link) => [now.indexOf(link), now.indexOf(link) + link.length]);
    const classOf = (at) =>
      linked.some(([start, end]) => start <= at && at < end) ? "link" : at === chosenAt ? "chosen" : undefined;
    return diff(old, now).map((hunk) => {
      const words = wordsOf(hunk.new);
      const pieces = words.flatMap(({ word, at }, index) => [
        html`<span data-at=${hunk.newAt + at} class=${classOf(hunk.newAt + at)}>${word}</span>`,
        hunk.new.slice(at + word.length, words[index + 1]?.at),
      ]);
      const shown = [hunk.new.slice(0, words[0]?.at), pieces];
      if (!isChange(hunk)) return shown;
      if (isCompared) return html`${hunk.old && html`<del>${hunk.old}</del>`}${hunk.new && html`<ins>${shown}</ins>`}`;
      return html`<ins class=${hunk.new.trim() ? undefined : "gone"} title=${hunk.old.trim() ? `Was “${hunk.old.trim()}”` : undefined}>${shown}</ins>`;
    });
  }, [old, now, isCompared, chosenAt]);
}
