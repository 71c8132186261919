// History: the user's past requests, newest first, to search, copy or use again.

import { html, useDesk, useEffect, useProblem, useRef, useState } from "../core/view.js";
import { useFillForm } from "../parts/form.js";
import { capitalised, Hint, Problem } from "../parts/message.js";
import { Copy, Send } from "../parts/share.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const PAUSE_MS = 200;
const UNTOLD = ["seed", "draft", "alternatives"];
/** History keeps a file's name in place of its text. */
const OF_A_FILE = /^\(.+\.\w+\)/;

export function HistoryPanel({ shown }) {
  const { api } = useDesk();
  const [search, setSearch] = useState("");
  const [{ entries, more }, setFound] = useState({ entries: null, more: false });
  const [problem, setProblem] = useProblem();
  const loading = useRef(null);

  async function load(earlier = []) {
    loading.current?.abort();
    loading.current = new AbortController();
    const { signal } = loading.current;
    try {
      const page = await api.readHistory({ skip: earlier.length, search }, signal);
      setFound({ entries: [...earlier, ...page.entries], more: page.more });
      setProblem(null);
    } catch (error) {
      if (!signal.aborted) setProblem(error);
    }
  }

  useEffect(() => {
    const timer = shown && setTimeout(load, search ? PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [shown, search, Boolean(problem)]);

  const empty = search ? "Nothing in your history has those words." : "Nothing yet. Suggestions made as you type are not kept.";
  return html`
    <div class="card">
      <input type="search" placeholder="Search" aria-label="Search your history" maxlength="200" value=${search}
        onInput=${({ target }) => setSearch(target.value)} />
      <${Problem} text=${problem} />
      ${entries?.length > 0 && html`<div>${entries.map((entry) => html`<${Entry} key=${entry.at} ...${entry} />`)}</div>`}
      <${Hint} text=${entries?.length === 0 && empty} />
      ${more && html`<div class="actions"><button onClick=${() => load(entries)}>Show older</button></div>`}
    </div>`;
}

function Entry({ at, command, text, options, reply }) {
  const { spec, placeOf, labelOf } = useDesk();
  const fillForm = useFillForm();
  const [isOpen, setOpen] = useState(false);
  const settings = Object.entries(options)
    .filter(([name, value]) => value && typeof value !== "object" && !UNTOLD.includes(name))
    .map(([name, value]) => (value === true ? capitalised(name) : `${capitalised(name)}: ${String(value).slice(0, 80)}`));
  return html`
    <details class="entry" onToggle=${({ target }) => setOpen(target.open)}>
      <summary><b>${labelOf(command)}</b><span>${(text || reply).slice(0, 200)}</span><time datetime=${at}>${WHEN.format(new Date(at))}</time></summary>
      ${
        isOpen &&
        html`
        <div class="stack">
          ${text && html`<div class="prose quote">${text}</div>`}
          <div class="prose">${reply}</div>
          ${settings.length > 0 && html`<p class="hint">${settings.join(" · ")}</p>`}
          <div class="actions">
            ${spec(command) && placeOf(command) && !OF_A_FILE.test(text) && html`<button onClick=${() => fillForm(command, text, options)}>Use again</button>`}
            <${Copy} get=${() => reply} disabled=${!reply} />
            <${Send} get=${() => reply} disabled=${!reply} />
          </div>
        </div>`
      }
    </details>`;
}
