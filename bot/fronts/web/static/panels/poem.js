// Poem: a topic and a form, and the verse set under its title.

import { h } from "../dom.js";
import { commandForm } from "../form.js";

function draw({ title, lines }) {
  const verse = lines.map((line) => h("p", {}, line || h("br")));
  return { body: h("article", { className: "prose poem" }, h("h2", {}, title), verse) };
}

export function poemPanel(spec) {
  const placeholder = "A topic, such as the first snow";
  return { element: commandForm(spec, { action: "Write a poem", placeholder, shown: ["form", "lines"], draw }) };
}
