// Styles: the figures of the one in force, and the user's own, to train or delete.

import { html, useDesk, useEffect } from "../core/view.js";
import { CommandForm, useForm } from "../parts/form.js";
import { useJob } from "../parts/job.js";
import { Hint } from "../parts/message.js";
import { after, Outcome } from "../parts/outcome.js";
import { Files, Report } from "../parts/reply.js";

const GRAMS = ["Words", "Bigrams", "Trigrams"];
const MAX_BARS = 10;
/** The server asks whose messages to learn from, where a file has several people's. */
const ASKING = { omitted: ["author", "everyone", "offer_authors"], fixed: { offer_authors: true } };
const PLAIN = {
  column: { label: "From a table, the column headed" },
  label: { label: "From a table, only rows labelled" },
};

export function StylesPanel({ shown }) {
  const { spec, style, styles, confirm } = useDesk();
  const [figures, change] = [useJob(), useJob()];
  const { setFile } = useForm("train");
  const own = styles.filter(({ kind }) => kind === "private");
  useEffect(() => {
    if (shown && spec("stats")) figures.start("stats", { pictures: false }, { quietly: true });
  }, [shown, style, change.result]);

  useEffect(() => {
    const isTrained = change.result?.command === "train" && !change.result.reply.buttons;
    if (isTrained) setFile(null); // Or the text would outlast its style.
  }, [change.result]);

  async function erase(name) {
    const question = `Erase ${name} and the text that it learnt from? That cannot be undone.`;
    if (await confirm(question, "Erase it")) await change.start("style", { delete: name, confirm: true }, { confirmed: true });
  }

  return html`
    <h2>Your own styles</h2>
    <${Hint} text="A style learns from your text, and only you can use it. Choose it at the top of the page." />
    ${
      own.length > 0 &&
      html`
      <ul class="card own">
        ${own.map(
          ({ name }) => html`
          <li key=${name} class="file"><span>${name}</span><button class="quiet" aria-label="Delete ${name}" onClick=${() => erase(name)}>Delete</button></li>`,
        )}
      </ul>`
    }
    ${spec("train") && html`<${CommandForm} spec=${spec("train")} job=${change} label="Name of the style" action="Train" placeholder="A name, in one word" plain=${PLAIN} ...${ASKING} folded />`}
    <${Outcome} job=${change} Result=${Changed} />
    <${Outcome} job=${figures} Result=${Figures} />`;
}

function Changed({ job }) {
  const { command, body, reply } = job.result;
  if (command === "style") return html`<p class="report">Erased ${body.delete}.</p>`;
  const answer = (action) =>
    html`<button onClick=${() => job.follow("answer", ...after(job.result, action))}>${action.label}</button>`;
  return html`
    <${Report} job=${job} />
    ${reply.buttons && html`<div class="actions">${reply.buttons.flat().map(answer)}</div>`}`;
}

/** The bars are text, so they are readable at any width and in any script that the device has a font for. */
function Figures({ job }) {
  const { reply, plots } = job.result;
  const rows = [...reply.text.matchAll(/\n([^:\n]+?) +(~?[\d,.]+)$/gm)]; // The table's rows each end in a figure.
  const draw = async () => job.amend({ plots: await job.ask("plots", "stats", { text: reply.name }) });
  return html`
    <h2>Figures for ${reply.name}</h2>
    <dl class="figures">${rows.map(([, label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>
    <div class="plots">${reply.grams.map((gram) => html`<${Commonest} ...${gram} />`)}</div>
    <${Hint} text=${reply.note} />
    ${
      plots
        ? html`<${Files} files=${plots.files} />`
        : html`
      <div class="actions"><button onClick=${draw}>As pictures</button></div>`
    }`;
}

function Commonest({ n, commonest, cover_half: half, cover_most: most }) {
  const [[, highest] = []] = commonest;
  return (
    commonest.length > 0 &&
    html`
    <section>
      <h3>${GRAMS[n - 1]}</h3>
      <ol class="bars">
        ${commonest.slice(0, MAX_BARS).map(
          ([gram, count]) => html`
          <li style=${{ "--share": `${(100 * count) / highest}%` }}><span>${gram}</span><span>${count.toLocaleString("en")}</span></li>`,
        )}
      </ol>
      <p class="hint">The top ${half.toLocaleString("en")} cover 50%, and the top ${most.toLocaleString("en")} cover 90%.</p>
    </section>`
  );
}
