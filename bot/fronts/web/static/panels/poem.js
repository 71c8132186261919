// Poem: a request and a form, and the verse as it arrives. Any line can be written again.

import { html, useDesk } from "../core/view.js";
import { optionsOf, Pills } from "../parts/fields.js";
import { CommandForm, useForm } from "../parts/form.js";
import { Outcome, useJob } from "../parts/job.js";
import { capitalised } from "../parts/message.js";
import { Files, Reply } from "../parts/reply.js";

export function PoemPanel({ spec }) {
  const job = useJob(spec.name);
  const { options, setOptions } = useForm(spec.name);
  const forms = optionsOf(spec).find(({ name }) => name === "form").examples;
  const choices = [["", "Any"], ...forms.map((form) => [form, capitalised(form)])];
  return html`
    <${CommandForm} spec=${spec} job=${job} action="Write a poem" omitted=${["redo", "draft"]} folded
      echoed=${forms.includes(options.form) ? ["form"] : []} placeholder="A topic, or who it is for and why">
      <${Pills} label="Usual forms" choices=${choices} chosen=${options.form ?? ""} onChoose=${(form) => setOptions({ form })} />
    <//>
    <${Outcome} job=${job} Result=${Poem} Preview=${Arriving} />`;
}

/** `onRedo` is given a line's number. The empty lines between stanzas have none. */
function Verse({ title, lines, onRedo }) {
  let count = 0;
  const numbered = lines.map((line) => [line, line ? ++count : 0]);
  return html`
    <article class="prose poem">
      <h2>${title}</h2>
      ${numbered.map(([line, number]) => (line ? html`
        <div class="line">
          <p>${line}</p>
          ${onRedo && html`
            <button class="quiet" title="Write this line again" aria-label="Write line ${number} again" onClick=${() => onRedo(number)}>↻</button>`}
        </div>` : html`<br />`))}
    </article>`;
}

function Arriving({ text }) {
  const [title, , ...lines] = text.split("\n");
  return html`<${Verse} title=${title} lines=${lines} />`;
}

function Poem({ job }) {
  const { spec } = useDesk();
  const { command, body, reply, card } = job.result;
  const again = (fields) => job.start(command, { ...body, seed: undefined, redo: undefined, draft: undefined, ...fields });
  const actions = html`
    <button onClick=${() => again()}>Another</button>
    ${spec("card") && !card && html`<button onClick=${() => job.attach("card", "card", { text: reply.text })}>Picture</button>`}`;
  return html`
    <${Reply} reply=${reply} actions=${actions}>
      <${Verse} title=${reply.title} lines=${reply.lines} onRedo=${(redo) => again({ redo, draft: reply.text, form: reply.form })} />
    <//>
    <${Files} files=${card?.files} />`;
}
