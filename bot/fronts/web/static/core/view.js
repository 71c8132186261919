// The view library, and the hooks by which a component reaches the signed-in user's state.
// Strings only ever become text nodes, so nothing that a user wrote can turn into markup.

import { useContext, useEffect, useLayoutEffect, useReducer, useState } from "../vendor/hooks.js";
import htm from "../vendor/htm.js";
import { createContext, h } from "../vendor/preact.js";

export { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "../vendor/hooks.js";
export { render } from "../vendor/preact.js";
export const html = htm.bind(h);

export const DeskContext = createContext(null);
export const useDesk = () => useContext(DeskContext);

/** A function that draws the component again, for state that lives outside it. */
export const useRedraw = () => /** @type {() => void} */ (useReducer((count) => count + 1, 0)[1]);

/**
 * State that outlasts the page and is the same in every tab. It is set by a function of its latest value.
 * @param {string} name
 * @returns {[any, (change: (old: any) => any) => void]}
 */
export function useKept(name, initial) {
  const { store } = useDesk();
  const redraw = useRedraw();
  useLayoutEffect(() => store.watch(name, redraw), [name]);
  return [store.get(name) ?? initial, (change) => store.set(name, change(store.get(name) ?? initial))];
}

/**
 * An error's message, and the function that sets the error. That the server is down is said only until it is back.
 * @returns {[string | undefined, (error: Error | null) => void]}
 */
export function useProblem() {
  const { api } = useDesk();
  const [error, setError] = useState(null);
  useEffect(() => (error?.isOutage ? api.onAnswer(() => setError(null)) : undefined), [error]);
  return [error?.message, setError];
}
