// Segment: the text with its spaces back, and any other reading that came close.

import { html } from "../core/view.js";
import { CommandForm } from "../parts/form.js";
import { Outcome, useJob } from "../parts/job.js";
import { Prose, Reply } from "../parts/reply.js";

export function SegmentPanel({ spec }) {
  const job = useJob(spec.name);
  return html`
    <${CommandForm} spec=${spec} job=${job} action="Add spaces" placeholder="Pastetextthathaslostitsspaces" omitted=${["reading"]} folded />
    <${Outcome} job=${job} Result=${Segmented} />`;
}

function Segmented({ job }) {
  const { body, reply } = job.result;
  const numberOf = (index) => index + (index + 1 < (body.reading ?? 1) ? 1 : 2); // The list leaves out the one in view.
  const switchStops = () => job.revise(() => ({ sentences: !reply.sentences, reading: 1 }));
  const actions = html`<button onClick=${switchStops}>${reply.sentences ? "Spaces only" : "Add stops and capitals"}</button>`;
  return html`
    <${Reply} reply=${reply} actions=${actions}>
      <${Prose} reply=${reply} />
      ${reply.alternatives.length > 0 && html`
        <div class="choices" role="group" aria-label="Other readings">
          <p class="hint">Or did you mean:</p>
          ${reply.alternatives.map((other, index) => html`
            <button onClick=${() => job.revise(() => ({ reading: numberOf(index) }))}>${other}</button>`)}
        </div>`}
    <//>`;
}
