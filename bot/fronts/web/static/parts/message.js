// The server's messages and descriptions, which are worded for a chat or a terminal.

import { html, useDesk } from "../core/view.js";

/** What is between backticks is set as code, and a `/command` becomes a link to its place on the page. */
export function Message({ text }) {
  const desk = useDesk();
  return text.split(/(`[^`]+`|\B\/[a-z]\w*)/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("`")) return html`<code>${part.slice(1, -1).replace(/^\//, "")}</code>`;
    const name = part.slice(1);
    return desk?.spec(name) && desk.placeOf(name) ? html`<a href="#${desk.placeOf(name)}">${name}</a>` : part;
  });
}

/** With `isPlain`, the text is not the server's, and is shown as it stands. */
export const Hint = ({ text, isPlain }) =>
  text && html`<p class="hint">${isPlain ? text : html`<${Message} text=${text} />`}</p>`;
export const Problem = ({ text }) => text && html`<p class="problem" role="alert"><${Message} text=${text} /></p>`;

export const capitalised = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
