// The server's HTTP API, as one user. Every failure is an Error whose message is fit for the user.

import { decodeFile, encodeFile } from "./files.js";

const UNREACHABLE = "The server cannot be reached. Check that it is running, then try again.";

const failure = (message, status) => Object.assign(new Error(message), { status });

export class Api {
  #authorization;
  #onRefused;
  #open = new AbortController();

  /** It keeps its own credential, so a tab never acts as someone who has since signed in from another. */
  constructor(authorization = "", onRefused = () => {}) {
    this.#authorization = authorization;
    this.#onRefused = onRefused;
  }

  /** Stop what is running, and send nothing more. */
  close = () => this.#open.abort();

  redeem = async (link) => (await this.#json("POST", "v1/sign-in", { link })).key;
  readSession = () => this.#json("GET", "v1/session");
  beginEpoch = async () => (await this.#json("PUT", "v1/session/epoch")).epoch;
  endSession = () => this.#send("DELETE", "v1/session");
  chooseStyle = (style) => this.#send("PUT", "v1/style", { style });
  readHistory = (query, signal) => this.#json("GET", `v1/history?${new URLSearchParams(query)}`, undefined, { signal });
  sendToSelf = (message) => this.#send("POST", "v1/telegram/messages", message);

  async readOffer() {
    const [{ commands }, styles] = await Promise.all([this.#json("GET", "v1/commands"), this.#json("GET", "v1/style")]);
    return { specs: commands, ...styles };
  }

  /**
   * Run a command and return its reply. Files are `File`s, both ways. With `history: false` the request leaves
   * no trace. Unless it is `confirmed`, one that would destroy something fails with status 409 and a question.
   */
  async run(command, body, { history = true, confirmed = false, signal, onProgress } = {}) {
    const path = `v1/commands/${command}?history=${history}&ask=${!confirmed}`;
    const response = await this.#send("POST", path, body, { signal, accept: "text/event-stream" });
    for await (const [event, data] of eventsIn(response.body)) {
      if (event === "reply") return { ...data, files: (data.files ?? []).map(decodeFile) };
      if (event === "error") throw failure(data.error, data.status);
      onProgress?.(data);
    }
    throw failure("The server stopped before it answered. Try again.");
  }

  async #json(...request) {
    return (await this.#send(...request)).json();
  }

  async #send(method, path, body, { signal, accept = "application/json" } = {}) {
    const sent = body?.file ? { ...body, file: await encodeFile(body.file) } : body;
    const response = await fetch(path, {
      method,
      headers: { Authorization: this.#authorization, Accept: accept, "Content-Type": "application/json" },
      body: JSON.stringify(sent, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)),
      signal: AbortSignal.any([this.#open.signal, signal ?? this.#open.signal]),
    }).catch(() => {
      throw failure(UNREACHABLE);
    });
    if (response.ok) return response;
    const { error } = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
    if (response.status === 401 || response.status === 403) this.#onRefused(error);
    throw failure(error, response.status);
  }
}

/** `EventSource` can send neither a body nor a key. Each of our events is one name and one line of JSON. */
async function* eventsIn(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({}));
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
