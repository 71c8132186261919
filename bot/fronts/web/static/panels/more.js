// More: the styles, the user's data, and a generated form for every other command.

import { html, useDesk } from "../core/view.js";
import { CommandForm } from "../parts/form.js";
import { useJob } from "../parts/job.js";
import { Hint } from "../parts/message.js";
import { Outcome } from "../parts/outcome.js";
import { goTo, Tabs, useOpened } from "../parts/tabs.js";
import { DataPanel } from "./data.js";
import { StylesPanel } from "./styles.js";

/** The commands that the page has controls for, and the tab that has them. */
export const SETTINGS = {
  style: "styles",
  train: "styles",
  stats: "styles",
  learn: "data",
  export: "data",
  privacy: "data",
  forget: "data",
};
const TABS = [
  { name: "styles", label: "Styles", Panel: StylesPanel },
  { name: "data", label: "Your data", Panel: DataPanel },
  { name: "tools", label: "Commands", Panel: ToolsPanel },
];

export const MorePanel = ({ shown }) => html`<${Tabs} label="More" tabs=${TABS} within=${["more"]} shown=${shown} />`;

function ToolsPanel() {
  const { specs, placeOf } = useDesk();
  const tools = specs.filter(({ name }) => placeOf(name) === `more/tools/${name}`);
  const [open, opened] = useOpened(
    tools.map(({ name }) => name),
    ["more", "tools"],
  );
  return html`
    <div class="controls">
      <label class="field">Command
        <select value=${open} onChange=${({ target }) => goTo(placeOf(target.value))}>
          ${tools.map(({ name }) => html`<option key=${name}>${name}</option>`)}
        </select>
      </label>
      <${Hint} text=${tools.find(({ name }) => name === open)?.summary} />
    </div>
    ${tools.filter(({ name }) => opened.has(name)).map((spec) => html`<${Tool} key=${spec.name} spec=${spec} hidden=${spec.name !== open} />`)}`;
}

function Tool({ spec, hidden }) {
  const job = useJob(spec.name);
  return html`<div class="stack tool" hidden=${hidden}><${CommandForm} spec=${spec} job=${job} /><${Outcome} job=${job} /></div>`;
}
