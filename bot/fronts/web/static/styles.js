// The style picker in the header.

import { chooseStyle, readStyle } from "./api.js";
import { fill, h } from "./dom.js";

/** It fires "settled" when it shows the style that requests follow, which may have changed or been retrained. */
export const picker = document.getElementById("style");

export async function loadStyles() {
  const { style, styles } = await readStyle();
  const options = styles.map(({ name, kind }) => {
    return h("option", { value: name, selected: name === style }, kind === "private" ? `${name} (yours)` : name);
  });
  fill(picker, h("option", { value: "" }, "default"), options);
  picker.dispatchEvent(new Event("settled"));
}

/** If the server refuses the choice, the picker goes back to what is in force. */
export const saveStyle = () => chooseStyle(picker.value).finally(loadStyles);
