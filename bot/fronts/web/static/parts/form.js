// A form for any command, made from its declaration. All that is typed or chosen in it is kept.

import { html, useDesk, useKept, useRef, useState } from "../core/view.js";
import { Field, labelOf, optionsOf, sentAs, typedFrom } from "./fields.js";
import { resultsKey } from "./job.js";
import { Problem } from "./message.js";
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
  return async (asked, text, chosen = undefined) => {
    const [command, options] = asked === "translate" ? ["spin", { ...chosen, mode: asked }] : [asked, chosen];
    const old = store.get(formKey(command)) ?? EMPTY;
    const wasSent = store.get(resultsKey(command))?.results.some(({ body }) => body.text === old.text);
    const isLost = old.text.trim() && old.text !== text && !wasSent;
    if (isLost && !(await confirm(`This replaces the text that you left there: “${old.text.slice(0, 80)}”`, "Replace it")))
      return;
    const given = Object.entries(options ?? {}).filter(([name, value]) => value !== null && name !== "seed");
    const typed = Object.fromEntries(given.map(([name, value]) => [name, typedFrom(value)]));
    store.set(formKey(command), { text, options: options ? typed : old.options });
    store.set(fileKey(command), null);
    goTo(placeOf(command));
  };
}

/**
 * The form is kept under `name`, and `children` come under its text box. `plain` gives options plainer words, as
 * `Field` takes them. Those in `omitted` are neither drawn nor sent, those in `drawn` are the panel's to draw, and
 * `fixed` ones are always sent. With `folded`, all but the main ones wait behind "More options", whose label names
 * those that are set, but for any that the panel has `echoed`.
 */
export function CommandForm({
  spec,
  name = spec.name,
  job,
  label = `Text for ${spec.name}`,
  action = "Run",
  placeholder,
  folded,
  children,
  ...lists
}) {
  const { plain = {}, omitted = [], drawn = [], echoed = [], fixed = {} } = lists;
  const form = useForm(name);
  const details = useRef(null);
  const options = optionsOf(spec)
    .filter((option) => !omitted.includes(option.name))
    .map((option) => (option.name in plain ? { ...option, description: "", ...plain[option.name] } : option));
  const rank = (option) => Object.keys(plain).indexOf(option.name) + 1 || Number.MAX_SAFE_INTEGER;
  const fields = options.filter((option) => !drawn.includes(option.name)).sort((one, other) => rank(one) - rank(other));
  const isMain = (option) => !folded || option.isMain;
  const rare = fields.filter((option) => !isMain(option));
  const endings = spec.files.length ? spec.files : spec.long_text ? [".txt", ".md"] : [];
  const file = endings.length ? form.file : null;
  const takesText = spec.text !== "none" && !(file && spec.long_text);
  const example = spec.category === "writing" && Object.keys(spec.examples).find((typed) => typed && !typed.includes("="));
  const isSet = (option) => ![undefined, option.default].includes(sentAs(option, form.options[option.name]));
  const changed = rare.filter((option) => isSet(option) && !echoed.includes(option.name));

  function send(text) {
    const values = Object.fromEntries(options.map((option) => [option.name, sentAs(option, form.options[option.name])]));
    if (values.confirm) form.setOptions({ confirm: "" }); // A yes is for one request.
    job.start(spec.name, { ...values, ...fixed, text: takesText ? text : undefined, file: file ?? undefined });
  }

  function submit(event) {
    event.preventDefault();
    send(form.text);
  }

  function tryExample() {
    form.setText(example);
    send(example);
  }

  const grid = (shown) =>
    shown.length > 0 &&
    html`
    <div class="options">
      ${shown.map(
        (option) => html`
        <${Field} key=${option.name} option=${option} typed=${form.options[option.name]}
          onTyped=${(typed) => form.setOptions({ [option.name]: typed })} />`,
      )}
    </div>`;
  return html`
    <form class="card" onSubmit=${submit} onInvalidCapture=${() => details.current?.toggleAttribute("open", true)}>
      ${
        takesText &&
        html`
        <textarea class="prose" rows=${spec.long_text ? 5 : 2} value=${form.text} aria-label=${label}
          placeholder=${placeholder ?? (spec.text === "required" ? spec.prompt : "Text (optional)")}
          onInput=${({ target }) => form.setText(target.value)}
          onKeyDown=${(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.form.requestSubmit()} />`
      }
      ${
        file &&
        html`
        <p class="file"><span>${file.name}</span><button type="button" class="quiet" onClick=${() => form.setFile(null)}>Remove</button></p>`
      }
      ${children}
      ${grid(fields.filter(isMain))}
      <div class="actions">
        ${endings.length > 0 && html`<${FilePicker} endings=${endings} onFile=${form.setFile} />`}
        ${example && takesText && !form.text && html`<button type="button" class="quiet" onClick=${tryExample}>Example</button>`}
        <button class="primary">${action}</button>
      </div>
      ${
        rare.length > 0 &&
        html`
        <details ref=${details}>
          <summary>More options${changed.length > 0 && `: ${changed.map(labelOf).join(", ")}`}</summary>
          ${grid(rare)}
        </details>`
      }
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
