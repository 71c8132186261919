// The writing window: suggestions change at each letter, and Tab or a tap takes one.

import { run } from "../api.js";
import { caretAt, stillFits } from "../caret.js";
import { button, copyButton, fill, h, withCode } from "../dom.js";
import { picker } from "../styles.js";

const DRAFT = "frostline.draft";
const TOP = 5;
const CONTEXT = 20000;

export function writePanel(spec) {
  const box = h("textarea", {
    className: "prose",
    placeholder: "Start typing…",
    value: sessionStorage.getItem(DRAFT) ?? "",
    spellcheck: false,
    "aria-label": "Your text",
    "aria-describedby": "write-keys",
  });
  const [written, ghost] = [h("span"), h("span", { className: "ghost" })];
  const mirror = h("div", { className: "prose mirror", "aria-hidden": "true" }, written, ghost, "\n");
  const chips = h("div", { className: "chips", role: "group", "aria-label": "Suggestions" });
  const status = h("p", { className: "hint", role: "status" });

  let offer = { at: {}, words: [] };
  let chosen = 0;
  let asking = false;
  let dismissed = false;
  let takeAt = null; // The text at which Tab was pressed before its suggestions came.
  let spaceAt = null; // The text that ends in a space that we added.

  const here = () => caretAt(box.value.slice(0, box.selectionStart));
  const fitting = (now) => offer.words.filter(({ word }) => stillFits(word, offer.at, now));

  /** One request at a time: whatever is typed meanwhile is asked about once, when it returns. */
  async function suggest() {
    draw();
    const at = here();
    if (asking || at.text === offer.at.text) return;
    asking = true;
    const body = { text: at.text.slice(-CONTEXT).toWellFormed(), top: TOP, partial: true };
    const onProgress = ({ label, done, total }) => {
      status.textContent = total ? `${label}: ${Math.floor((100 * done) / total)}%` : `${label}…`;
    };
    const asked = offer;
    const reply = await run(spec.name, body, { history: false, onProgress }).catch(({ message }) => {
      return { words: [], note: message };
    });
    asking = false;
    if (offer === asked) [offer, chosen] = [{ at, words: reply.words }, 0];
    fill(status, withCode(reply.note ?? ""));
    if (takeAt === at.text && takeAt === here().text && reply.words.length) take(reply.words[0].word);
    suggest();
  }

  function draw() {
    const now = here();
    const usable = box.selectionStart === box.selectionEnd ? fitting(now) : [];
    const first = dismissed ? undefined : usable[Math.min(chosen, usable.length - 1)];
    const atEnd = box.selectionStart === box.value.length;
    written.textContent = box.value;
    ghost.textContent = first && atEnd && box.value ? now.gap + first.word.slice(now.typed.length) : "";
    fill(chips, offer.words.map((each) => chip(each, each === first, usable.includes(each))));
  }

  function chip({ word, probability }, first, usable) {
    const share = h("small", {}, probability < 0.01 ? "<1%" : `${Math.round(100 * probability)}%`);
    const element = button([h("span", {}, word), share], () => take(word), first ? "selected" : "");
    element.disabled = !usable;
    element.onmousedown = (event) => event.preventDefault(); // Keeps the caret, and a phone's keyboard.
    return element;
  }

  /** `execCommand` is the only edit that the browser's undo remembers. */
  function replaceBeforeCaret(length, text) {
    box.focus();
    box.setSelectionRange(box.selectionStart - length, box.selectionStart);
    document.execCommand("insertText", false, text);
  }

  function take(word) {
    const { typed, gap } = here();
    const spaced = /^[^\p{L}\p{N}\n]/u.test(box.value.slice(box.selectionStart));
    replaceBeforeCaret(typed.length, gap + word + (spaced ? "" : " "));
    [takeAt, spaceAt] = [null, spaced ? null : here().text];
  }

  box.onbeforeinput = (event) => {
    const follows = event.inputType === "insertText" && box.selectionStart === box.selectionEnd;
    if (follows && spaceAt === here().text && /^[.,;:!?]$/.test(event.data)) {
      event.preventDefault();
      replaceBeforeCaret(1, `${event.data} `);
      spaceAt = here().text;
    } else if (follows && spaceAt === here().text && event.data === " ") {
      event.preventDefault();
      spaceAt = null;
    }
  };
  box.oninput = () => {
    [dismissed, chosen, takeAt] = [false, 0, null];
    sessionStorage.setItem(DRAFT, box.value);
    suggest();
  };
  box.onkeydown = (event) => {
    if (event.isComposing || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) return;
    if (dismissed || box.selectionStart !== box.selectionEnd) return;
    const usable = fitting(here());
    if (event.key === "Escape") {
      dismissed = true;
    } else if (event.key === "Tab" && box.value && (usable.length || asking)) {
      event.preventDefault();
      if (usable.length) take(usable[Math.min(chosen, usable.length - 1)].word);
      else takeAt = here().text;
    } else if (event.key === "ArrowDown" && usable.length && box.selectionStart === box.value.length) {
      event.preventDefault();
      chosen = (chosen + 1) % usable.length;
    } else {
      return;
    }
    draw();
  };
  box.onkeyup = box.onclick = () => here().text === offer.at.text || suggest();
  box.onfocus = () => (dismissed = false);
  picker.addEventListener("settled", () => {
    offer = { ...offer, at: {} };
    suggest();
  });

  const keys = h(
    "p",
    { className: "hint keys", id: "write-keys" },
    [["Tab", "take"], ["↓", "next"], ["Esc", "dismiss"]].map(([key, does]) => h("span", {}, h("kbd", {}, key), does)),
  );
  const editor = h("div", { className: "editor" }, mirror, box);
  const foot = h("div", { className: "actions" }, keys, status, copyButton(() => box.value));
  return { element: h("div", { className: "card" }, editor, chips, foot), shown: suggest };
}
