// History: the user's past requests, newest first, to search, copy or use again.

import { html, useDesk, useEffect, useRef, useState } from "../core/view.js";
import { useFillForm } from "../parts/form.js";
import { Hint, Problem } from "../parts/message.js";
import { Copy, Send } from "../parts/share.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const PAUSE_MS = 200;
/** History keeps a file's name in place of its text. */
const OF_A_FILE = /^\(.+\.\w+\)/;

export function HistoryPanel({ shown }) {
  const { api } = useDesk();
  const [search, setSearch] = useState("");
  const [{ entries, more, problem }, setFound] = useState({});
  const loading = useRef();

  async function load(earlier = []) {
    loading.current?.abort();
    const { signal } = (loading.current = new AbortController());
    try {
      const page = await api.readHistory({ skip: earlier.length, search }, signal);
      setFound({ entries: [...earlier, ...page.entries], more: page.more });
    } catch ({ message }) {
      if (!signal.aborted) setFound((old) => ({ ...old, problem: message }));
    }
  }

  useEffect(() => {
    const timer = shown && setTimeout(load, search ? PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [shown, search]);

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
  const { spec, placeOf } = useDesk();
  const fillForm = useFillForm();
  const [isOpen, setOpen] = useState(false);
  const settings = Object.entries(options).map(([name, value]) => `${name}=${JSON.stringify(value).slice(0, 40)}`);
  return html`
    <details class="entry" onToggle=${({ target }) => setOpen(target.open)}>
      <summary><b>${command}</b><span>${(text || reply).slice(0, 200)}</span><time datetime=${at}>${WHEN.format(new Date(at))}</time></summary>
      ${isOpen && html`
        <div class="stack">
          ${text && html`<div class="prose quote">${text}</div>`}
          <div class="prose">${reply}</div>
          ${settings.length > 0 && html`<p class="hint">${settings.join(" · ")}</p>`}
          <div class="actions">
            ${spec(command) && placeOf(command) && !OF_A_FILE.test(text) && html`<button onClick=${() => fillForm(command, text, options)}>Use again</button>`}
            <${Copy} text=${reply} />
            <${Send} text=${reply} />
          </div>
        </div>`}
    </details>`;
}
