// History: this key's past requests, newest first.

import { readHistory } from "../api.js";
import { button, fill, h, hint, problem } from "../dom.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function drawEntry({ at, command, text, options, reply }) {
  const settings = Object.entries(options).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const summary = h(
    "summary",
    {},
    h("b", {}, command),
    h("span", {}, (text || reply).slice(0, 200)),
    h("time", { dateTime: at }, WHEN.format(new Date(at))),
  );
  return h(
    "details",
    { className: "entry" },
    summary,
    text && h("div", { className: "prose quote" }, text),
    h("div", { className: "prose" }, reply),
    settings.length > 0 && h("p", { className: "hint" }, settings.join("  ")),
  );
}

export function historyPanel() {
  const element = h("div", { className: "card" });

  /** `earlier` holds the entries already drawn. */
  async function load(earlier = []) {
    try {
      const { entries, more } = await readHistory(earlier.length);
      const drawn = [...earlier, ...entries.map(drawEntry)];
      const empty = hint("Nothing yet. Suggestions made as you type are not kept.");
      const older = more && h("div", { className: "actions" }, button("Show older", () => load(drawn)));
      fill(element, drawn.length ? h("div", {}, drawn) : empty, older);
      if (earlier.length) drawn[earlier.length]?.firstChild.focus();
    } catch (error) {
      fill(element, problem(error.message));
    }
  }

  return { element, shown: () => load() };
}
