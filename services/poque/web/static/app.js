// Signs the viewer in and shows the page that the address names.

import { abilities, call, command, Refusal } from "./lib/api.js";
import { isDirector } from "./lib/accounts.js";
import { attempt } from "./lib/dialogs.js";
import { h, render } from "./lib/dom.js";
import { to } from "./lib/links.js";
import { named } from "./lib/lists.js";
import { keepToken, token, tokenIn } from "./lib/session.js";
import { isIn, isOver } from "./lib/words.js";
import { doorPage } from "./pages/door.js";
import { routeOf } from "./routes.js";

const main = document.getElementById("page");
let account = null;
let visit = new AbortController();

async function open() {
  const invitation = takeInvitation();
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const show = (title, ...content) => {
    if (signal.aborted) return;
    document.title = `${title} · Poque`;
    render(main, ...content);
  };
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  render(main);
  try {
    if (token()) account ??= (await call("AccountService/GetAccount")).account;
    if (account && invitation?.has("tournament")) await answer(invitation);
    if (signal.aborted) return;
    render(document.getElementById("masthead"), masthead());
    const route = routeOf(location.hash);
    if (!account && !route?.isPublic) return doorPage({ show, signIn });
    if (!route) throw new Refusal("not_found", "NO_PAGE", "There is no such page.");
    await route.open({ show, signal, account });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (signal.aborted) return;
    visit.abort();
    turnAway(error);
  }
}

/** Reads `#token=TOKEN&tournament=ID`, and leaves no trace of the token in the address or the history. */
function takeInvitation() {
  const invitation = new URLSearchParams(location.hash.slice(1));
  if (!invitation.has("token")) return null;
  const id = invitation.get("tournament");
  const club = invitation.get("club") === "members" ? to.club.members : to.club.events;
  history.replaceState(null, "", id ? to.tournament(id) : invitation.has("club") ? club : to.lobby);
  keepToken(tokenIn(invitation.get("token")));
  account = null;
  return invitation;
}

/** A player who is entered goes straight to his seat. A link that ends in `&register` enters him first. */
async function answer(invitation) {
  const tournamentId = invitation.get("tournament");
  let { tournament, entry } = await call("LobbyService/GetTournament", { tournamentId });
  if (invitation.has("register") && !entry) {
    entry = (await attempt(command("LobbyService/Register", { tournamentId, abilities })))?.entry;
  }
  if (isIn(entry) && !isOver(tournament)) history.replaceState(null, "", to.seat(tournamentId));
}

function signIn(newToken) {
  keepToken(newToken);
  account = null;
  open();
}

function turnAway(refusal) {
  const show = (title, ...content) => {
    document.title = `${title} · Poque`;
    render(main, ...content);
  };
  if (refusal.code === "unauthenticated") {
    keepToken("");
    account = null;
    render(document.getElementById("masthead"), masthead());
    doorPage({ show, signIn }, refusal.reason === "TOKEN_MISSING" ? "" : refusal.message);
    return;
  }
  const isReplaced = refusal.reason === "STREAM_REPLACED";
  const text = isReplaced ? "You have taken your seat in another window or program." : refusal.message;
  const again = h("button.brass", { onclick: open }, isReplaced ? "Play here instead" : "Try again");
  const ways = h("div.row", again, h("a.button", { href: to.lobby }, "To the lobby"));
  render(main, h("section.sheet.narrow", h("p", { role: "alert" }, text), ways));
}

function masthead() {
  const link = (href, text) =>
    h("a", { href, "aria-current": (location.hash || to.lobby) === href && "page" }, text);
  return [
    h("a.wordmark", { href: to.lobby }, "Poque"),
    account &&
      h(
        "nav",
        link(to.lobby, "Lobby"),
        link(to.ratings, "Ratings"),
        link(to.myHands, "My hands"),
        isDirector(account) && link(to.club.events, "Club"),
      ),
    account && h("span.viewer", named(account)),
    account && h("button.plain", { onclick: () => signIn("") }, "Sign out"),
  ];
}

addEventListener("hashchange", () => {
  open();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
open();
