// Spin: the reworded text, in which a click on a changed word offers others, or the original back.

import { run } from "../api.js";
import { button, fill, h, hint } from "../dom.js";
import { commandForm } from "../form.js";

export function spinPanel(spec) {
  const placeholder = "Paste a sentence or an article to reword.";
  return { element: commandForm(spec, { placeholder, shown: ["rate"], draw }) };
}

function draw({ text, changes }, request) {
  const points = Array.from(request.text); // Offsets count code points.
  const menu = h("div", { className: "menu", popover: "auto", role: "group", "aria-label": "Alternatives" });
  const prose = h("div", { className: "prose" });
  let at = 0;
  for (const found of changes) {
    const change = withArticle(found, points.slice(at, found.start).join(""));
    const word = button(change.new, () => offer(menu, word, change, request.text), "change");
    word.title = `Was “${change.old}”`;
    prose.append(points.slice(at, change.start).join(""), word);
    at = change.end;
  }
  prose.append(points.slice(at).join(""));
  // A file, a diff or several versions is not the typed text with its changes, so it is drawn as it came.
  if (prose.textContent !== text || !changes.length) return {};
  const advice = hint("Choose a marked word for its alternatives, or to undo it.");
  return { body: [prose, menu, advice], text: () => prose.textContent };
}

/** Another word may need the other article, so "a" or "an" is changed along with it. */
function withArticle(change, before) {
  const article = before.match(/(?<![\p{L}\p{N}'’-])an? $/iu)?.[0] ?? "";
  return { ...change, start: change.start - article.length, old: article + change.old, new: article + change.new };
}

async function offer(menu, word, change, text) {
  const choice = (replacement, label = replacement) => {
    const choose = () => {
      word.textContent = replacement;
      word.classList.toggle("undone", replacement === change.old);
      menu.hidePopover();
      word.focus();
    };
    return button(label, choose, replacement === word.textContent ? "selected" : "");
  };
  const others = h("div", {}, hint("Looking…"));
  fill(menu, choice(change.old, `↶ ${change.old}`), choice(change.new), others);
  menu.onkeydown = moveFocus;
  menu.showPopover();
  place(menu, word);
  menu.querySelector("button").focus({ preventScroll: true });
  try {
    const { words } = await run("synonyms", { text, start: change.start, end: change.end }, { history: false });
    const fresh = words.map((each) => each.word).filter((each) => each !== change.new && each !== change.old);
    fill(others, fresh.map((each) => choice(each)));
  } catch (error) {
    fill(others, hint(error.message));
  }
  menu.scrollIntoView({ block: "nearest" });
}

function place(menu, word) {
  const { left, bottom } = word.getBoundingClientRect();
  const room = document.documentElement.clientWidth - menu.offsetWidth - 8;
  menu.style.left = `${scrollX + Math.max(8, Math.min(left, room))}px`;
  menu.style.top = `${scrollY + bottom + 4}px`;
}

function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const choices = [...event.currentTarget.querySelectorAll("button")];
  choices.at((choices.indexOf(event.target) + step) % choices.length).focus();
}
