// A form for any command, made from its declaration. All that is typed or chosen in it is kept.

import { html, useDesk, useKept, useRef, useState } from "../core/view.js";
import { Field, optionsOf, typedFrom, valueOf } from "./fields.js";
import { resultsKey } from "./job.js";
import { capitalised, Problem } from "./message.js";
import { goTo } from "./tabs.js";

const EMPTY = { text: "", options: {} };
const MEGABYTE = 2 ** 20;

const formKey = (command) => `form:${command}`;
/** Apart from the rest, or it would be written again at each keystroke. */
const fileKey = (command) => `file:${command}`;

/** A command's `text`, `options` as typed, and `file`; and the functions that change them. */
export function useForm(command) {
  const [form, change] = useKept(formKey(command), EMPTY);
  const [file, changeFile] = useKept(fileKey(command), null);
  return {
    ...form,
    file,
    setFile: (chosen) => changeFile(() => chosen),
    setText: (text) => change((old) => ({ ...old, text })),
    setOptions: (typed) => change((old) => ({ ...old, options: { ...old.options, ...typed } })),
  };
}

/** Returns a function that opens a command's form with a text in it. It asks before replacing one never sent. */
export function useFillForm() {
  const { store, confirm, placeOf } = useDesk();
  return async (command, text, options) => {
    const old = store.get(formKey(command)) ?? EMPTY;
    const wasSent = store.get(resultsKey(command))?.results.some(({ body }) => body.text === old.text);
    const isLost = old.text.trim() && old.text !== text && !wasSent;
    if (isLost && !(await confirm(`This replaces the text that you left there: “${old.text.slice(0, 80)}”`, "Replace it"))) return;
    const given = Object.entries(options ?? {}).filter(([name, value]) => value !== null && name !== "seed");
    const typed = Object.fromEntries(given.map(([name, value]) => [name, typedFrom(value)]));
    store.set(formKey(command), { text, options: options ? typed : old.options });
    store.set(fileKey(command), null);
    goTo(placeOf(command));
  };
}

/**
 * `children` come under the text box. The options named in `omitted` are neither drawn nor sent, and those in
 * `drawn` are drawn by the children. With `folded`, the rest wait behind "More options", whose label names those
 * that are set, but for any that the children have `echoed`.
 */
export function CommandForm({ spec, job, action = "Run", placeholder, omitted = [], drawn = [], echoed = [], folded, children }) {
  const form = useForm(spec.name);
  const details = useRef();
  const options = optionsOf(spec).filter(({ name }) => !omitted.includes(name));
  const fields = options.filter(({ name }) => !drawn.includes(name));
  const endings = spec.files.length ? spec.files : spec.long_text ? [".txt", ".md"] : [];
  const file = endings.length ? form.file : null;
  const takesText = spec.text !== "none" && !(file && spec.long_text);
  const example = spec.category === "writing" && Object.keys(spec.examples).find((typed) => typed && !typed.includes("="));
  const isSet = (option) => ![undefined, option.default].includes(valueOf(option, form.options[option.name]));
  const changed = fields.filter((option) => isSet(option) && !echoed.includes(option.name));

  function send(text) {
    const values = Object.fromEntries(options.map((option) => [option.name, valueOf(option, form.options[option.name])]));
    if (values.confirm) form.setOptions({ confirm: "" }); // A yes is for one request.
    job.start(spec.name, { ...values, text: takesText ? text : undefined, file: file ?? undefined });
  }

  function submit(event) {
    event.preventDefault();
    send(form.text);
  }

  function tryExample() {
    form.setText(example);
    send(example);
  }

  const grid = html`
    <div class="options">
      ${fields.map((option) => html`
        <${Field} key=${option.name} option=${option} typed=${form.options[option.name]}
          onTyped=${(typed) => form.setOptions({ [option.name]: typed })} />`)}
    </div>`;
  return html`
    <form class="card" onSubmit=${submit} onInvalidCapture=${() => details.current?.toggleAttribute("open", true)}>
      ${takesText && html`
        <textarea class="prose" rows=${spec.long_text ? 5 : 2} value=${form.text} aria-label="Text for ${spec.name}"
          placeholder=${placeholder ?? (spec.text === "required" ? spec.prompt : "Text (optional)")}
          onInput=${({ target }) => form.setText(target.value)}
          onKeyDown=${(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.form.requestSubmit()} />`}
      ${file && html`
        <p class="file"><span>${file.name}</span><button type="button" class="quiet" onClick=${() => form.setFile(null)}>Remove</button></p>`}
      ${children}
      ${!folded && fields.length > 0 && grid}
      <div class="actions">
        ${endings.length > 0 && html`<${FilePicker} endings=${endings} onFile=${form.setFile} />`}
        ${example && takesText && !form.text && html`<button type="button" class="quiet" onClick=${tryExample}>Example</button>`}
        <button class="primary">${action}</button>
      </div>
      ${folded && fields.length > 0 && html`
        <details ref=${details}>
          <summary>More options${changed.length > 0 && `: ${changed.map(({ name }) => capitalised(name)).join(", ")}`}</summary>
          ${grid}
        </details>`}
    </form>`;
}

/** The file is copied, so that a later undo still has it when the one on disk has changed or gone. */
function FilePicker({ endings, onFile }) {
  const { maxFileBytes } = useDesk();
  const [problem, setProblem] = useState("");

  async function choose({ target }) {
    const [file] = target.files;
    if (!file) return;
    if (file.size > maxFileBytes) {
      const [size, limit] = [Math.ceil((10 * file.size) / MEGABYTE) / 10, Math.floor((10 * maxFileBytes) / MEGABYTE) / 10];
      setProblem(`${file.name} is ${size} MB, and this server takes files up to ${limit} MB.`);
    } else {
      const bytes = await file.arrayBuffer().catch(() => null);
      setProblem(bytes ? "" : `${file.name} cannot be read. Choose it again.`);
      if (bytes) onFile(new File([bytes], file.name));
    }
    target.value = "";
  }

  return html`
    <${Problem} text=${problem} />
    <label class="button picker">Choose a file<input type="file" accept=${endings.join(",")} onChange=${choose} /></label>`;
}
