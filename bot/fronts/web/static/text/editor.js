// Puts suggestions into a text box, and sees to the space after them.

import { caretAt, joins, restOfWord } from "./caret.js";

export class Editor {
  #box;
  #onChange;
  #isComposing = false;
  #isEditing = false;
  /**
   * Just after a suggestion: the text up to its end, and whether a space was added. What is typed next decides
   * whether there should be one. A phone's keyboard composes words and cannot be interrupted, so the space is
   * mended afterwards.
   */
  #seam = null;

  constructor(box, onChange) {
    this.#box = box;
    this.#onChange = onChange;
    box.addEventListener("compositionstart", () => (this.#isComposing = true));
    box.addEventListener("compositionend", () => {
      this.#isComposing = false;
      setTimeout(() => this.#changed()); // Browsers differ on whether the last input event has come yet.
    });
    box.addEventListener("input", ({ inputType }) => {
      if (!/^insert(Text|LineBreak|Composition|From)/.test(inputType)) this.#seam = null;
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
    const added = this.#addedAtSeam();
    if (added === null || this.#seam.isSpaced) return caretAt(this.head);
    if (!added) return caretAt(this.head, true);
    if (!this.#lacksSpace(added)) return caretAt(this.head);
    const spaced = caretAt(`${this.#seam.head} ${added}`);
    return spaced.typed === added ? { ...spaced, gap: " " } : spaced;
  }

  /** Put `words` in place of the whole word that the caret is in. */
  take(words) {
    const { typed, gap } = this.caret;
    this.#endComposition();
    const at = this.#box.selectionStart;
    const end = at + (typed ? restOfWord(this.tail).length : 0);
    const after = this.#box.value.slice(end, end + 2);
    const head = this.head.slice(0, at - typed.length) + gap + words;
    const isSpaced = !after.startsWith(" ") && (after.startsWith("\n") || !joins(head, after));
    this.#replace(at - typed.length, end, gap + words + (isSpaced ? " " : ""));
    this.#seam = { head, isSpaced };
    this.#onChange();
  }

  /** Replace all the text, in a way that the browser can undo. */
  rewrite(text) {
    this.#endComposition();
    this.#replace(0, this.#box.value.length, text);
    this.#onChange();
  }

  #changed() {
    if (this.#isEditing) return;
    if (!this.#isComposing) this.#mendSeam();
    this.#onChange();
  }

  /** What has been typed since the last suggestion; null if the caret is elsewhere. */
  #addedAtSeam() {
    const start = this.#seam && this.#seam.head + (this.#seam.isSpaced ? " " : "");
    return start && this.head.startsWith(start) ? this.head.slice(start.length) : null;
  }

  #lacksSpace(added) {
    return !/^\s/.test(added) && !joins(this.#seam.head, added);
  }

  #mendSeam() {
    const added = this.#addedAtSeam();
    if (added === "") return;
    if (added) {
      const { head, isSpaced } = this.#seam;
      const end = this.#box.selectionStart;
      if (isSpaced && !this.#lacksSpace(added)) {
        const needsSpace = /^[\p{L}\p{N}]/u.test(this.tail) && /[.,;:!?]$/.test(added);
        this.#replace(head.length, end, added + (needsSpace ? " " : ""));
      } else if (!isSpaced && this.#lacksSpace(added)) {
        this.#replace(head.length, end, ` ${added}`);
      }
    }
    this.#seam = null;
  }

  /** Or the keyboard would write its unfinished word again. Losing the focus is the one way to end it. */
  #endComposition() {
    this.#isEditing = true;
    if (this.#isComposing) this.#box.blur();
    this.#isComposing = this.#isEditing = false;
  }

  /** `execCommand` is the only edit that the browser's undo remembers. */
  #replace(start, end, text) {
    this.#isEditing = true;
    this.#box.focus({ preventScroll: true });
    this.#box.setSelectionRange(start, end);
    document.execCommand(text ? "insertText" : "delete", false, text);
    this.#isEditing = false;
  }
}
