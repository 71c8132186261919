// One user's drafts and results: in memory, in an IndexedDB database of their own, and alike in all their tabs.

import { clear, createStore, entries, promisifyRequest } from "../vendor/idb-keyval.js";

const nameOf = (user) => `frostline:${user}`;
const databaseOf = (user) => createStore(nameOf(user), "work");

export class Store {
  #values = new Map();
  #watchers = new EventTarget();
  #database;
  #tabs;
  #onSet;

  /** `onErased` is called when any tab erases this user's work, and `onSet` when this tab adds to it. */
  static async open(user, { onErased, onSet }) {
    const store = new Store();
    store.#onSet = onSet;
    store.#database = databaseOf(user);
    store.#tabs = new BroadcastChannel(nameOf(user));
    store.#tabs.onmessage = ({ data }) => (data.erased ? onErased() : store.#show(data.name, data.value));
    try {
      store.#values = new Map([...(await entries(store.#database)), ...store.#values]);
    } catch {
      store.#show("unsaved", true);
    }
    return store;
  }

  /** Everyone who has work in this browser. */
  static async users() {
    const databases = await indexedDB.databases().catch(() => []);
    return databases.filter(({ name }) => name.startsWith(nameOf(""))).map(({ name }) => name.slice(nameOf("").length));
  }

  /** Close this tab's own store first, so that nothing writes the work back. */
  static async erase(user) {
    try {
      await clear(databaseOf(user));
    } catch {
      // Storage that cannot be opened holds nothing.
    }
    const tabs = new BroadcastChannel(nameOf(user));
    tabs.postMessage({ erased: true });
    tabs.close();
  }

  get(name) {
    return this.#values.get(name);
  }

  set(name, value) {
    if (!this.#tabs) return;
    this.#show(name, value);
    this.#tabs.postMessage({ name, value });
    this.#save(name, value).catch(() => this.#show("unsaved", true));
    this.#onSet();
  }

  /** Returns the function that stops the watching. */
  watch(name, watcher) {
    this.#watchers.addEventListener(name, watcher);
    return () => this.#watchers.removeEventListener(name, watcher);
  }

  close() {
    this.#tabs?.close();
    this.#tabs = null;
  }

  #show(name, value) {
    this.#values.set(name, value);
    this.#watchers.dispatchEvent(new Event(name));
  }

  async #save(name, value) {
    await this.#database("readwrite", (table) => {
      table.put(value, name);
      table.transaction.commit(); // Left to commit by itself, it would be dropped if the tab closed now.
      return promisifyRequest(table.transaction);
    });
  }
}
