// A question before anything is destroyed. The browser's own `confirm` is missing from some WebViews.

import { html, useLayoutEffect, useRef, useState } from "../core/view.js";
import { Message } from "./message.js";

/** Returns `confirm(question, yes)`, which resolves to the answer, and the dialog to draw. */
export function useConfirm() {
  const [asked, setAsked] = useState(null);
  const confirm = (question, yes = "Go ahead") => new Promise((resolve) => setAsked({ question, yes, resolve }));
  const answer = (agreed) => {
    setAsked(null);
    asked.resolve(agreed);
  };
  return [confirm, asked && html`<${Dialog} ...${asked} answer=${answer} />`];
}

function Dialog({ question, yes, answer }) {
  const dialog = useRef(null);
  useLayoutEffect(() => dialog.current.showModal(), []);
  return html`
    <dialog ref=${dialog} aria-labelledby="question" onClose=${() => answer(dialog.current.returnValue === "yes")}>
      <p id="question"><${Message} text=${question.replace(/(^|\s)\/(?=[a-z])/g, "$1")} /></p>
      <div class="actions">
        <button onClick=${() => dialog.current.close()}>Cancel</button>
        <button class="primary" onClick=${() => dialog.current.close("yes")}>${yes}</button>
      </div>
    </dialog>`;
}
