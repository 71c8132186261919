// A form for any command, made from its declaration.

import { button, capitalised, h } from "./dom.js";
import { fields } from "./fields.js";
import { encodeFile } from "./files.js";
import { job } from "./job.js";

function textBox(spec, placeholder) {
  const box = h("textarea", {
    className: "prose",
    rows: spec.long_text ? 7 : 2,
    placeholder: placeholder ?? (spec.text === "required" ? spec.prompt : "Text (optional)"),
    "aria-label": `Text for ${spec.name}`,
  });
  box.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.requestSubmit();
  };
  return box;
}

function exampleButton(spec, box) {
  const example = Object.keys(spec.examples).find((typed) => typed && !typed.includes("="));
  const tryIt = () => {
    box.value = example;
    box.form.requestSubmit();
  };
  return box && example && !spec.destructive && button("Try an example", tryIt, "quiet example");
}

/** `shown` names the options that stay in view; the others fold away. `draw` is as for `job`. */
export function commandForm(spec, { action = capitalised(spec.name), placeholder, shown, draw } = {}) {
  const box = spec.text !== "none" && textBox(spec, placeholder);
  const upload = spec.files.length > 0 && h("input", { type: "file", accept: spec.files.join(",") });
  const options = fields(spec);
  const inView = options.filter(({ name, required }) => required || !shown || shown.includes(name));
  const folded = options.filter((option) => !inView.includes(option));
  const result = job(spec.name, draw);

  async function body() {
    const file = upload && upload.files[0];
    return {
      ...Object.fromEntries(options.map(({ name, read }) => [name, read()])),
      text: box ? box.value : undefined,
      file: file ? await encodeFile(file) : undefined,
    };
  }

  const elements = (list) => list.map(({ element }) => element);
  const more = h("details", {}, h("summary", {}, "More options"), h("div", { className: "options" }, elements(folded)));
  const form = h(
    "form",
    { className: "card" },
    box,
    h(
      "div",
      { className: "controls" },
      elements(inView),
      upload && h("label", { className: "field wide" }, "File", upload),
      h("div", { className: "actions" }, exampleButton(spec, box), h("button", { className: "primary" }, action)),
    ),
    folded.length > 0 && more,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!spec.destructive || confirm(`${spec.summary} Go ahead?`)) result.start(spec.name, body());
  };
  form.addEventListener("invalid", ({ target }) => (more.open ||= more.contains(target)), true);
  return h("div", { className: "stack" }, form, result.element);
}
