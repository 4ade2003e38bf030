// The strip above every page.

import { preferencesButton } from "../calls/preferences.js";
import { isDirector } from "../lib/accounts.js";
import { h, render } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { named } from "../lib/lists.js";

/** With no account, `onSignIn` is given only on a page that a visitor can read. */
export function showMasthead({ account, onSignIn, onSignOut, onReopen }) {
  const here = location.hash || to.lobby;
  // A link to the present address changes nothing, though the door or a refusal may stand in the page's place.
  const link = (selector, href, content, isCurrent = here === href) =>
    h(
      selector,
      { href, "aria-current": isCurrent && "page", onclick: here === href ? reopen : null },
      content,
    );
  const reopen = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    onReopen();
  };
  const pages = [
    link("a", to.lobby, "Lobby"),
    link("a", to.ratings, "Ratings"),
    account && link("a", to.myHands, "My hands"),
    isDirector(account) && link("a", to.club.events, "Club", here.startsWith("#/club/")),
  ];
  render(
    document.getElementById("masthead"),
    link("a.wordmark", to.lobby, "Poque", false),
    (account || onSignIn) && h("nav", { "aria-label": "Pages" }, pages),
    account && link("a.viewer", to.player(account.id), named(account)),
    account && preferencesButton("Preferences", "button.plain"),
    account && h("button.plain", { onclick: onSignOut, guard: account.id }, "Sign out"),
    !account && onSignIn && h("button.plain.way-in", { onclick: onSignIn, guard: true }, "Sign in"),
  );
}
