// A command's running requests and its results. No request stops another, and a result stays until a new one has arrived.

import { useDesk, useEffect, useKept, useRef, useState } from "../core/view.js";

/**
 * @typedef {{id: number, command: string, body: any, reply: any}} Result
 * @typedef {{history?: boolean, confirmed?: boolean, quietly?: boolean, isNew?: boolean}} How
 */

const NONE = { results: [], at: 0 };
/** Besides those that the user keeps. */
const MAX_RESULTS = 10;
const CUT_OFF = "The page was reloaded before your last request finished. Ask again.";

export const resultsKey = (/** @type {string} */ name) => `results:${name}`;

/**
 * Results are kept under `name`; with no name, only the latest, and only while the page is open. Each has `notes`:
 * what the user has done with it. They are stored apart, since they change at each keystroke.
 * @param {string} [name]
 */
export function useJob(name) {
  const desk = useDesk();
  const [lasting, passing] = [useKept(resultsKey(name), NONE), useState(NONE)];
  const [lastingNotes, passingNotes] = [useKept(`notes:${name}`, {}), useState({})];
  const [{ results, at }, change] = name ? lasting : passing;
  const [allNotes, changeNotes] = name ? lastingNotes : passingNotes;
  const { tasks, perform, stop } = useTasks(name && `frostline.running:${desk.user}:${name}`);
  /** @type {Result} */
  const result = results[at];
  const laneOf = (/** @type {string} */ purpose) => `${result.id}:${purpose}`;

  /** Show a new result. The oldest that nobody has kept makes way. */
  function add(/** @type {Omit<Result, "id">} */ fresh) {
    const notes = (name && desk.store.get(`notes:${name}`)) || {};
    const id = Math.random();
    change((old) => {
      const all = [...old.results, { ...fresh, id }];
      const dropped = all.filter((each) => !notes[each.id]?.isKept).slice(0, name ? -MAX_RESULTS : -1);
      const left = all.filter((each) => !dropped.includes(each));
      changeNotes(() => Object.fromEntries(left.map((each) => [each.id, notes[each.id]])));
      return { results: left, at: left.length - 1 };
    });
  }

  /** Resolves to the reply, or to nothing if there was none. */
  async function start(/** @type {string} */ command, /** @type {object} */ body, /** @type {How} */ how = {}, lane = "form") {
    const reply = await perform(lane, command, body, { ...how, isNew: true });
    if (reply) add({ command, body, reply });
    return reply;
  }

  /** Ask something about the result in view. Only a request with the same `purpose` is stopped by it. */
  const ask = (/** @type {string} */ purpose, /** @type {string} */ command, /** @type {object} */ body) =>
    perform(laneOf(purpose), command, body, { history: false });

  const amend = (/** @type {object} */ fields) =>
    change((old) => ({ ...old, results: old.results.map((each) => (each.id === result.id ? { ...each, ...fields } : each)) }));

  /** Put the answer to `body` in place of the result in view, with any other `fields`. */
  async function revise(/** @type {object} */ body, fields = {}) {
    const reply = await ask("revise", result.command, body);
    if (reply) amend({ ...fields, body, reply });
    return reply;
  }

  /** Change the notes on the result in view by a function of their latest value. That keeps the result. */
  const note = (edit = (/** @type {any} */ _notes) => ({})) =>
    changeNotes((all) => ({ ...all, [result.id]: { ...all[result.id], isKept: true, ...edit(all[result.id] ?? {}) } }));

  return {
    result,
    notes: allNotes[result?.id] ?? {},
    at,
    count: results.length,
    canKeep: Boolean(name),
    tasks,
    start,
    /** A new result that follows from the one in view. */
    follow: (purpose, command, body) => start(command, body, {}, laneOf(purpose)),
    isRunning: (/** @type {string} */ purpose) => Boolean(tasks[laneOf(purpose)]?.progress),
    turnTo: (/** @type {number} */ page) => change((old) => ({ ...old, at: page })),
    add,
    ask,
    amend,
    revise,
    note,
    stop,
  };
}

/** Each request's `progress` or `error`, by its lane. The tab remembers under `flag` that one is running. */
function useTasks(/** @type {string | undefined} */ flag) {
  const desk = useDesk();
  /** @type {() => Record<string, How & {progress?: object, error?: any}>} */
  const atFirst = () => (setFlag(flag, false) ? { form: { error: new Error(CUT_OFF), isNew: true } } : {});
  const [tasks, setTasks] = useState(atFirst);
  const running = useRef(new Map()).current;
  const keepOnly = (isLeft) => setTasks((old) => Object.fromEntries(Object.entries(old).filter(isLeft)));
  const hasOutage = Object.values(tasks).some(({ error }) => error?.isOutage);
  useEffect(() => (hasOutage ? desk.api.onAnswer(endOutage) : undefined), [hasOutage]);

  function endOutage() {
    setFlag(flag, running.size > 0);
    keepOnly(([, { error }]) => !error?.isOutage);
  }

  function stop(/** @type {string} */ lane) {
    running.get(lane)?.abort();
    running.delete(lane);
    setFlag(flag, running.size > 0);
    keepOnly(([other]) => other !== lane);
  }

  async function perform(/** @type {string} */ lane, /** @type {string} */ command, body, /** @type {How} */ how) {
    const controller = new AbortController();
    const { signal } = controller;
    running.get(lane)?.abort();
    running.set(lane, controller);
    setFlag(flag, true);
    keepOnly(([, { error }]) => !error);
    const show = (task) => signal.aborted || setTasks((old) => ({ ...old, [lane]: { ...how, ...task } }));
    const onProgress = (progress) => show({ progress });
    const run = (confirmed) => desk.api.run(command, body, { history: how.history, confirmed, signal, onProgress });
    onProgress({ label: "Working" });
    try {
      const reply = await run(how.confirmed).catch(async (error) => {
        if (error.status !== 409) throw error;
        return (await desk.confirm(error.message)) ? run(true) : undefined;
      });
      if (signal.aborted) return undefined;
      stop(lane);
      if (desk.spec(command)?.category !== "writing") desk.refresh(); // It may have changed the styles.
      return reply;
    } catch (error) {
      if (signal.aborted) return undefined;
      running.delete(lane);
      if (error.status) setFlag(flag, running.size > 0); // A reload looks like a lost connection.
      show({ error });
      return undefined;
    }
  }

  return { tasks, perform, stop };
}

/** Returns whether the flag was set before. */
function setFlag(/** @type {string | undefined} */ flag, /** @type {boolean} */ isOn) {
  try {
    const wasOn = flag && sessionStorage.getItem(flag);
    if (flag && isOn) sessionStorage.setItem(flag, "1");
    else if (flag) sessionStorage.removeItem(flag);
    return Boolean(wasOn);
  } catch {
    return false; // A frame may be denied storage.
  }
}
