// Your data: what is stored, learning on or off, a copy of it all, and erasure.

import { eraseWork } from "../core/session.js";
import { html, useDesk, useEffect } from "../core/view.js";
import { useJob } from "../parts/job.js";
import { Hint, Problem } from "../parts/message.js";
import { Outcome } from "../parts/outcome.js";
import { Report } from "../parts/reply.js";

export function DataPanel({ shown }) {
  const { user, name, spec, confirm } = useDesk();
  const [learning, job] = [useJob(), useJob()];
  const isLearning = Boolean(learning.result?.reply.on);
  const nextPart = job.result?.reply.next_skip;
  useEffect(() => void (shown && spec("learn") && learning.start("learn", {})), [shown]);

  async function switchLearning() {
    if (isLearning && !(await confirm("This erases the phrases that were learnt from you.", "Turn off and erase"))) return;
    learning.start("learn", { text: isLearning ? "off" : "on" });
  }

  async function forget() {
    const question = "Erase your history, your styles, your drafts and all else that is kept about you? That cannot be undone.";
    const reply = (await confirm(question, "Erase it all")) && (await job.start("forget", {}, { confirmed: true }));
    if (reply) eraseWork(user);
  }

  const row = (command, about, label, act) =>
    spec(command) &&
    html`
    <li><${Hint} text=${about} /><button onClick=${act}>${label}</button></li>`;
  return html`
    <div class="card">
      <h2>${name}</h2>
      <ul class="settings">
        ${
          learning.result &&
          row(
            "learn",
            `Learning is ${isLearning ? "on" : "off"}. While it is on, the server keeps all that you type in Write, sent or not. A phrase that you have written twice is suggested to you, and to nobody else.`,
            isLearning ? "Turn off" : "Turn on",
            switchLearning,
          )
        }
        ${row("privacy", "Your drafts and latest results are kept on this device. Read what the server keeps.", "Privacy", () => job.start("privacy", {}))}
        ${row("export", "Get a copy of all that the server keeps about you.", nextPart ? "Next part" : "Export", () => job.start("export", { skip: nextPart ?? undefined }))}
        ${row("history", "Erase your past requests from the server, and keep the rest.", "Clear history", () => job.start("history", { clear: true }))}
        ${row("forget", "Erase your history, your styles and all else, on the server and on this device.", "Forget me", forget)}
      </ul>
      <${Problem} text=${learning.tasks.form?.error?.message} />
    </div>
    <${Outcome} job=${job} Result=${Report} />`;
}
