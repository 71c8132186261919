// Who is signed in. All that is theirs hangs on one session object, which is dropped whole when they leave.

import { Api } from "./api.js";
import { Store } from "./store.js";
import { miniApp } from "./telegram.js";

const KEY = "frostline.key";
const USER = "frostline.user";
const RETRY_MS = 5000;
const ERASED = { notice: "All that was kept about you is erased, on this device too." };

let show;
let session = null;
let turns = 0;

const bearer = (secret) => `Bearer ${encodeURIComponent(secret)}`;

/** A Mini App is signed in by Telegram alone, whatever key this browser may hold. */
function credential() {
  if (miniApp) return `tma ${miniApp.initData}`;
  return localStorage.getItem(KEY) && bearer(localStorage.getItem(KEY));
}

/** `onChange` is given `{session, problem, notice, signedOut}` now, and whenever one of them changes. */
export function watchSession(onChange) {
  show = onChange;
  const followLink = () => {
    const secret = !miniApp && new URLSearchParams(location.hash.slice(1)).get("key");
    if (!secret) return false;
    history.replaceState(null, "", location.pathname);
    signIn(secret);
    return true;
  };
  const followTabs = () => credential() !== session?.authorization && open();
  addEventListener("hashchange", followLink);
  addEventListener("storage", ({ key }) => (key === KEY || key === null) && followTabs());
  addEventListener("pageshow", ({ persisted }) => persisted && followTabs());
  if (!followLink()) open();
}

/** A link's token works once, and buys this browser a key. A wrong key never replaces one that works. */
export async function signIn(secret) {
  try {
    const key = secret.startsWith("link_") ? await new Api().redeem(secret) : secret;
    const { user } = await new Api(bearer(key)).readSession();
    const earlier = credential();
    localStorage.setItem(USER, user);
    localStorage.setItem(KEY, key);
    if (earlier && earlier !== credential()) end(earlier);
    await open();
  } catch ({ message: problem }) {
    if (session) show({ session, problem });
    else await open({ problem });
  }
}

/** With the server down, no copy of the session's key is left anyway. */
const end = (authorization) => new Api(authorization).endSession().catch(() => {});

/** The work of any key that was used here before goes too. */
export async function signOut() {
  const { authorization } = session;
  const keyHolders = (await Store.users()).filter((user) => !user.startsWith("telegram:"));
  await dropKey(undefined, keyHolders);
  await end(authorization);
}

/** Erase the user's work from every tab and from the browser, and start afresh. */
export async function eraseWork(user) {
  close();
  await Store.erase(user);
  await open(ERASED);
}

/** Erase the work if its user has been forgotten elsewhere, which ends their epoch on the server. True if so. */
export async function followForgetting({ id, user, api, store }) {
  const kept = store.get("epoch"); // Read first, or one that began meanwhile would seem to have ended.
  if (!kept || (await api.readSession()).epoch === kept || id !== turns) return false;
  store.close();
  await eraseWork(user);
  return true;
}

/** Stamp the work with the user's epoch, once there is some. A failure is tried again at the next change. */
async function stamp(opened) {
  if (opened.store.get("epoch") || opened.isStamping) return;
  opened.isStamping = true;
  const epoch = await opened.api.beginEpoch().catch(() => "");
  if (epoch) opened.store.set("epoch", epoch);
  opened.isStamping = false;
}

function close() {
  turns += 1;
  session?.api.close();
  session?.store.close();
  session = null;
  show({});
}

async function open(messages = {}) {
  close();
  const id = turns;
  const authorization = credential();
  if (!authorization) return show({ ...messages, signedOut: true });
  const api = new Api(authorization, (problem) => id === turns && refused(authorization, problem));
  try {
    const [{ user, name, max_file_bytes: maxFileBytes }, offer] = await Promise.all([api.readSession(), api.readOffer()]);
    const store = await Store.open(user, { onErased: () => id === turns && open(ERASED), onSet: () => stamp(opened) });
    const opened = { id, authorization, user, name, maxFileBytes, offer, api, store };
    if ((await followForgetting(opened)) || id !== turns) return store.close();
    session = opened;
    show({ ...messages, session });
  } catch (error) {
    if (id === turns) show({ problem: error.message });
    if (error.isOutage) setTimeout(() => id === turns && open(messages), RETRY_MS);
  }
}

/** A refused key is gone for good, so its drafts go too. Telegram's user comes back by opening the app again. */
function refused(authorization, problem) {
  if (authorization !== credential()) return open();
  if (!miniApp) return dropKey(problem);
  close();
  show({ problem, signedOut: true });
}

async function dropKey(problem, others = []) {
  const user = session?.user ?? localStorage.getItem(USER);
  close();
  localStorage.removeItem(KEY);
  localStorage.removeItem(USER);
  await Promise.all([...new Set([user, ...others])].filter(Boolean).map(Store.erase));
  await open({ problem });
}
