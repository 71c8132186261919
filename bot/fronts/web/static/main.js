// Signs in, and lays out the panels that the server's commands allow.

import { checkKey, events, listCommands, redeem } from "./api.js";
import { fill, withCode } from "./dom.js";
import { corpusPanel } from "./panels/corpus.js";
import { historyPanel } from "./panels/history.js";
import { morePanel } from "./panels/more.js";
import { poemPanel } from "./panels/poem.js";
import { segmentPanel } from "./panels/segment.js";
import { spinPanel } from "./panels/spin.js";
import { writePanel } from "./panels/write.js";
import { key, signIn, signOut, takeKeyFromLink } from "./session.js";
import { loadStyles, picker, saveStyle } from "./styles.js";
import { tabs } from "./tabs.js";

const byId = (id) => document.getElementById(id);

/** The commands that have a tab of their own: each one's label and panel. */
const OWN_TABS = {
  predict: ["Write", writePanel],
  spin: ["Spin", spinPanel],
  poem: ["Poem", poemPanel],
  segment: ["Segment", segmentPanel],
  stats: ["Corpus", corpusPanel],
};

/** Commands that make sense only in a chat. */
const FOR_CHATS = ["cancel", "help", "start"];

const complain = (message) => fill(byId("problem"), withCode(message));

/** Run a step, and show its failure at the top of the page. */
async function attempt(step) {
  try {
    await step();
    complain("");
  } catch (error) {
    complain(error.message);
  }
}

function show(signedIn) {
  byId("sign-in").hidden = signedIn;
  byId("account").hidden = byId("desk").hidden = !signedIn;
}

async function openDesk() {
  const [specs] = await Promise.all([listCommands(), loadStyles()]);
  const named = (name, panel) => ({ name: name.toLowerCase(), label: name, ...panel });
  const own = Object.entries(OWN_TABS).flatMap(([command, [label, panel]]) => {
    return specs.filter(({ name }) => name === command).map((spec) => named(label, panel(spec)));
  });
  const more = morePanel([...Object.keys(OWN_TABS), ...FOR_CHATS, "history"]);
  fill(byId("desk"), tabs([...own, named("History", historyPanel()), named("More", more)]));
  show(true);
  if (location.hash === "#write") byId("desk").querySelector("textarea").focus();
}

/** A new key is checked first, so that a wrong one never replaces one that works. */
function enter(secret) {
  return attempt(async () => {
    const built = byId("desk").hasChildNodes();
    try {
      secret &&= await redeem(secret);
      if (secret) await checkKey(secret).then(() => signIn(secret));
      if (built) location.reload(); // The panels hold the last key's text, listeners and timers.
    } finally {
      if (!key()) show(false);
      else if (!built) await openDesk();
    }
  });
}

events.addEventListener("refused", ({ detail }) => {
  show(false);
  complain(detail);
});
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  enter(byId("key").value.trim().split("#key=").pop());
  event.target.reset();
};
byId("sign-out").onclick = () => {
  if (!confirm("Sign out? You will need this key again to get back to its history.")) return;
  signOut();
  location.reload();
};
picker.onchange = () => attempt(saveStyle);
byId("desk").addEventListener("answered", ({ target }) => target.closest("#panel-more") && attempt(loadStyles));
addEventListener("hashchange", () => location.hash.startsWith("#key=") && enter(takeKeyFromLink()));
enter(takeKeyFromLink());
