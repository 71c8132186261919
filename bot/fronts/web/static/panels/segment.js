// Segment: the text with its spaces back, and any other reading that came close.

import { html } from "../core/view.js";
import { CommandForm } from "../parts/form.js";
import { useJob } from "../parts/job.js";
import { Hint } from "../parts/message.js";
import { Outcome } from "../parts/outcome.js";
import { Prose, Reply } from "../parts/reply.js";
import { Choices } from "../parts/wordings.js";

const PLAIN = {
  sentences: {
    label: "Stops and capitals",
    labels: [
      ["", "Add if it has none"],
      ["true", "Add them"],
      ["false", "Leave them"],
    ],
  },
  repair: {
    label: "Broken lines and words",
    labels: [
      ["", "Mend in a PDF"],
      ["true", "Mend them"],
      ["false", "Leave them"],
    ],
  },
  hashtag: { label: "Keep hashtags whole", description: "As in #ThrowbackThursday." },
  method: {
    label: "Reading",
    labels: [
      ["", "The usual"],
      ["best", "Most careful"],
      ["search", "Fast"],
      ["tagger", "Letter by letter"],
    ],
  },
};
/** The server's advice on an option, for which there is a button here. */
const ADVICE = /[^.]*`repair`[^.]*\./;

export function SegmentPanel({ spec }) {
  const job = useJob(spec.name);
  return html`
    <div class="beside">
      <${CommandForm} spec=${spec} job=${job} label="Text that needs spaces" action="Add spaces" placeholder="Pastetextthathaslostitsspaces"
        plain=${PLAIN} omitted=${["reading", "style"]} folded />
      <${Outcome} job=${job} Result=${Segmented} />
      <p class="card hint blank">The mended text will appear here.</p>
    </div>`;
}

function Segmented({ job }) {
  const { body, reply, before } = job.result;
  const reading = body.reading ?? 1;

  /** A reading that the user chose is the text from then on. Switching back brings back what was there. */
  function switchTo(option, value) {
    if (before?.option === option) return job.amend({ ...before.result, before: undefined });
    const chosen = reading > 1 && !body.file ? { text: reply.text } : {};
    return job.revise({ ...body, ...chosen, reading: 1, [option]: value }, { before: { option, result: { body, reply } } });
  }

  function choose(other) {
    const place = reply.alternatives.indexOf(other) + 1; // The list leaves out the one in view.
    job.revise({ ...body, reading: place < reading ? place : place + 1 }, { before: undefined });
  }

  const actions = html`
    ${
      (reply.repairable || reply.repaired) &&
      html`
      <button onClick=${() => switchTo("repair", !reply.repaired)}>${reply.repaired ? "Keep the lines" : "Mend lines and words"}</button>`
    }
    <button onClick=${() => switchTo("sentences", !reply.sentences)}>${reply.sentences ? "Spaces only" : "Add stops and capitals"}</button>`;
  return html`
    <${Hint} text=${body.file?.name} isPlain />
    <${Reply} job=${job} note=${(reply.note ?? "").replace(ADVICE, "")} actions=${actions}>
      <${Prose} reply=${reply} />
      <${Choices} label="Or did you mean" wordings=${reply.alternatives} onChoose=${choose} />
    <//>`;
}
