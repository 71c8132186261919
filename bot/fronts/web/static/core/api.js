// The server's HTTP API, as one user. Every failure is an Error whose message is fit for the user.

import { decodeFile, encodeFile, wellFormed } from "./encoding.js";

const UNREACHABLE = "The server cannot be reached. Check that it is running, then try again.";

/** What a proxy answers for a server that is down. */
const GATEWAY_ERRORS = [502, 503, 504];

const failure = (/** @type {string} */ message, details = {}) => Object.assign(new Error(message), details);

export class Api {
  #authorization;
  #onRefused;
  #open = new AbortController();
  #watchers = new Set();

  /** It keeps its own credential, so a tab never acts as someone who has since signed in from another. */
  constructor(authorization = "", onRefused = (/** @type {string} */ _problem) => {}) {
    this.#authorization = authorization;
    this.#onRefused = onRefused;
  }

  /** Stop what is running, and send nothing more. */
  close = () => this.#open.abort();

  /**
   * Call `watcher` whenever the server answers well, with the command's name if it ran one. So an error that
   * `isOutage` can go. Returns the function that stops the watching.
   * @param {(command?: string) => void} watcher
   */
  onAnswer(watcher) {
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }

  redeem = async (link) => (await this.#json("POST", "v1/sign-in", { link })).key;
  readSession = () => this.#json("GET", "v1/session");
  beginEpoch = async () => (await this.#json("PUT", "v1/session/epoch")).epoch;
  endSession = () => this.#json("DELETE", "v1/session");
  chooseStyle = (style) => this.#json("PUT", "v1/style", { style });
  readHistory = (query, signal) => this.#json("GET", `v1/history?${new URLSearchParams(query)}`, undefined, { signal });
  sendToSelf = (message) => this.#json("POST", "v1/telegram/messages", message);

  async readOffer() {
    const [{ commands, abilities }, styles] = await Promise.all([
      this.#json("GET", "v1/commands"),
      this.#json("GET", "v1/style"),
    ]);
    return { specs: commands, hasWriter: abilities?.writer ?? true, ...styles };
  }

  /**
   * Run a command and return its reply. Files are `File`s, both ways. With `history: false` the request leaves
   * no trace. Unless it is `confirmed`, one that would destroy something fails with status 409 and a question.
   * @param {string} command
   * @param {object} body
   * @param {{history?: boolean, confirmed?: boolean, signal?: AbortSignal, onProgress?: (progress: any) => void}} how
   */
  run(command, body, { history = true, confirmed = false, signal, onProgress } = {}) {
    const path = `v1/commands/${command}?history=${history}&ask=${!confirmed}`;
    return this.#request("POST", path, body, { signal, command }, async (response) => {
      for await (const [event, data] of eventsIn(response.body)) {
        if (event === "reply") return { ...data, files: (data.files ?? []).map(decodeFile) };
        if (event === "error") throw failure(data.error, { status: data.status });
        onProgress?.(data);
      }
      throw failure("The server stopped before it answered. Try again.");
    });
  }

  #json(method, path, body = undefined, how = {}) {
    return this.#request(method, path, body, how, (response) => (response.status === 204 ? undefined : response.json()));
  }

  /** Resolves to what `read` makes of the response. It ends with `signal` or with this object. */
  async #request(method, path, body, { signal = undefined, command = undefined }, read) {
    const request = new AbortController();
    for (const reason of [this.#open.signal, signal]) {
      if (reason?.aborted) request.abort();
      reason?.addEventListener("abort", () => request.abort(), { signal: request.signal });
    }
    try {
      const sent = body?.file ? { ...body, file: await encodeFile(body.file) } : body;
      const accept = command ? "text/event-stream" : "application/json";
      const response = await fetch(path, {
        method,
        headers: { Authorization: this.#authorization, Accept: accept, "Content-Type": "application/json" },
        body: JSON.stringify(sent, (_, value) => (typeof value === "string" ? wellFormed(value) : value)),
        signal: request.signal,
      }).catch(() => {
        throw failure(UNREACHABLE, { isOutage: true });
      });
      if (!response.ok) throw await this.#refusal(response);
      const answer = await read(response);
      for (const watcher of this.#watchers) watcher(command);
      return answer;
    } finally {
      request.abort(); // Which also drops the listeners.
    }
  }

  async #refusal(/** @type {Response} */ response) {
    const { status } = response;
    const { error } = await response.json().catch(() => ({}));
    if (!error && GATEWAY_ERRORS.includes(status)) return failure(UNREACHABLE, { status, isOutage: true });
    const message = error ?? `The server answered ${status}.`;
    if (status === 401 || status === 403) this.#onRefused(message);
    return failure(message, { status });
  }
}

/** `EventSource` can send neither a body nor a key. Each of our events is one name and one line of JSON. */
async function* eventsIn(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) return;
    rest += value;
    if (!value.includes("\n")) continue;
    const blocks = rest.split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, event, data] = block.match(/^event: (\w+)\ndata: (.*)$/s);
      yield [event, JSON.parse(data)];
    }
  }
}
