// The ways out for a finished text or file: the clipboard, and in Telegram a chat.

import { miniApp, offerToChat } from "../core/telegram.js";
import { html, useDesk, useEffect, useState } from "../core/view.js";

const SENT = "Sent to your chat with the bot";
const SHOWN_MS = 2500;

/** A button that says for a moment what `act` resolved to, or why it failed. */
function Deed({ act, disabled, className, children }) {
  const [outcome, setOutcome] = useState(null);
  useEffect(() => {
    const timer = outcome?.done && setTimeout(() => setOutcome(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function press() {
    if (outcome?.running) return;
    setOutcome({ running: true });
    setOutcome(await act().then((done) => ({ done }), ({ message }) => ({ problem: message })));
  }

  return html`
    ${outcome?.problem && html`<p class="problem" role="alert">${outcome.problem}</p>`}
    <button type="button" class=${className} disabled=${disabled} aria-busy=${Boolean(outcome?.running)} aria-live="polite" onClick=${press}>
      ${outcome?.done ?? children}
    </button>`;
}

/** The Clipboard API is missing on plain HTTP, and denied to some frames. The older command works there. */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const focused = document.activeElement;
    const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "unseen" });
    document.body.append(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    focused?.focus({ preventScroll: true });
    if (!copied) throw new Error("The browser did not allow copying. Select the text instead.");
  }
  return "Copied";
}

export function Copy({ text, label = "Copy" }) {
  return html`<${Deed} act=${() => copy(text)} disabled=${!text}>${label}<//>`;
}

/** A text too long for Telegram's chat picker goes to the user's own chat, to be forwarded from there. */
export function Send({ text }) {
  const { api } = useDesk();
  const send = async () => (offerToChat(text) ? undefined : api.sendToSelf({ text }).then(() => SENT));
  return miniApp && html`<${Deed} act=${send} disabled=${!text.trim()} className="primary">Send to a chat<//>`;
}

export function SendFile({ file }) {
  const { api } = useDesk();
  return html`<${Deed} act=${() => api.sendToSelf({ file }).then(() => SENT)}>Send me ${file.name}<//>`;
}
