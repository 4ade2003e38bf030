// The token and the viewer's preferences. A tab keeps the token that it began with, so two people can
// share a browser; a new tab takes the one last signed in with.
import { read, write } from "./storage.js";

const TOKEN = "poque.token";
let held = read("sessionStorage", TOKEN) ?? read("localStorage", TOKEN) ?? "";

export function token() {
  return held;
}

export function keepToken(value) {
  held = value;
  write("sessionStorage", TOKEN, value);
  write("localStorage", TOKEN, value);
}

/** Forgets this tab's token, but not one that another tab has signed in with since. */
export function dropToken() {
  if (read("localStorage", TOKEN) === held) write("localStorage", TOKEN, "");
  held = "";
  write("sessionStorage", TOKEN, "");
}

/** A director's tab may also hold the tokens of new members. */
export function signOut() {
  keepToken("");
  write("sessionStorage", "poque.invitations", "");
}

/** Takes a token or a whole invitation link. Anything that a header could not carry is no token. */
export function tokenIn(typed) {
  const found = (/token=([^&\s]+)/.exec(typed)?.[1] ?? typed).trim();
  return /^[!-~]{1,200}$/.test(found) ? found : "";
}

export function prefers(name, byDefault) {
  return (read("localStorage", `poque.${name}`) ?? String(byDefault)) === "true";
}

export function prefer(name, isOn) {
  write("localStorage", `poque.${name}`, String(isOn));
}

/** Anything that JSON can hold, for all tabs. */
export function remember(name, value) {
  write("localStorage", `poque.${name}`, JSON.stringify(value));
}

export function recall(name, byDefault) {
  return JSON.parse(read("localStorage", `poque.${name}`)) ?? byDefault;
}
