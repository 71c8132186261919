// The style picker in the header.

import { chooseStyle, readStyle } from "./api.js";
import { fill, h } from "./dom.js";

export const picker = document.getElementById("style");

export async function loadStyles() {
  const { style, styles } = await readStyle();
  const options = styles.map(({ name, kind }) => {
    return h("option", { value: name, selected: name === style }, kind === "private" ? `${name} (yours)` : name);
  });
  fill(picker, h("option", { value: "" }, "default"), options);
}

/** The picker fires "saved" once requests follow the new choice. */
export async function saveStyle() {
  await chooseStyle(picker.value);
  picker.dispatchEvent(new Event("saved"));
}
