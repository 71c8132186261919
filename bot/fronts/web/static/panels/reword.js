// Reword: a text or a file, what to aim for, and the result beside it.

import { html, useDesk, useKept, useMemo } from "../core/view.js";
import { optionsOf, Pills, takes } from "../parts/fields.js";
import { CommandForm, useForm } from "../parts/form.js";
import { useJob } from "../parts/job.js";
import { capitalised, Hint } from "../parts/message.js";
import { Outcome } from "../parts/outcome.js";
import { Reply } from "../parts/reply.js";
import { Save } from "../parts/share.js";
import { partOf } from "../parts/wordings.js";
import { gapsOf, joined, pinned } from "../text/passage.js";
import { Passage } from "./passage.js";

const SWAPS = { neural: "Words of like meaning", trigram: "Words from my style" };
const PLAIN = {
  to: { label: "Into", placeholder: "English", isMain: true },
  instruction: { label: "Say what to change, if you like", placeholder: "Warmer, and end with a question", isMain: true },
  keep: { label: "Words to keep", placeholder: "With commas between" },
  rate: {
    label: "How much to change",
    labels: [
      ["0.25", "A little"],
      ["", "The usual"],
      ["0.75", "A lot"],
      ["1", "The most"],
    ],
  },
  method: { label: "Swap in", labels: Object.entries(SWAPS), default: "neural" },
  spintax: { label: "Show every choice", description: "As in {big|large}." },
  seed: { label: "Version number", description: "The same number gives the same result again.", placeholder: "Any" },
};
/** The result's own controls, and the style at the top of the page, do these jobs. */
const OMITTED = ["variants", "diff", "clean", "explain", "track", "undo", "retry", "wording", "sentence", "style"];
const AFRESH = { seed: undefined, undo: undefined, retry: undefined, wording: undefined };

export function RewordPanel({ spec }) {
  const desk = useDesk();
  const translate = desk.spec("translate");
  const job = useJob(spec.name);
  const { options, setOptions } = useForm(spec.name);
  const modes = optionsOf(spec).find(({ name }) => name === "mode")?.enum ?? [];
  const aims = desk.hasWriter ? [...modes, "quick", ...(translate ? ["translate"] : [])] : ["quick"];
  const aim = options.method in SWAPS ? "quick" : aims.includes(options.mode) ? options.mode : aims[0];
  const choose = (chosen) => setOptions(chosen === "quick" ? { mode: "", method: "neural" } : { mode: chosen, method: "" });
  const unused = { quick: ["instruction", "mode"], correct: ["method", "rate"] }[aim] ?? ["method"];
  return html`
    ${aims.length > 1 && html`<${Pills} label="Aim" choices=${aims.map((each) => [each, capitalised(each)])} chosen=${aim} onChoose=${choose} />`}
    <div class="beside">
      <${CommandForm} spec=${aim === "translate" ? translate : spec} name=${spec.name} job=${job} label="Text to reword"
        action=${aim === "translate" ? "Translate" : "Reword"} placeholder="Paste a sentence or an article, or choose a file."
        plain=${PLAIN} omitted=${[...OMITTED, ...unused]} drawn=${["mode"]} echoed=${["method"]} folded />
      <${Outcome} job=${job} Result=${Reworded} />
      <p class="card hint blank">Your new version will appear here.</p>
    </div>`;
}

function captionOf({ command, body, reply }, text) {
  const aim =
    command === "translate" ? `Into ${body.to ?? "English"}` : reply.method in SWAPS ? "quick" : (body.mode ?? "standard");
  const source = body.file?.name ?? (body.text !== text && `from “${body.text.slice(0, 40).trim()}…”`);
  return [capitalised(aim), body.instruction && `“${body.instruction}”`, source].filter(Boolean).join(" · ");
}

function Reworded({ job }) {
  const { command, body, reply, tracked } = job.result;
  const spec = useDesk().spec(command);
  const { text: formText } = useForm("spin");
  const [isCompared, setCompared] = useKept("spin:compared", false);
  const sentences = (!body.spintax && reply.sentences) || [];
  const gaps = useMemo(() => gapsOf({ text: reply.text, sentences }), [reply]);
  const isLocal = gaps && !body.file;
  const canReview = sentences.length > 0 && (isLocal || takes(spec, "wording"));
  const parts = sentences.map((sentence) => partOf(job, sentence.number, sentence.new));
  const wordings = parts.map(({ now }) => now);
  const reviewed = () => ({
    ...body,
    ...reply.replay,
    retry: undefined,
    track: undefined,
    ...(canReview && pinned(sentences, wordings)),
  });

  /** Only the server can write a file, and it is asked when the file is wanted. */
  const finished = async () => (sentences.every((each, index) => each.new === wordings[index]) ? reply : job.revise(reviewed()));

  async function withTracking() {
    const key = JSON.stringify(wordings);
    if (tracked?.key === key) return tracked.file;
    const file = (await job.ask("track", command, { ...reviewed(), track: true }))?.files[0];
    if (file) job.amend({ tracked: { key, file } });
    return file;
  }

  const saving = (get) => () => {
    job.note();
    return get();
  };
  const [file] = reply.files;
  const actions = html`
    ${body.mode !== "correct" && html`<button onClick=${() => job.follow("another", command, { ...body, ...AFRESH })}>Another version</button>`}
    ${file && html`<${Save} what=${file.name} get=${saving(async () => (await finished())?.files[0])} />`}
    ${/\.docx$/i.test(file?.name) && takes(spec, "track") && html`<${Save} what="with tracked changes" get=${saving(withTracking)} />`}`;
  return html`
    <div class="caption">
      <${Hint} text=${captionOf(job.result, formText)} isPlain />
      ${canReview && html`<label class="tick"><input type="checkbox" checked=${isCompared} onChange=${() => setCompared((old) => !old)} />Compare</label>`}
    </div>
    <${Reply} job=${job} text=${isLocal ? joined(gaps, wordings) : async () => (await finished())?.text} files=${[]} actions=${actions}>
      ${canReview ? html`<${Passage} job=${job} sentences=${sentences} parts=${parts} gaps=${gaps} isCompared=${isCompared} />` : undefined}
    <//>`;
}
