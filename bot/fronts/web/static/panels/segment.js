// Segment: the text with its spaces back, and any other reading that came close.

import { h } from "../dom.js";
import { commandForm } from "../form.js";

function draw({ text, alternatives }) {
  const others = alternatives.map((other) => h("p", { className: "hint" }, `Or: ${other}`));
  return { body: [h("div", { className: "prose" }, text), others] };
}

export function segmentPanel(spec) {
  const placeholder = "Pastetextthathaslostitsspaces";
  return { element: commandForm(spec, { action: "Add spaces", placeholder, shown: ["sentences"], draw }) };
}
