// Draws any command's reply: its formatted text, files, note and buttons.

import { html, useEffect, useMemo } from "../core/view.js";
import { Hint, Message } from "./message.js";
import { Copy, Save, Send } from "./share.js";

const TAGS = { bold: "b", italic: "i", underline: "u", strikethrough: "s", code: "code", changed: "mark" };

function marked({ kind, value }, child) {
  if (kind === "link" && /^https?:\/\//i.test(value)) return html`<a href=${value} target="_blank" rel="noreferrer">${child}</a>`;
  return html`<${TAGS[kind] ?? "span"} class=${kind} title=${kind === "changed" ? value : undefined}>${child}<//>`;
}

/** Offsets count code points and a string's indices do not, so the text is cut as an array. */
function markedText(text, marks) {
  const points = Array.from(text);
  const edges = new Set([0, points.length, ...marks.flatMap(({ start, end }) => [start, end])]);
  const cuts = [...edges].filter((cut) => cut >= 0 && cut <= points.length).sort((a, b) => a - b);
  const waiting = [...marks].sort((a, b) => b.start - a.start);
  let open = [];
  return cuts.slice(0, -1).map((start, index) => {
    while (waiting.at(-1)?.start <= start) open.push(waiting.pop());
    open = open.filter((mark) => mark.end > start);
    return open.reduce((child, mark) => marked(mark, child), points.slice(start, cuts[index + 1]).join(""));
  });
}

export function Prose({ reply }) {
  return useMemo(() => html`<div class="prose">${markedText(reply.text, reply.marks ?? [])}</div>`, [reply]);
}

/**
 * The reply of a job's result. `children` stand for its text, and `actions` come before its own buttons. `text` is
 * what Copy takes, or a function that resolves to it. A result that is copied or saved is kept.
 */
export function Reply({
  job,
  text = job.result.reply.text,
  note = job.result.reply.note,
  files = job.result.reply.files,
  onPress,
  actions,
  children,
}) {
  const { reply } = job.result;
  const requests = onPress ? (reply.buttons ?? []).flat().filter(({ kind }) => kind === "request") : [];
  const disabled = !text || job.isRunning("revise");
  const take = (what) => () => {
    job.note();
    return typeof what === "function" ? what() : what;
  };
  return html`
    ${children ?? html`<${Prose} reply=${reply} />`}
    <${Hint} text=${note} />
    <${Pictures} files=${files} />
    <div class="actions">
      ${actions}
      ${requests.map(
        (action) => html`
        <button class=${action.selected ? "selected" : ""} onClick=${() => onPress(action)}>${action.label}</button>`,
      )}
      ${files.map((file) => html`<${Save} get=${take(file)} what=${file.name} disabled=${job.isRunning("revise")} />`)}
      <${Copy} get=${take(text)} disabled=${disabled} />
      <${Send} get=${take(text)} disabled=${disabled} />
    </div>`;
}

/** A reply that tells of something done, and so has nothing to copy. */
export function Report({ job }) {
  const { text, note, files } = job.result.reply;
  return html`
    <p class="report"><${Message} text=${text} /></p>
    <${Hint} text=${note} />
    <${Files} files=${files} />`;
}

export function Files({ files }) {
  return (
    files.length > 0 &&
    html`
    <${Pictures} files=${files} />
    <div class="actions">${files.map((file) => html`<${Save} get=${() => file} what=${file.name} />`)}</div>`
  );
}

const Pictures = ({ files }) =>
  files.filter(({ type }) => type === "image/png").map((file) => html`<${Picture} key=${file.name} file=${file} />`);

function Picture({ file }) {
  const url = useMemo(() => URL.createObjectURL(file), [file]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return html`<img class="picture" src=${url} alt=${file.name} />`;
}
