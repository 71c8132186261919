// Tab lists, with the keys that the ARIA pattern asks for. The open tabs are kept in the address, as #more/styles.

import { html, useLayoutEffect, useRedraw, useRef } from "../core/view.js";

/** The parts of the address's fragment. */
export function useRoute() {
  const redraw = useRedraw();
  useLayoutEffect(() => {
    addEventListener("hashchange", redraw);
    return () => removeEventListener("hashchange", redraw);
  }, []);
  return location.hash.slice(1).split("/");
}

/** Back returns to where the user was. */
export function goTo(place) {
  if (location.hash !== `#${place}`) history.pushState(null, "", `#${place}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * Which of `names` is open under the place `within`, and all that have been. A panel that has been opened stays
 * mounted, so that its request runs on and its box keeps its undo history.
 */
export function useOpened(names, within = []) {
  const route = useRoute();
  const { current: opened } = useRef({ last: undefined, ever: new Set() });
  const asked = within.every((part, depth) => route[depth] === part) && route[within.length];
  const isAtStart = !route[0] && !within.length;
  opened.last = [asked, !isAtStart && opened.last, names[0]].find((name) => names.includes(name));
  return [opened.last, opened.ever.add(opened.last)];
}

/** Each tab has a `name`, a `label`, and a `Panel`, which is given the tab's `spec` and whether it is `shown`. */
export function Tabs({ label, tabs, within = [], shown = true }) {
  const [open, opened] = useOpened(
    tabs.map(({ name }) => name),
    within,
  );

  function onKeyDown(event) {
    const buttons = [...event.currentTarget.children];
    const at = buttons.indexOf(event.target);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    const tab = buttons.at(next % buttons.length);
    tab.focus();
    tab.click();
  }

  return html`
    <div role="tablist" aria-label=${label} onKeyDown=${onKeyDown}>
      ${tabs.map(
        ({ name, label }) => html`
        <button key=${name} role="tab" id="tab-${name}" aria-controls="panel-${name}" aria-selected=${name === open}
          tabindex=${name === open ? 0 : -1} onClick=${() => goTo([...within, name].join("/"))}>${label}</button>`,
      )}
    </div>
    ${tabs.map(
      ({ name, Panel, spec }) => html`
      <section key=${name} class="stack" role="tabpanel" id="panel-${name}" aria-labelledby="tab-${name}" hidden=${name !== open}>
        ${opened.has(name) && html`<${Panel} spec=${spec} shown=${shown && name === open} />`}
      </section>`,
    )}`;
}
