// A tab list, with the keys that the ARIA pattern asks for. The open tab is kept in the address.

import { h } from "./dom.js";

/** Each panel has a `name`, a `label`, an `element`, and perhaps `shown`, called whenever it opens. */
export function tabs(panels) {
  const buttons = panels.map(({ name, label }, index) => {
    const properties = { role: "tab", id: `tab-${name}`, "aria-controls": `panel-${name}` };
    return h("button", { ...properties, type: "button", onclick: () => open(index) }, label);
  });
  const sections = panels.map(({ name, element }) => {
    return h("section", { role: "tabpanel", id: `panel-${name}`, "aria-labelledby": `tab-${name}` }, element);
  });

  function open(chosen) {
    buttons.forEach((tab, index) => {
      tab.setAttribute("aria-selected", index === chosen);
      tab.tabIndex = index === chosen ? 0 : -1;
      sections[index].hidden = index !== chosen;
    });
    history.replaceState(null, "", `#${panels[chosen].name}`);
    panels[chosen].shown?.();
  }

  function onkeydown(event) {
    const at = buttons.indexOf(event.target);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    const tab = buttons.at(next % buttons.length);
    tab.focus();
    tab.click();
  }

  open(Math.max(panels.findIndex(({ name }) => location.hash === `#${name}`), 0));
  return [h("div", { role: "tablist", "aria-label": "Tools", onkeydown }, buttons), sections];
}
