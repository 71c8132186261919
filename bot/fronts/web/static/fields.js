// A form control for each option in a command's JSON Schema.

import { capitalised, h, withCode } from "./dom.js";

/** The option's own schema, through the `anyOf` that makes it optional and any `$ref`. */
function resolved(schema, definitions = {}) {
  const form = (schema.anyOf ?? [schema]).find(({ type }) => type !== "null") ?? {};
  return { ...(form.$ref ? definitions[form.$ref.split("/").pop()] : form), ...schema };
}

function choice(schema, values, labels = values.map(String)) {
  const options = labels.map((label, index) => h("option", { selected: values[index] === schema.default }, label));
  const automatic = !schema.required && !values.includes(schema.default);
  const control = h("select", {}, automatic && h("option", {}, "automatic"), options);
  return [control, () => values[control.selectedIndex - automatic]];
}

function number(schema) {
  const bounded = schema.minimum !== undefined && schema.maximum !== undefined;
  const control = h("input", {
    type: "number",
    step: schema.type === "integer" ? 1 : "any",
    min: schema.minimum ?? schema.exclusiveMinimum,
    max: schema.maximum ?? schema.exclusiveMaximum,
    placeholder: schema.default ?? (bounded ? `${schema.minimum} to ${schema.maximum}` : "automatic"),
  });
  return [control, () => (control.value ? control.valueAsNumber : undefined)];
}

function typed(schema, placeholder, parse) {
  const control = h("input", { type: "text", placeholder, autocapitalize: "off" });
  return [control, () => (control.value.trim() ? parse(control.value) : undefined)];
}

function control(schema) {
  if (schema.enum) return choice(schema, schema.enum);
  switch (schema.type) {
    case "boolean":
      return choice(schema, [true, false], ["yes", "no"]);
    case "integer":
    case "number":
      return number(schema);
    case "array":
      return typed(schema, "one, two, three", (list) => list.split(",").map((item) => item.trim()).filter(Boolean));
    case "object":
      return typed(schema, "JSON", JSON.parse);
    default:
      return typed(schema, schema.default ?? "", String);
  }
}

/** Each option's `name`, its `element`, and `read`, which gives undefined while it is left as it was. */
export function fields({ name: command, request_schema: { properties, required = [], $defs } }) {
  const names = Object.keys(properties).filter((name) => name !== "text" && name !== "file");
  return names.map((name) => {
    const schema = { ...resolved(properties[name], $defs), required: required.includes(name) };
    const [input, value] = control(schema);
    Object.assign(input, { name, required: schema.required });
    const examples = schema.type === "string" && !schema.enum && schema.examples;
    const list = examples && h("datalist", { id: `${command}-${name}` }, examples.map((value) => h("option", { value })));
    if (list) input.setAttribute("list", list.id);
    const help = schema.description && h("small", {}, withCode(schema.description));
    const element = h("label", { className: "field", title: schema.description }, capitalised(name), input, list, help);
    return { name, element, read: () => (value() === schema.default ? undefined : value()) };
  });
}
