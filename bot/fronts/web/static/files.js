// Files as the API carries them: a name, and data in base64.

import { h } from "./dom.js";

export function encodeFile(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
}

/** A picture is shown. Anything else can only be saved, since as a page it could read the key. */
export function drawFile({ name, data }) {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const picture = name.toLowerCase().endsWith(".png");
  const href = URL.createObjectURL(new Blob([bytes], { type: picture ? "image/png" : "application/octet-stream" }));
  const link = h("a", { href, download: name }, `Save ${name}`);
  return h("figure", {}, picture && h("img", { src: href, alt: name }), h("figcaption", {}, link));
}

/** Free the memory of the files drawn inside `element`. */
export function releaseFiles(element) {
  for (const link of element.querySelectorAll("a[download]")) URL.revokeObjectURL(link.href);
}
