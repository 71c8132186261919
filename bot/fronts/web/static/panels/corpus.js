// Corpus: figures and plots for the style chosen in the header.

import { h } from "../dom.js";
import { job } from "../job.js";
import { picker } from "../styles.js";

/** The table's rows each end in a figure. The list of words after it is left to the plots. */
function draw({ name, text }) {
  const rows = [...text.matchAll(/\n([^:\n]+?) +(~?[\d,.]+)$/gm)];
  const figures = rows.map(([, label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return { body: [h("h2", {}, name), h("dl", { className: "figures" }, figures)] };
}

export function corpusPanel(spec) {
  const { element, start } = job(spec.name, draw);
  let drawn;

  function refresh() {
    const failed = element.querySelector(".problem") || element.hidden;
    if (drawn === picker.value && !failed) return;
    drawn = picker.value;
    start(spec.name, { text: drawn });
  }

  picker.addEventListener("settled", () => {
    if (element.parentElement.hidden) drawn = undefined;
    else refresh();
  });
  return { element, shown: refresh };
}
