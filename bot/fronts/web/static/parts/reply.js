// Draws any command's reply: its formatted text, files, note and buttons.

import { miniApp } from "../core/telegram.js";
import { html, useEffect, useMemo } from "../core/view.js";
import { Hint, Message } from "./message.js";
import { Copy, Send, SendFile } from "./share.js";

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
  const waiting = marks.toSorted((a, b) => b.start - a.start);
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

/** `children` stand for the reply's text, and `actions` come before its own buttons. */
export function Reply({ reply, onPress, actions, children }) {
  const requests = onPress ? (reply.buttons ?? []).flat().filter(({ kind }) => kind === "request") : [];
  return html`
    ${children ?? html`<${Prose} reply=${reply} />`}
    <${Hint} text=${reply.note} />
    <${Files} files=${reply.files} />
    <div class="actions">
      ${actions}
      ${requests.map((action) => html`
        <button class=${action.selected ? "selected" : ""} onClick=${() => onPress(action)}>${action.label}</button>`)}
      <${Copy} text=${reply.text} />
      <${Send} text=${reply.text} />
    </div>`;
}

/** A reply that tells of something done, and so has nothing to copy. */
export function Report({ job: { result: { reply } } }) {
  return html`
    <p class="report"><${Message} text=${reply.text} /></p>
    <${Hint} text=${reply.note} />
    <${Files} files=${reply.files} />`;
}

export const Files = ({ files = [] }) => files.map((file) => html`<${Attachment} key=${file.name} file=${file} />`);

/** A phone's WebView cannot save a page's file, so there the bot sends it. */
function Attachment({ file }) {
  const url = useMemo(() => URL.createObjectURL(file), [file]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return html`
    <figure>
      ${file.type === "image/png" && html`<img src=${url} alt=${file.name} />`}
      <figcaption class="actions">
        ${miniApp ? html`<${SendFile} file=${file} />` : html`<a class="button" href=${url} download=${file.name}>Save ${file.name}</a>`}
      </figcaption>
    </figure>`;
}
