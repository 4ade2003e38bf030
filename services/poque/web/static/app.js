// Signs the viewer in and shows the page that the address names.

import { abilities, call, command, Refusal } from "./lib/api.js";
import { attempt } from "./lib/dialogs.js";
import { h, render } from "./lib/dom.js";
import { to } from "./lib/links.js";
import { named } from "./lib/lists.js";
import { keepToken, token, tokenIn } from "./lib/session.js";
import { isIn, isOver } from "./lib/words.js";
import { clockPage } from "./pages/clock.js";
import { doorPage } from "./pages/door.js";
import { lobbyPage } from "./pages/lobby.js";
import { ratingsPage, seriesPage } from "./pages/ratings.js";
import { replayPage } from "./pages/replay.js";
import { seatPage } from "./pages/seat.js";
import { tournamentPage } from "./pages/tournament.js";
import { watchPage } from "./pages/watch.js";

const ROUTES = [
  [/^#?\/?$/, lobbyPage],
  [/^#\/ratings$/, ratingsPage],
  [/^#\/series\/([\w-]+)$/, seriesPage],
  [/^#\/tournament\/([\w-]+)(?:\/(standings|tables|hands|record))?$/, tournamentPage],
  [/^#\/tournament\/([\w-]+)\/seat$/, seatPage],
  [/^#\/tournament\/([\w-]+)\/clock$/, clockPage],
  [/^#\/tournament\/([\w-]+)\/table\/(\d{1,9})$/, watchPage],
  [/^#\/tournament\/([\w-]+)\/table\/(\d{1,9})\/hand\/(\d{1,15})$/, replayPage],
];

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
    if (!account) return doorPage({ show, signIn });
    const [pattern, page] = ROUTES.find(([each]) => each.test(location.hash)) ?? [];
    if (!page) throw new Refusal("not_found", "NO_PAGE", "There is no such page.");
    await page({ show, signal, account }, ...pattern.exec(location.hash).slice(1));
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
  history.replaceState(null, "", id ? to.tournament(id) : to.lobby);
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
  const show = (_, ...content) => render(main, ...content);
  if (refusal.code === "unauthenticated") {
    keepToken("");
    account = null;
    render(document.getElementById("masthead"), masthead());
    doorPage({ show, signIn }, refusal.message);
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
    account && h("nav", link(to.lobby, "Lobby"), link(to.ratings, "Ratings")),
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
