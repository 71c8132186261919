// Spin: a text or file, a mode, and the result beside the original.

import { html, useKept } from "../core/view.js";
import { optionsOf, Pills } from "../parts/fields.js";
import { CommandForm, useForm } from "../parts/form.js";
import { Outcome, useJob } from "../parts/job.js";
import { capitalised } from "../parts/message.js";
import { Prose, Reply } from "../parts/reply.js";
import { Sentence } from "./sentence.js";

/** The result's own controls do these jobs: "Another version" and its pages stand for `variants`. */
const OMITTED = ["variants", "diff", "clean", "undo", "retry", "wording", "sentence"];
const QUICK = "neural";
const VIEWS = [["sentences", "Side by side"], ["text", "Whole text"]];

export function SpinPanel({ spec }) {
  const job = useJob(spec.name);
  const { options, setOptions } = useForm(spec.name);
  const modes = optionsOf(spec).find(({ name }) => name === "mode")?.enum ?? [];
  const choices = [...modes.map((mode) => [mode, capitalised(mode)]), [QUICK, "Quick"]];
  const choose = (choice) => setOptions(choice === QUICK ? { mode: "", method: QUICK } : { mode: choice, method: "" });
  return html`
    <${CommandForm} spec=${spec} job=${job} action="Spin" placeholder="Paste a sentence or an article to reword."
      omitted=${OMITTED} drawn=${["mode"]} echoed=${options.method === QUICK ? ["method"] : []} folded>
      <${Pills} label="Mode" choices=${choices} chosen=${options.method === QUICK ? QUICK : options.mode || modes[0]} onChoose=${choose} />
    <//>
    <${Outcome} job=${job} Result=${Spun} />`;
}

function Spun({ job }) {
  const [view, setView] = useKept("spin:view", VIEWS[0][0]);
  const { command, body, reply } = job.result;
  const sentences = body.spintax ? [] : (reply.sentences ?? []);
  const another = () => job.start(command, { ...body, seed: undefined, undo: undefined, retry: undefined, wording: undefined });
  return html`
    <${Reply} reply=${reply} actions=${html`<button onClick=${another}>Another version</button>`}>
      ${sentences.length > 0 && html`<${Pills} label="View" choices=${VIEWS} chosen=${view} onChoose=${(chosen) => setView(() => chosen)} />`}
      ${sentences.length > 0 && view === "sentences"
        ? html`<ol class="sentences">${sentences.map((sentence) => html`<${Sentence} key=${sentence.number} sentence=${sentence} job=${job} />`)}</ol>`
        : html`<${Prose} reply=${reply} />`}
    <//>`;
}
