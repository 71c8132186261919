// The signed-in page: the header, and a tab for each panel that the server's commands allow.

import { followForgetting, signOut } from "./core/session.js";
import { miniApp } from "./core/telegram.js";
import { DeskContext, html, useDesk, useEffect, useKept, useMemo, useRef, useState } from "./core/view.js";
import { HistoryPanel } from "./panels/history.js";
import { MorePanel, SETTINGS } from "./panels/more.js";
import { PoemPanel } from "./panels/poem.js";
import { RewordPanel } from "./panels/reword.js";
import { SegmentPanel } from "./panels/segment.js";
import { WritePanel } from "./panels/write.js";
import { useConfirm } from "./parts/confirm.js";
import { capitalised, Problem } from "./parts/message.js";
import { Tabs, useRoute } from "./parts/tabs.js";

/** The commands that have a tab of their own. */
const OWN_TABS = {
  predict: { name: "write", label: "Write", Panel: WritePanel },
  spin: { name: "reword", label: "Reword", Panel: RewordPanel },
  poem: { name: "poem", label: "Poem", Panel: PoemPanel },
  segment: { name: "segment", label: "Segment", Panel: SegmentPanel },
};
const COMMON_TABS = [
  { name: "history", label: "History", Panel: HistoryPanel },
  { name: "more", label: "More", Panel: MorePanel },
];
/** Commands that make sense only in a chat. */
const FOR_CHATS = ["cancel", "chain", "daily", "help", "listen", "start"];
const REFRESH_MS = 5000;

/** The address of the place where a command is used, if the page has one. */
function placeOf(command) {
  if (FOR_CHATS.includes(command)) return null;
  if (command === "history") return command;
  if (command === "translate") return OWN_TABS.spin.name;
  return OWN_TABS[command]?.name ?? `more/${SETTINGS[command] ?? `tools/${command}`}`;
}

const labelOf = (command) => OWN_TABS[command]?.label ?? capitalised(command);

export function Masthead({ children }) {
  return html`<header><h1><img src="static/icon.svg" alt="" width="28" height="28" /><span>Frostline</span></h1>${children}</header>`;
}

export function Desk({ session, problem, notice }) {
  const [offer, refresh] = useOffer(session);
  const [confirm, dialog] = useConfirm();
  const [complaint, complain] = useState(null);
  const desk = useMemo(() => {
    const spec = (command) => offer.specs.find(({ name }) => name === command);
    return { ...session, ...offer, spec, refresh, confirm, complain, placeOf, labelOf };
  }, [offer]);
  const [place] = useRoute();
  useEffect(() => complain(null), [place]);
  useEffect(() => (complaint?.isOutage ? session.api.onAnswer(() => complain(null)) : undefined), [complaint]);

  const own = offer.specs.filter(({ name }) => name in OWN_TABS).map((spec) => ({ ...OWN_TABS[spec.name], spec }));
  const ordered = Object.values(OWN_TABS).flatMap(({ name }) => own.filter((tab) => tab.name === name));
  return html`
    <${DeskContext} value=${desk}>
      <${Masthead}><${Account} /><//>
      <main>
        <${Problem} text=${complaint?.message || problem} />
        <${Unsaved} />
        ${notice && html`<p class="notice" role="status">${notice}</p>`}
        <${Tabs} label="Tools" tabs=${[...ordered, ...COMMON_TABS]} />
      </main>
      ${dialog}
    <//>`;
}

/** The commands and styles on offer, and the style in force. A chat, a plugin or another tab may change them. */
function useOffer(session) {
  const [offer, setOffer] = useState(session.offer);
  const asked = useRef(0);

  async function refresh() {
    const turn = ++asked.current;
    // After a failure the last offer stays, and is soon asked for again.
    const [found] = await Promise.all([session.api.readOffer(), followForgetting(session)]).catch(() => []);
    if (found && turn === asked.current) setOffer((old) => (JSON.stringify(old) === JSON.stringify(found) ? old : found));
  }

  useEffect(() => {
    const ifSeen = () => document.hidden || refresh();
    const timer = setInterval(ifSeen, REFRESH_MS);
    const listening = new AbortController();
    for (const event of ["focus", "visibilitychange"]) addEventListener(event, ifSeen, { signal: listening.signal });
    return () => {
      clearInterval(timer);
      listening.abort();
    };
  }, []);
  return [offer, refresh];
}

function Account() {
  const { api, name, style, styles, refresh, confirm, complain } = useDesk();
  const [choosing, setChoosing] = useState(null);
  const inForce = styles.some((each) => each.name === style) ? style : "";

  async function choose({ target: { value } }) {
    setChoosing(value);
    complain(
      await api.chooseStyle(value).then(
        () => null,
        (error) => error,
      ),
    );
    await refresh();
    setChoosing(null);
  }

  async function leave() {
    const question = `This erases all drafts kept in this browser, any other key's too. Your history stays, and \`frostline keys link ${name}\` lets you back in.`;
    if (await confirm(question, "Sign out")) signOut();
  }

  return html`
    <div class="account">
      <label for="style">Style</label>
      <select id="style" value=${choosing ?? inForce} aria-busy=${choosing !== null} onChange=${choose}>
        <option value="">default</option>
        ${styles.map(({ name, kind }) => html`<option key=${name} value=${name}>${kind === "private" ? `${name} (yours)` : name}</option>`)}
      </select>
      <a class="who" href="#more/data" title="Signed in as ${name}">${name}</a>
      ${!miniApp && html`<button class="quiet" onClick=${leave}>Sign out</button>`}
    </div>`;
}

function Unsaved() {
  const [unsaved] = useKept("unsaved", false);
  return html`<${Problem} text=${unsaved && "This browser's storage is full or turned off, so your work will not outlast the page."} />`;
}
