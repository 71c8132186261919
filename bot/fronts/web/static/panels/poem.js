// Poem: a request and a form, and the verse as it arrives. Any line can be changed, or the whole poem by a request.

import { html, useDesk, useRef, useState } from "../core/view.js";
import { optionsOf, Pills, takes } from "../parts/fields.js";
import { CommandForm, useForm } from "../parts/form.js";
import { useJob } from "../parts/job.js";
import { capitalised, Hint } from "../parts/message.js";
import { Outcome } from "../parts/outcome.js";
import { Reply } from "../parts/reply.js";
import { Choices, EditBox, partOf, Tools } from "../parts/wordings.js";

const PLAIN = {
  first: { label: "Your own first line" },
  lines: { label: "Number of lines", placeholder: "The usual" },
  form: { label: "Form or rhyme scheme", placeholder: "Such as abba" },
  method: {
    label: "Written",
    labels: [
      ["", "With care"],
      ["markov", "At once, with no rhyme"],
    ],
  },
  seed: { label: "Version number", description: "The same number gives the same poem again.", placeholder: "Any" },
};
/** The result's own controls, and the style at the top of the page, do these jobs. */
const OMITTED = ["redo", "draft", "instruction", "choices", "own", "alternatives", "pages", "page", "style"];

const nameOf = (form) => (form === "free" ? "Free verse" : capitalised(form));
const textOf = (title, lines) => [...(title ? [title, ""] : []), ...lines].join("\n");

/** The reply with its alternative `poem` in the first place, and the poem that was there among the others. */
function showing(poem, { title, lines, form, alternatives }) {
  const others = [{ title, lines, form }, ...alternatives.filter((other) => other !== poem)];
  return { ...poem, text: textOf(poem.title, poem.lines), files: [], alternatives: others };
}

export function PoemPanel({ spec }) {
  const job = useJob(spec.name);
  const { options, setOptions } = useForm(spec.name);
  const { hasWriter } = useDesk();
  const { examples } = optionsOf(spec).find(({ name }) => name === "form");
  const forms = examples.filter((form) => hasWriter || form !== "free");
  const choices = [["", "Any"], ...forms.map((form) => [form, nameOf(form)])];
  return html`
    <div class="beside">
      <${CommandForm} spec=${spec} job=${job} label="What the poem is about" action="Write a poem" placeholder="A topic, or who it is for and why"
        plain=${PLAIN} omitted=${OMITTED} fixed=${takes(spec, "alternatives") ? { alternatives: true } : {}}
        echoed=${forms.includes(options.form) ? ["form"] : []} folded>
        <${Pills} label="Usual forms" choices=${choices} chosen=${options.form ?? ""} onChoose=${(form) => setOptions({ form })} />
      <//>
      <${Outcome} job=${job} Result=${Poem} Preview=${Arriving} />
      <p class="card hint blank">Your poem will appear here.</p>
    </div>`;
}

function Arriving({ text }) {
  const [title, , ...lines] = text.split("\n");
  return html`<div class="prose poem"><h2>${title}</h2>${lines.map((line) => (line ? html`<p class="line">${line}</p>` : html`<br />`))}</div>`;
}

function Poem({ job }) {
  const { spec, hasWriter } = useDesk();
  const { command, body, reply: sent, card } = job.result;
  const reply = sent.lead ? showing(sent.alternatives[sent.lead - 1], sent) : sent;
  const [open, setOpen] = useState(-1);
  const verse = useRef(null);
  const parts = reply.lines.map((line, index) => partOf(job, index, line));
  const text = textOf(
    reply.title,
    parts.map(({ now }) => now),
  );
  const picture = card?.text === text ? card.files : [];
  /** What a change to this poem, as it now stands, starts from. */
  const draft = { text: body.text, method: body.method, form: reply.form, draft: text };

  function close() {
    verse.current.querySelector("[aria-expanded=true]").focus();
    setOpen(-1);
  }

  async function typeset() {
    const made = await job.ask("card", "card", { text });
    if (made) job.amend({ card: { text, files: made.files } });
  }

  const again = { ...body, seed: undefined, redo: undefined, draft: body.instruction && body.draft };
  const actions = html`
    <button onClick=${() => job.follow("another", command, again)}>Another</button>
    ${spec("card") && !picture.length && html`<button onClick=${typeset}>Picture</button>`}`;
  return html`
    <${Hint} text=${[nameOf(reply.form), body.instruction && `“${body.instruction.split("\n").at(-1)}”`].filter(Boolean).join(" · ")} isPlain />
    <${Reply} job=${job} text=${text} files=${picture} actions=${actions}>
      <article class="prose poem" ref=${verse}>
        ${reply.title && html`<h2>${reply.title}</h2>`}
        ${parts.map((part, index) =>
          reply.lines[index]
            ? html`
          <button class=${part.draft === undefined ? "line" : "line drafted"} aria-expanded=${index === open}
            onClick=${() => setOpen(index === open ? -1 : index)}>${part.now}</button>
          ${
            index === open &&
            html`
            <${LineTools} job=${job} part=${part} draft=${draft} number=${reply.lines.slice(0, index + 1).filter(Boolean).length} onClose=${close} />`
          }`
            : html`<br />`,
        )}
      </article>
      <${Hint} text="Choose a line to see others, or to write your own." />
    <//>
    ${hasWriter && takes(spec(command), "instruction") && html`<${Instruction} job=${job} draft=${draft} />`}
    <${Alternatives} job=${job} reply=${reply} />`;
}

function LineTools({ job, part, draft, number, onClose }) {
  const { command } = job.result;
  const several = takes(useDesk().spec(command), "choices") ? { choices: true } : {};
  const [remark, setRemark] = useState("");
  const isAsking = job.isRunning(`line ${number}`);

  async function ask() {
    if (isAsking) return;
    setRemark("");
    const reply = await job.ask(`line ${number}`, command, { ...draft, ...several, redo: number });
    if (!reply) return;
    const lines = reply.choices?.length ? reply.choices : [reply.lines.filter(Boolean)[number - 1]];
    if (lines.every((line) => line === part.now || part.others.includes(line))) setRemark("I found no other line this time.");
    else part.offer(lines);
  }

  function choose(line) {
    part.choose(line);
    onClose();
  }

  if (part.draft !== undefined) {
    return html`<${Tools} key="edit" label="Edit line ${number}" onClose=${onClose}><${EditBox} part=${part} onDone=${onClose} /><//>`;
  }
  return html`
    <${Tools} label="Line ${number}" onClose=${onClose}>
      <div class="actions">
        <button aria-disabled=${isAsking} onClick=${ask}>Suggest others</button>
        <button onClick=${() => part.setDraft(part.now)}>Edit</button>
      </div>
      <${Hint} text=${remark} />
      <${Choices} label="Other lines" wordings=${part.others} onChoose=${choose} />
    <//>`;
}

/** Each change is a line of `instruction`. The earlier ones still hold, as many of them as there is room for. */
function Instruction({ job, draft }) {
  const { command, body } = job.result;
  const { maxLength } = optionsOf(useDesk().spec(command)).find(({ name }) => name === "instruction");
  const instruction = job.notes.instruction ?? "";
  function submit(event) {
    event.preventDefault();
    const changes = [...(body.instruction?.split("\n") ?? []), instruction];
    while (changes.length > 1 && changes.join("\n").length > maxLength) changes.shift();
    job.follow("change", command, { ...draft, instruction: changes.join("\n") });
  }
  return html`
    <form class="controls" onSubmit=${submit}>
      <label class="field wide">Say what to change
        <input value=${instruction} placeholder="Funnier, and mention the dog" required pattern=".*\\S.*" maxlength=${maxLength}
          onInput=${({ target }) => job.note(() => ({ instruction: target.value }))} />
      </label>
      <button>Change it</button>
    </form>`;
}

/** One that is chosen becomes the latest result, with this poem among its own alternatives. */
function Alternatives({ job, reply }) {
  const { command, body } = job.result;
  const { alternatives = [] } = reply;
  const choose = (poem) => job.add({ command, body, reply: showing(poem, reply) });
  return (
    alternatives.length > 0 &&
    html`
    <div class="choices" role="group" aria-label="Other poems">
      <p class="hint">Or one of these</p>
      ${alternatives.map((poem) => html`<button onClick=${() => choose(poem)}>${poem.lines.join("\n")}</button>`)}
    </div>`
  );
}
