// The server's HTTP API. Every failure is an Error whose message is fit for the user.

import { key } from "./session.js";

/** Fires "refused" when the stored key stops working. */
export const events = new EventTarget();

async function send(method, path, { body, signal, accept = "application/json", secret } = {}) {
  const headers = {
    Authorization: `Bearer ${encodeURIComponent(secret ?? key())}`,
    Accept: accept,
    "Content-Type": "application/json",
  };
  const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server cannot be reached. Check that it is running, then try again.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (response.status === 401 && !secret) events.dispatchEvent(new CustomEvent("refused", { detail: error }));
  throw new Error(error);
}

const json = async (...request) => (await send(...request)).json();

/** A link's token works once, and buys this browser a key of its own. Anything else is a key already. */
export const redeem = async (secret) =>
  secret.startsWith("link_") ? (await json("POST", "v1/sign-in", { body: { link: secret }, secret })).key : secret;
export const checkKey = (secret) => json("GET", "v1/style", { secret });
export const listCommands = async () => (await json("GET", "v1/commands")).commands;
export const readHistory = (skip) => json("GET", `v1/history?skip=${skip}`);
export const readStyle = () => json("GET", "v1/style");
export const chooseStyle = (style) => json("PUT", "v1/style", { body: { style } });

/** Run a command and return its reply. With `history: false` the request leaves no trace. */
export async function run(command, body, { history = true, signal, onProgress } = {}) {
  const path = `v1/commands/${command}${history ? "" : "?history=false"}`;
  const response = await send("POST", path, { body, signal, accept: "text/event-stream" });
  for await (const [event, data] of eventsIn(response.body)) {
    if (event === "reply") return data;
    if (event === "error") throw new Error(data.error);
    onProgress?.(data);
  }
  throw new Error("The server stopped before it answered. Try again.");
}

/** `EventSource` can send neither a body nor a key. Each of our events is one name and one line of JSON. */
async function* eventsIn(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({}));
    if (value === undefined) return;
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, event, data] = block.match(/^event: (\w+)\ndata: (.*)$/s);
      yield [event, JSON.parse(data)];
    }
  }
}
