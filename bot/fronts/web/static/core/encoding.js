// Text and files as the API carries them: whole characters, and a name with data in base64.

/** With half of a surrogate pair replaced. Safari has `toWellFormed` only from 16.4. */
export const wellFormed = (/** @type {string} */ text) => text.replace(/\p{Surrogate}/gu, "\ufffd");

export function encodeFile(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: String(reader.result).split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
}

/** Only a picture gets its own type. Anything else can only be saved, since as a page it could read the key. */
export function decodeFile({ name, data }) {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  return new File([bytes], name, { type: name.toLowerCase().endsWith(".png") ? "image/png" : "application/octet-stream" });
}
