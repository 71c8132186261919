// The key that this browser signs in with.

const KEY = "frostline.key";

export const key = () => localStorage.getItem(KEY);

export function signIn(secret) {
  localStorage.setItem(KEY, secret);
}

export function signOut() {
  localStorage.removeItem(KEY);
  sessionStorage.clear();
}

/** The key in a sign-in link, which is then taken out of the address bar. */
export function takeKeyFromLink() {
  const secret = new URLSearchParams(location.hash.slice(1)).get("key");
  if (secret) history.replaceState(null, "", location.pathname);
  return secret;
}
