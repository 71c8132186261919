// The Mini App's side of Telegram's protocol (core.telegram.org/api/web-events), so that no script loads from there.

import { wellFormed } from "./encoding.js";

const LAUNCH = "frostline.launch";
const WEB_CLIENT = "https://web.telegram.org";
/** Which of Telegram's theme colours each of the page's is. */
const COLOURS = {
  "--page": "secondary_bg_color",
  "--card": "bg_color",
  "--ink": "text_color",
  "--accent": "button_color",
  "--on-accent": "button_text_color",
  "--link": "link_color",
};
/** The rest are a theme colour with an opacity, in hex. */
const SHADES = {
  "--soft": ["text_color", "b3"],
  "--faint": ["text_color", "99"],
  "--rule": ["text_color", "26"],
  "--tint": ["button_color", "2e"],
};
/** What a native client adds to the page, or calls in it. */
const client = /** @type {any} */ (window);
/** The longest share link that every client is known to take. */
const MAX_SHARE_LINK = 2000;

/** `{initData}` inside Telegram, and null elsewhere. */
export const miniApp = launch();

/** Ask for a chat, and put the text in its message box. False if it is too long, or would be refused as an inline query. */
export function offerToChat(text) {
  const path = `/share/url?url=${encodeURIComponent(wellFormed(text))}`;
  if (path.length > MAX_SHARE_LINK || text.trimStart().startsWith("@")) return false;
  post("web_app_open_tg_link", { path_full: path });
  return true;
}

/** The launch parameters come in the fragment. They leave the address bar, and are kept for a reload. */
function launch() {
  let fragment = location.hash.slice(1);
  const isFresh = new URLSearchParams(fragment).has("tgWebAppData");
  try {
    if (isFresh) sessionStorage.setItem(LAUNCH, fragment);
    fragment = sessionStorage.getItem(LAUNCH) ?? "";
    if (isFresh) history.replaceState(null, "", location.pathname);
  } catch {
    // A frame may be denied storage. The parameters then stay where they are.
  }
  const parameters = new URLSearchParams(fragment);
  if (!parameters.has("tgWebAppData")) return null;

  listen();
  applyTheme(parsed(parameters.get("tgWebAppThemeParams")));
  post("web_app_request_theme");
  post("web_app_set_header_color", { color_key: COLOURS["--page"] });
  post("web_app_setup_swipe_behavior", { allow_vertical_swipe: false }); // Or scrolling a draft closes the app.
  post("web_app_expand");
  post("web_app_ready");
  return { initData: parameters.get("tgWebAppData") };
}

function post(eventType, eventData = {}) {
  if (client.TelegramWebviewProxy) client.TelegramWebviewProxy.postEvent(eventType, JSON.stringify(eventData));
  else if (parent !== window) parent.postMessage(JSON.stringify({ eventType, eventData }), WEB_CLIENT);
}

/** Native clients call one of two globals, and the web client posts a message. */
function listen() {
  const receiveEvent = (eventType, eventData) => eventType === "theme_changed" && applyTheme(eventData?.theme_params);
  client.Telegram = { WebView: { receiveEvent } };
  client.TelegramGameProxy = { receiveEvent };
  addEventListener("message", ({ origin, source, data }) => {
    const message = origin === WEB_CLIENT && source === parent && parsed(data);
    if (message) receiveEvent(message.eventType, message.eventData);
  });
  // A client that keeps the page loaded opens it again by changing the fragment, perhaps as another account.
  addEventListener("hashchange", ({ newURL }) => {
    if (!newURL.includes("tgWebAppData=")) return;
    history.replaceState(null, "", newURL);
    location.reload();
  });
}

function applyTheme(theme) {
  const colour = (name) => (/^#[0-9a-f]{6}$/i.test(theme?.[name]) ? theme[name] : "");
  const background = colour("bg_color");
  if (!background) return;
  const { classList, style } = document.documentElement;
  for (const [variable, name] of Object.entries(COLOURS)) style.setProperty(variable, colour(name));
  for (const [variable, [name, alpha]] of Object.entries(SHADES))
    style.setProperty(variable, colour(name) && colour(name) + alpha);
  const [red, green, blue] = background.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  style.colorScheme = 0.299 * red + 0.587 * green + 0.114 * blue < 128 ? "dark" : "light"; // By luma.
  classList.add("themed");
}

function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}
