// Corpus: figures and plots for the style chosen in the header.

import { job } from "../job.js";
import { picker } from "../styles.js";

export function corpusPanel(spec) {
  const { element, start } = job(spec.name);
  let drawn;

  function refresh() {
    const failed = element.querySelector(".problem") || element.hidden;
    if (drawn === picker.value && !failed) return;
    drawn = picker.value;
    start(spec.name, { text: drawn });
  }

  picker.addEventListener("saved", () => element.parentElement.hidden || refresh());
  return { element, shown: refresh };
}
