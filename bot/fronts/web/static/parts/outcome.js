// Draws a job: what is running or has failed, the result in view, and the way to the others.

import { html, useEffect, useLayoutEffect, useRef } from "../core/view.js";
import { Message, Problem } from "./message.js";
import { Reply } from "./reply.js";

/** The request that a reply's button stands for, as `Request.then` has it on the server. */
export function after({ command, body }, action) {
  if (action.command && action.command !== command) return [action.command, { text: action.text ?? "", ...action.options }];
  const replaced = action.text === null ? {} : { text: action.text, file: undefined };
  return [command, { ...body, ...replaced, ...action.options }];
}

function AnyResult({ job }) {
  return html`<${Reply} job=${job} onPress=${(action) => job.follow(action.label, ...after(job.result, action))} />`;
}

const PlainPreview = ({ text }) => html`<div class="prose">${text}</div>`;

/** `Result` is given the job, and `Preview` the answer so far. */
export function Outcome({ job, Result = AnyResult, Preview = PlainPreview }) {
  const { result } = job;
  const tasks = Object.entries(job.tasks).map(([lane, task]) => ({ ...task, lane, onStop: () => job.stop(lane) }));
  const [coming, lesser] = [tasks.filter(({ isNew }) => isNew), tasks.filter(({ isNew }) => !isNew)];
  const card = useRef(null);
  const isAwaited = coming.some(({ progress, quietly }) => progress && !quietly);
  const wasAwaited = useRef(false);
  useEffect(() => {
    // The start of a new answer comes into view, with as much of the form above it as fits.
    const top = card.current?.getBoundingClientRect().top;
    if ((isAwaited || wasAwaited.current) && (top < 0 || top > innerHeight / 2)) card.current.scrollIntoView({ block: "start" });
    wasAwaited.current = isAwaited;
  }, [isAwaited]);

  // A button that brings another result goes with the old one, and would take the focus along.
  const hadFocus = card.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body) card.current?.focus({ preventScroll: true });
  });

  if (!(tasks.length || result)) return null;
  return html`
    <div class="card result" tabindex="-1" ref=${card} aria-busy=${tasks.some(({ progress }) => progress)}>
      ${coming.map(
        (task) => html`
        <div key=${task.lane} class="stack coming">
          <${Status} ...${task} />
          ${task.progress?.preview && html`<div class="preview"><${Preview} text=${task.progress.preview} /></div>`}
        </div>`,
      )}
      ${
        result &&
        html`
        <div key=${result.id} class="stack answer">
          <${Result} job=${job} />
        </div>`
      }
      ${job.canKeep && html`<${Pager} job=${job} />`}
      ${lesser.length > 0 && html`<div class="stack floating">${lesser.map((task) => html`<${Status} key=${task.lane} ...${task} />`)}</div>`}
    </div>`;
}

const roughly = (seconds) => (seconds < 90 ? `${5 * Math.ceil(seconds / 5)} s` : `${Math.round(seconds / 60)} min`);

function Status({ progress, error, onStop }) {
  if (error)
    return html`<div class="status"><${Problem} text=${error.message} /><button class="quiet" onClick=${onStop}>Close</button></div>`;
  const { label, done, total, seconds_left: seconds } = progress;
  return html`
    <div class="status">
      ${total ? html`<progress key="known" value=${done / total} aria-label="Progress" />` : html`<progress key="unknown" aria-label="Progress" />`}
      <span class="hint" role="status"><${Message} text=${label} />${seconds ? `, about ${roughly(seconds)} left` : "…"}</span>
      <button onClick=${onStop}>Stop</button>
    </div>`;
}

function Pager({ job: { at, count, turnTo, notes, note } }) {
  return (
    count > 1 &&
    html`
    <div class="pager" role="group" aria-label="Results">
      <button class="quiet" aria-disabled=${at === 0} onClick=${() => turnTo(Math.max(at - 1, 0))}>‹ Earlier</button>
      <span class="hint" role="status">${at + 1} of ${count}</span>
      <button class="quiet" aria-disabled=${at === count - 1} onClick=${() => turnTo(Math.min(at + 1, count - 1))}>Later ›</button>
      <label class="tick" title="Newer results will not push this one out.">
        <input type="checkbox" checked=${Boolean(notes.isKept)} onChange=${({ target }) => note(() => ({ isKept: target.checked }))} />Keep
      </label>
    </div>`
  );
}
