// A form control for each option in a command's JSON Schema. What is typed is kept as text until it is sent.

import { html, useId } from "../core/view.js";
import { capitalised, Message } from "./message.js";

/** Each option's schema, through the `anyOf` that makes it optional and any `$ref`, with its `name`. */
export function optionsOf({ request_schema: { properties, required = [], $defs } }) {
  const names = Object.keys(properties).filter((name) => name !== "text" && name !== "file");
  return names.map((name) => {
    const form = (properties[name].anyOf ?? [properties[name]]).find(({ type }) => type !== "null") ?? {};
    const own = form.$ref ? $defs[form.$ref.split("/").pop()] : form;
    return { ...own, ...properties[name], name, required: required.includes(name) };
  });
}

/** Whether a command, which may be gone, has an option. */
export const takes = (spec, option) => Boolean(spec) && option in spec.request_schema.properties;

const choicesOf = (option) => option.enum ?? (option.type === "boolean" ? [true, false] : null);
const isNumber = (schema) => ["integer", "number"].includes(schema?.type);

/** The JSON value of what was typed; undefined leaves the option out. */
export function sentAs(option, typed = "") {
  if (!typed.trim()) return undefined;
  if (choicesOf(option)) return choicesOf(option).find((choice) => String(choice) === typed);
  if (isNumber(option)) return Number(typed);
  if (option.type === "array") {
    const items = typed
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
    return isNumber(option.items) ? items.map(Number) : items;
  }
  try {
    return option.type === "object" ? JSON.parse(typed) : typed;
  } catch {
    return typed; // The server then names the option that is wrong.
  }
}

/** The reverse of `sentAs`. */
export function typedFrom(value) {
  return typeof value === "object" && !Array.isArray(value) ? JSON.stringify(value) : String(value);
}

export const labelOf = (option) => option.label ?? capitalised(option.name);

/** A panel may give an option a plain `label`, a `placeholder`, and `labels`: pairs of a value and its words. */
export function Field({ option, typed = "", onTyped }) {
  const id = useId();
  const help = html`<small id="${id}-help"><${Message} text=${option.description ?? ""} /></small>`;
  if (option.type === "boolean" && option.default === false) {
    return html`
      <div class="field">
        <label class="tick">
          <input type="checkbox" name=${option.name} checked=${typed === "true"} aria-describedby="${id}-help"
            onChange=${({ target }) => onTyped(target.checked ? "true" : "")} />${labelOf(option)}
        </label>
        ${help}
      </div>`;
  }
  const common = {
    id,
    name: option.name,
    required: option.required,
    "aria-describedby": `${id}-help`,
    onInput: ({ target }) => onTyped(target.value),
  };
  const Control = option.labels || choicesOf(option) ? Choice : isNumber(option) ? NumberBox : TextBox;
  return html`
    <div class="field">
      <label for=${id}>${labelOf(option)}</label>
      <${Control} option=${option} typed=${typed} common=${common} />
      ${help}
    </div>`;
}

function Choice({ option, typed, common }) {
  const hasDefault = choicesOf(option)?.includes(option.default);
  const unset = hasDefault ? [] : [["", option.required ? "" : "Automatic"]];
  const named = (choice) => [String(choice), typeof choice === "boolean" ? (choice ? "Yes" : "No") : String(choice)];
  const pairs = option.labels ?? [...unset, ...choicesOf(option).map(named)];
  const value = typed || (hasDefault ? String(option.default) : "");
  const all = pairs.some(([choice]) => choice === value) ? pairs : [...pairs, [value, value]];
  return html`<select ...${common} value=${value}>${all.map(([choice, text]) => html`<option value=${choice}>${text}</option>`)}</select>`;
}

function NumberBox({ option, typed, common }) {
  const bounded = option.minimum !== undefined && option.maximum !== undefined;
  return html`
    <input ...${common} type="number" value=${typed} step=${option.type === "integer" ? 1 : "any"}
      min=${option.minimum ?? option.exclusiveMinimum} max=${option.maximum ?? option.exclusiveMaximum}
      placeholder=${option.placeholder ?? option.default ?? (bounded ? `${option.minimum} to ${option.maximum}` : "automatic")} />`;
}

function TextBox({ option, typed, common }) {
  const placeholder = option.placeholder ?? { array: "one, two, three", object: "JSON" }[option.type] ?? option.default ?? "";
  const list = option.examples && `${common.id}-examples`;
  return html`
    <input ...${common} type="text" value=${typed} placeholder=${placeholder} autocapitalize="off" list=${list} />
    ${list && html`<datalist id=${list}>${option.examples.map((value) => html`<option value=${value} />`)}</datalist>`}`;
}

/** A row of buttons of which one is chosen. `choices` are pairs of a value and its label. */
export function Pills({ label, choices, chosen, onChoose }) {
  return html`
    <div class="pills" role="group" aria-label=${label}>
      ${choices.map(
        ([value, text]) => html`
        <button type="button" aria-pressed=${value === chosen} onClick=${() => onChoose(value)}>${text}</button>`,
      )}
    </div>`;
}
