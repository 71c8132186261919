// The ways out for a finished text or file: the clipboard, the disk, and in Telegram a chat.
// Each is given `get`, which returns it or resolves to it, and may come to nothing.

import { miniApp, offerToChat } from "../core/telegram.js";
import { html, useDesk, useEffect, useProblem, useState } from "../core/view.js";
import { Problem } from "./message.js";

const SHOWN_MS = 2500;
const SLOW_MS = 3000;
const SAVING_MS = 60_000;

/** A button that says for a moment what `act` resolved to, or why it failed, or that it is `slow`. */
function Deed({ get, act, slow = "", disabled, className = "", children }) {
  const [{ isRunning, remark }, setState] = useState({ isRunning: false, remark: "" });
  const [problem, setProblem] = useProblem();
  useEffect(() => {
    const timer = remark && !isRunning && setTimeout(() => setState({ isRunning, remark: "" }), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [isRunning, remark]);

  async function press() {
    if (isRunning) return;
    setProblem(null);
    setState({ isRunning: true, remark: "" });
    const given = get();
    const thing = given instanceof Promise ? await given : given; // Safari copies only during the press itself.
    const timer = setTimeout(() => setState({ isRunning: true, remark: slow }), SLOW_MS);
    const done = thing && (await act(thing).catch(setProblem));
    clearTimeout(timer);
    setState({ isRunning: false, remark: done || "" });
  }

  return html`
    <${Problem} text=${problem} />
    <button type="button" class=${className} disabled=${disabled} aria-disabled=${isRunning} aria-live="polite" onClick=${press}>
      ${remark || children}
    </button>`;
}

/** The Clipboard API is missing on plain HTTP, and denied to some frames. The older command works there. */
async function copy(/** @type {string} */ text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "unseen" });
    document.body.append(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    focused?.focus({ preventScroll: true });
    if (!copied) throw new Error("The browser did not allow copying. Try again, or select the text.");
  }
  return "Copied";
}

async function download(/** @type {File} */ file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

export const Copy = (props) => html`<${Deed} ...${props} act=${copy}>Copy<//>`;

const SLOW = "Telegram is slow. Still trying…";
const sendToSelf = (api, message) => api.sendToSelf(message).then(() => "Sent to your chat with the bot");

/** A text that Telegram's chat picker would not take goes to the user's own chat, to be forwarded from there. */
export function Send(props) {
  const { api } = useDesk();
  const send = async (text) => !offerToChat(text) && sendToSelf(api, { text });
  return miniApp && html`<${Deed} ...${props} act=${send} slow=${SLOW} className="primary">Send to a chat<//>`;
}

/** A phone's WebView cannot save a page's file, so there the bot sends it. */
export function Save({ what, ...props }) {
  const { api } = useDesk();
  if (miniApp) return html`<${Deed} ...${props} act=${(file) => sendToSelf(api, { file })} slow=${SLOW}>Send me ${what}<//>`;
  return html`<${Deed} ...${props} act=${download}>Save ${what}<//>`;
}
