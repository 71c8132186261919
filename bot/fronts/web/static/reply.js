// Draws any command's reply: its formatted text, files, note and buttons.

import { button, copyButton, h, hint } from "./dom.js";
import { drawFile } from "./files.js";

const TAGS = { bold: "b", italic: "i", underline: "u", strikethrough: "s", code: "code", changed: "mark" };

function marked({ kind, value }, child) {
  if (kind === "link" && /^https?:\/\//i.test(value)) {
    return h("a", { href: value, target: "_blank", rel: "noreferrer" }, child);
  }
  return h(TAGS[kind] ?? "span", { className: kind, title: kind === "changed" ? value : undefined }, child);
}

/** Offsets count code points and a string's indices do not, so the text is cut as an array. */
export function markedText(text, marks = []) {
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

/** `body` stands for the reply's text, and `text` gives what Copy takes. */
export function drawReply(reply, { press, body, text = () => reply.text }) {
  const requests = (reply.buttons ?? []).flat().filter(({ kind }) => kind === "request");
  const choices = requests.map((action) => {
    return button(action.label, () => press(action), action.selected ? "selected" : "");
  });
  return [
    body ?? h("div", { className: "prose" }, markedText(reply.text, reply.marks)),
    reply.files && h("div", { className: "files" }, reply.files.map(drawFile)),
    reply.note && hint(reply.note),
    h("div", { className: "actions" }, choices, copyButton(text)),
  ];
}
