// Edits a text box in ways that the browser can undo, and sees to the space after a suggestion.

import { caretAt, gapBetween, respacing, rewriting, taking, typedSince } from "./caret.js";

export class Editor {
  #box;
  #onChange;
  #isComposing = false;
  #isEditing = false;
  /**
   * What is typed after a suggestion decides whether a space belongs there. A phone's keyboard composes words and
   * cannot be interrupted, so the space is mended afterwards.
   * @type {import("./caret.js").Seam | null}
   */
  #seam = null;
  /** What followed the caret when the word before it was begun. It is another word, though the two now touch. */
  #apart = "";

  /**
   * @param {HTMLTextAreaElement} box
   * @param {() => void} onChange
   */
  constructor(box, onChange) {
    this.#box = box;
    this.#onChange = onChange;
    box.addEventListener("compositionstart", () => {
      this.#isComposing = true;
    });
    box.addEventListener("compositionend", () => {
      this.#isComposing = false;
      setTimeout(() => this.#changed()); // Browsers differ on whether the last input event has come yet.
    });
    box.addEventListener("beforeinput", () => {
      if (!(this.#isEditing || caretAt(this.head).typed)) this.#apart = this.tail;
    });
    box.addEventListener("input", (/** @type {InputEvent} */ { inputType }) => {
      if (!/^insert|Composition/.test(inputType)) this.#seam = null;
      // An undo selects what it brings back, which the next key would wipe.
      if (/^history/.test(inputType)) box.selectionStart = box.selectionEnd;
      this.#changed();
    });
  }

  get head() {
    return this.#box.value.slice(0, this.#box.selectionStart);
  }

  get tail() {
    return this.#box.value.slice(this.#box.selectionEnd);
  }

  /** Null while some text is selected. */
  get caret() {
    if (this.#box.selectionStart !== this.#box.selectionEnd) return null;
    const typed = typedSince(this.#seam, this.head);
    if (typed === null || this.#seam.gap) return caretAt(this.head);
    if (!typed) return caretAt(this.head, true);
    if (!gapBetween(this.#seam.head, typed)) return caretAt(this.head);
    const spaced = caretAt(`${this.#seam.head} ${typed}`);
    return spaced.typed === typed ? { ...spaced, gap: " " } : spaced;
  }

  /** @param {string} words */
  take(words) {
    const { caret } = this;
    this.#endComposition();
    this.#apply(taking(this.head, this.tail, caret, words, this.tail === this.#apart));
    this.#onChange();
  }

  /**
   * Make `text` the whole text, as one step of undo. The focus stays where it is, and a closed keyboard closed.
   * @param {string} text
   */
  rewrite(text) {
    const [box, old, focused] = [this.#box, this.#box.value, /** @type {HTMLElement} */ (document.activeElement)];
    if (text === old) return;
    this.#endComposition();
    if (focused !== box) box.inputMode = "none";
    this.#apply(rewriting(old, text, box.selectionEnd));
    if (focused === document.body) box.blur();
    else focused.focus({ preventScroll: true });
    box.inputMode = "";
    this.#onChange();
  }

  #changed() {
    if (this.#isEditing) return;
    if (!this.#isComposing) this.#mendSeam();
    this.#onChange();
  }

  #mendSeam() {
    const typed = typedSince(this.#seam, this.head);
    if (typed === null) this.#seam = null;
    else if (typed) this.#apply(respacing(this.#seam, typed));
  }

  /** Or the keyboard would write its unfinished word again. Losing the focus is the one way to end it. */
  #endComposition() {
    this.#isEditing = true;
    if (this.#isComposing) this.#box.blur();
    this.#isComposing = false;
    this.#isEditing = false;
  }

  /**
   * `execCommand` is the only edit that the browser's undo remembers.
   * @param {import("./caret.js").Edit} edit
   */
  #apply({ start, end, text, caret, seam }) {
    this.#isEditing = true;
    this.#box.focus({ preventScroll: true });
    if (this.#box.value.slice(start, end) !== text) {
      this.#box.setSelectionRange(start, end);
      document.execCommand(text ? "insertText" : "delete", false, text);
    }
    if (this.#box.selectionStart !== caret) this.#box.setSelectionRange(caret, caret);
    this.#seam = seam;
    this.#isEditing = false;
  }
}
