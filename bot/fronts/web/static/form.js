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
  return box && example && spec.category === "writing" && button("Try an example", tryIt, "quiet example");
}

/** Browsers give no way to take a chosen file back, and it would stand in for all text typed later. */
function fileField(upload) {
  const remove = button("Remove", () => {
    upload.value = "";
    remove.hidden = true;
    upload.focus();
  }, "quiet remove");
  remove.hidden = true;
  upload.onchange = () => (remove.hidden = !upload.files.length);
  return [h("label", { className: "field wide" }, "File", upload), remove];
}

/** If `shown` names some options, the others fold away. `draw` is as for `job`. */
export function commandForm(spec, { action = capitalised(spec.name), placeholder, shown, draw } = {}) {
  const box = spec.text !== "none" && textBox(spec, placeholder);
  const upload = spec.files.length > 0 && h("input", { type: "file", accept: spec.files.join(",") });
  const options = fields(spec);
  const beside = options.filter(({ name }) => shown?.includes(name));
  const others = options.filter((option) => !beside.includes(option));
  const result = job(spec.name, draw);
  const reveal = () => result.element.scrollIntoView({ block: "nearest" });

  async function body() {
    const file = upload && upload.files[0];
    return {
      ...Object.fromEntries(options.map(({ name, read }) => [name, read()])),
      text: box ? box.value : undefined,
      file: file ? await encodeFile(file) : undefined,
    };
  }

  const elements = (list) => list.map(({ element }) => element);
  const grid = others.length > 0 && h("div", { className: "options" }, elements(others));
  const more = shown && grid && h("details", {}, h("summary", {}, "More options"), grid);
  const form = h(
    "form",
    { className: "card" },
    box,
    !shown && upload && h("div", { className: "controls" }, fileField(upload)),
    !shown && grid,
    h(
      "div",
      { className: "controls" },
      elements(beside),
      shown && upload && fileField(upload),
      h("div", { className: "actions" }, exampleButton(spec, box), h("button", { className: "primary" }, action)),
    ),
    more,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (spec.destructive && !confirm(`${spec.summary} Go ahead?`)) return;
    result.start(spec.name, body());
    reveal();
  };
  if (more) more.addEventListener("invalid", () => (more.open = true), true);
  result.element.addEventListener("answered", reveal);
  return h("div", { className: "stack" }, form, result.element);
}
