// Builds elements. Strings only ever become text nodes, so nothing that a user wrote can turn into markup.

/** An element with the given properties; names with a dash, and `role`, are set as attributes. */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, children);
}

/** Replace an element's children. Arrays are flattened, and empty values left out. */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

export function button(label, onclick, className = "") {
  return h("button", { type: "button", className, onclick }, label);
}

/** The clipboard exists only on https and localhost. Elsewhere there is no button. */
export function copyButton(text) {
  if (!navigator.clipboard) return null;
  const copy = button("Copy", async () => {
    copy.textContent = await navigator.clipboard.writeText(text()).then(() => "Copied", () => "Not allowed");
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  });
  return copy;
}

/** A message or a description, with what it has between backticks set as code. */
export function withCode(message) {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

export const hint = (message) => h("p", { className: "hint" }, withCode(message));
export const problem = (message) => h("p", { className: "problem", role: "alert" }, withCode(message));

export function capitalised(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
