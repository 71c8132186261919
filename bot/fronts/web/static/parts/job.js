// One command at a time, and its results. A result stays until a new one has arrived, whatever happens meanwhile.

import { html, useDesk, useEffect, useKept, useRef, useState } from "../core/view.js";
import { Message, Problem } from "./message.js";
import { Reply } from "./reply.js";

const NONE = { results: [], at: 0 };
const MAX_RESULTS = 10;

export const resultsKey = (command) => `results:${command}`;

/**
 * A result is `{id, command, body, reply}`. The last few are kept under `name`; with no name, only the latest,
 * and only while the page is open.
 */
export function useJob(name) {
  const desk = useDesk();
  const [lasting, passing] = [useKept(resultsKey(name), NONE), useState(NONE)];
  const [{ results, at }, change] = name ? lasting : passing;
  const [status, setStatus] = useState({});
  const running = useRef(null);
  const result = results[at];

  /** Resolves to the reply once `place` has put it among the results, or to nothing if there was none. */
  async function perform(command, body, place, { revising, history, confirmed = false, quietly } = {}) {
    running.current?.controller.abort();
    const controller = new AbortController();
    const { signal } = controller;
    running.current = { controller, body, revising };
    const onProgress = (progress) => signal.aborted || setStatus({ progress, revising, quietly });
    const run = (confirmed) => desk.api.run(command, body, { history, confirmed, signal, onProgress });
    onProgress({ label: "Working" });
    let reply, problem;
    try {
      reply = await run(confirmed).catch(async (error) => {
        if (error.status !== 409) throw error;
        return (await desk.confirm(error.message)) ? run(true) : undefined;
      });
    } catch (error) {
      problem = error.message;
    }
    if (signal.aborted) return undefined;
    running.current = null;
    if (reply) change((old) => place(old, reply));
    setStatus({ problem, revising });
    if (desk.spec(command)?.category !== "writing") desk.refresh(); // It may have changed the styles.
    return reply;
  }

  /** `how` may say that it is `confirmed` already, or runs `quietly`, with no scrolling to it. */
  function start(command, body, how) {
    return perform(command, body, (old, reply) => {
      const all = [...old.results, { id: Math.random(), command, body, reply }].slice(name ? -MAX_RESULTS : -1);
      return { results: all, at: all.length - 1 };
    }, how);
  }

  const amended = (old, fields) => ({ ...old, results: old.results.map((each) => (each.id === result.id ? { ...each, ...fields } : each)) });

  /**
   * Ask for the result in view again, with the fields that `edit(body)` gives. It builds on a revision that is still
   * running, or else on the result's own body and the options that `hold` it as it is.
   */
  function revise(edit, hold = {}) {
    const base = running.current?.revising === result.id ? running.current.body : { ...result.body, ...result.reply.replay, ...hold };
    const body = { ...base, ...edit(base) };
    return perform(result.command, body, (old, reply) => amended(old, { body, reply }), { revising: result.id, history: false });
  }

  /** Run a command whose reply becomes the field `as` of the result in view. */
  function attach(as, command, body) {
    return perform(command, body, (old, reply) => amended(old, { [as]: reply }), { revising: result.id });
  }

  function stop() {
    running.current?.controller.abort();
    running.current = null;
    setStatus({});
  }

  const turnTo = (page) => change((old) => ({ ...old, at: page }));
  return { ...status, result, at, count: results.length, start, revise, attach, stop, turnTo };
}

/** The request that a reply's button stands for, as `Request.then` has it on the server. */
function after({ command, body }, action) {
  if (action.command && action.command !== command) return [action.command, { text: action.text ?? "", ...action.options }];
  const replaced = action.text === null ? {} : { text: action.text, file: undefined };
  return [command, { ...body, ...replaced, ...action.options }];
}

function AnyResult({ job }) {
  return html`<${Reply} reply=${job.result.reply} onPress=${(action) => job.start(...after(job.result, action))} />`;
}

const PlainPreview = ({ text }) => html`<div class="prose">${text}</div>`;

/** A job's progress or error, above its result. `Result` is given the job, and `Preview` the answer so far. */
export function Outcome({ job, Result = AnyResult, Preview = PlainPreview }) {
  const { progress, problem, revising, result } = job;
  const card = useRef();
  const isNew = Boolean(progress && !revising && !job.quietly);
  const wasNew = useRef(false);
  useEffect(() => {
    // The start of a new answer comes into view, with as much of the form above it as fits.
    const top = card.current?.getBoundingClientRect().top;
    if ((isNew || wasNew.current) && (top < 0 || top > innerHeight / 2)) card.current.scrollIntoView({ block: "start" });
    wasNew.current = isNew;
  }, [isNew]);

  if (!(progress || problem || result)) return null;
  return html`
    <div class="card result" ref=${card} aria-busy=${Boolean(progress)}>
      ${(progress || problem) && html`
        <div class=${revising ? "status floating" : "status"}>
          ${progress && html`<${Progress} ...${progress} onStop=${job.stop} />`}
          <${Problem} text=${problem} />
          ${problem && revising && html`<button class="quiet" onClick=${job.stop}>Close</button>`}
        </div>`}
      ${isNew && progress.preview && html`<div class="preview"><${Preview} text=${progress.preview} /></div>`}
      ${result && html`
        <div key=${result.id} class=${isNew ? "stack answer earlier" : "stack answer"}>
          <${Result} job=${job} />
          <${Pager} job=${job} />
        </div>`}
    </div>`;
}

const roughly = (seconds) => (seconds < 90 ? `${5 * Math.ceil(seconds / 5)} s` : `${Math.round(seconds / 60)} min`);

function Progress({ label, done, total, seconds_left: seconds, onStop }) {
  return html`
    ${total ? html`<progress key="known" value=${done / total} aria-label="Progress" />` : html`<progress key="unknown" aria-label="Progress" />`}
    <span class="hint" role="status"><${Message} text=${label} />${seconds ? `, about ${roughly(seconds)} left` : "…"}</span>
    <button onClick=${onStop}>Stop</button>`;
}

function Pager({ job: { at, count, turnTo } }) {
  return count > 1 && html`
    <nav class="pager" aria-label="Results">
      <button class="quiet" disabled=${at === 0} onClick=${() => turnTo(at - 1)}>‹ Earlier</button>
      <span class="hint">${at + 1} of ${count}</span>
      <button class="quiet" disabled=${at === count - 1} onClick=${() => turnTo(at + 1)}>Later ›</button>
    </nav>`;
}
