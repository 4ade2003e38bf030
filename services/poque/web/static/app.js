// Signs the viewer in and shows the page that the address names.

import { setTitle } from "./calls/banner.js";
import { listenForCalls } from "./calls/calls.js";
import { noteVisit } from "./calls/whereabouts.js";
import { abilities, call, command, Refusal } from "./lib/api.js";
import { announce, attempt } from "./lib/dialogs.js";
import { h, render } from "./lib/dom.js";
import { to } from "./lib/links.js";
import { dropToken, keepToken, signOut, token, tokenIn } from "./lib/session.js";
import { isIn, isLeague, isOver } from "./lib/words.js";
import { doorPage } from "./pages/door.js";
import { showMasthead } from "./pages/masthead.js";
import { routeOf } from "./routes.js";

const main = document.getElementById("page");
let account = null;
// These last as long as the account and the page.
let session = new AbortController();
let visit = new AbortController();
// A browser remembers that a module failed to load, and only a reload makes it try again.
let needsReload = false;

async function open() {
  const invitation = takeInvitation();
  const { signal, show } = newVisit();
  noteVisit(signal);
  try {
    if (token() && !account) await admit(session.signal);
    if (account && invitation?.has("tournament")) await answer(invitation);
    if (signal.aborted) return;
    const route = routeOf(location.hash);
    masthead(false);
    if (!account && !route?.isPublic) return showDoor();
    if (!route) throw new Refusal("not_found", "NO_PAGE", "There is no such page.");
    const showToVisitor = (...page) => {
      if (!signal.aborted) masthead(true);
      show(...page);
    };
    await route.open({ show: account ? show : showToVisitor, signal, account });
  } catch (error) {
    if (error instanceof TypeError && /imported module|module script/.test(error.message)) {
      if (!signal.aborted) await loadAgain(signal);
      needsReload = true;
    } else if (!(error instanceof Refusal)) throw error;
    else if (!signal.aborted) turnAway(error);
  }
}

/** Ends the page that was shown. A screen reader is told the new one's title. */
function newVisit() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const hadFocus = main.contains(document.activeElement);
  render(main);
  if (hadFocus) main.focus({ preventScroll: true });
  let isNew = true;
  const show = (title, ...content) => {
    if (signal.aborted) return;
    setTitle(title);
    render(main, ...content);
    if (isNew) announce(title);
    isNew = false;
  };
  return { signal, show };
}

async function admit(signal) {
  const found = (await call("AccountService/GetAccount")).account;
  if (signal.aborted || account) return;
  account = found;
  listenForCalls(account, { signal, onRefusal: turnAway });
}

function forgetAccount() {
  session.abort();
  [account, session] = [null, new AbortController()];
}

/** Reads `#token=TOKEN&tournament=ID`, and leaves no trace of the token in the address or the history. */
function takeInvitation() {
  const invitation = new URLSearchParams(location.hash.slice(1));
  if (!invitation.has("token")) return null;
  const id = invitation.get("tournament");
  const club = invitation.get("club") === "members" ? to.club.members : to.club.events;
  history.replaceState(null, "", id ? to.tournament(id) : invitation.has("club") ? club : to.lobby);
  keepToken(tokenIn(invitation.get("token")));
  forgetAccount();
  return invitation;
}

/** A player who is entered goes straight to his seat. A link that ends in `&register` enters him first. */
async function answer(invitation) {
  const { signal } = visit;
  const tournamentId = invitation.get("tournament");
  let { tournament, entry } = await call("LobbyService/GetTournament", { tournamentId });
  if (invitation.has("register") && !entry && !isLeague(tournament)) {
    entry = (await attempt(command("LobbyService/Register", { tournamentId, abilities })))?.entry;
  }
  if (signal.aborted || !isIn(entry) || isOver(tournament) || isLeague(tournament)) return;
  history.replaceState(null, "", to.seat(tournamentId));
  noteVisit(signal);
}

function signIn(newToken) {
  keepToken(newToken);
  forgetAccount();
  open();
}

function showDoor(problem) {
  masthead(false);
  doorPage({ ...newVisit(), signIn }, problem);
}

/** It reloads only if the platform answers, since the browser's own page of error would be a dead end. */
async function loadAgain(signal) {
  const answers = (error) => error.reason !== "UNREACHABLE";
  if (needsReload && (await call("AccountService/GetAccount").then(() => true, answers))) location.reload();
  else if (!signal.aborted) {
    const message = "This page could not be fetched. The card room may be down, or your connection lost.";
    turnAway(new Refusal("unavailable", "UNREACHABLE", message));
  }
}

function turnAway(refusal) {
  if (refusal.code === "unauthenticated") {
    dropToken();
    forgetAccount();
    showDoor(refusal.reason === "TOKEN_MISSING" ? "" : refusal.message);
    return;
  }
  const isReplaced = refusal.reason === "STREAM_REPLACED";
  const isFinal = /not_found|permission_denied/.test(refusal.code);
  const titles = { not_found: "Not found", permission_denied: "Not for you", unavailable: "No answer" };
  const title = isReplaced ? "Seated elsewhere" : (titles[refusal.code] ?? "Refused");
  const text = isReplaced ? "You have taken your seat in another window or program." : refusal.message;
  const again = h(
    "button.brass",
    { onclick: open, guard: true },
    isReplaced ? "Play here instead" : "Try again",
  );
  const ways = h("div.row", !isFinal && again, h("a.button", { href: to.lobby }, "To the lobby"));
  masthead(false);
  newVisit().show(
    title,
    h("section.sheet.narrow", h("h1", title), h("p.typed", { role: "alert" }, text), ways),
  );
}

function masthead(isReadable) {
  const onSignOut = () => {
    signOut();
    forgetAccount();
    open();
  };
  showMasthead({ account, onSignIn: isReadable && (() => showDoor()), onSignOut, onReopen: open });
}

addEventListener("hashchange", () => {
  open();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
open();
