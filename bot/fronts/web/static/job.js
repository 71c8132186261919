// The place where one command at a time shows its progress, and then its reply or error.

import { run } from "./api.js";
import { button, fill, h, problem } from "./dom.js";
import { releaseFiles } from "./files.js";
import { drawReply } from "./reply.js";

/** The request that a reply's button stands for, as `Request.then` has it on the server. */
function after(command, body, action) {
  if (action.command && action.command !== command) {
    return [action.command, { text: action.text ?? "", ...action.options }];
  }
  const replaced = action.text === null ? {} : { text: action.text, file: undefined };
  return [command, { ...body, ...replaced, ...action.options }];
}

/** `draw(reply, body)` may give `drawReply` a better `body` and `text` for the replies of `drawn`. */
export function job(drawn, draw = () => ({})) {
  const element = h("div", { className: "card result", "aria-live": "polite", hidden: true });
  let running;

  /** `pending` is the request's body, or a promise of it. */
  async function start(command, pending) {
    running?.abort();
    const controller = (running = new AbortController());
    const bar = h("progress", { "aria-label": "Progress" });
    const label = h("span", { className: "hint" }, "Working…");
    const preview = h("div", { className: "prose preview" });
    const stop = button("Stop", () => {
      controller.abort();
      element.hidden = true;
    });
    releaseFiles(element);
    fill(element, preview, h("div", { className: "actions" }, bar, label, stop));
    element.hidden = false;
    element.ariaBusy = "true";

    function onProgress(progress) {
      label.textContent = progress.label;
      if (progress.preview) preview.textContent = progress.preview;
      if (progress.total) bar.value = progress.done / progress.total;
      else bar.removeAttribute("value");
    }

    try {
      const body = await pending;
      const reply = await run(command, body, { signal: controller.signal, onProgress });
      const press = (action) => start(...after(command, body, action));
      fill(element, drawReply(reply, { press, ...(command === drawn && draw(reply, body)) }));
    } catch (error) {
      if (controller.signal.aborted) return;
      fill(element, problem(error.message));
    }
    element.ariaBusy = "false";
    element.dispatchEvent(new Event("answered", { bubbles: true }));
  }

  return { element, start };
}
