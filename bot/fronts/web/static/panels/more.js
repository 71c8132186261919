// More: a generated form for every command that has no tab. It follows plugins as they come and go.

import { listCommands } from "../api.js";
import { fill, h } from "../dom.js";
import { commandForm } from "../form.js";

const REFRESH_MS = 3000;

export function morePanel(excluded) {
  const menu = h("select", { onchange: draw });
  const about = h("p", { className: "hint" });
  const place = h("div");
  const head = h("div", { className: "controls" }, h("label", { className: "field" }, "Command", menu), about);
  const element = h("div", { className: "stack" }, head, place);
  let specs = [];
  let drawn;

  /** A form keeps what was typed in it unless its own command has changed. */
  function draw() {
    const spec = specs.find(({ name }) => name === menu.value);
    if (JSON.stringify(spec) === drawn) return;
    drawn = JSON.stringify(spec);
    about.textContent = spec.summary;
    fill(place, commandForm(spec, { action: "Run" }));
  }

  async function refresh() {
    const found = (await listCommands().catch(() => specs)).filter(({ name }) => !excluded.includes(name));
    if (JSON.stringify(found) === JSON.stringify(specs)) return;
    specs = found;
    const chosen = menu.value;
    fill(menu, specs.map(({ name }) => h("option", { selected: name === chosen }, name)));
    draw();
  }

  setInterval(() => element.checkVisibility() && !document.hidden && refresh(), REFRESH_MS);
  return { element, shown: refresh };
}
