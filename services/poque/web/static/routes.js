// The page that each address names. A page's code is fetched when it is first opened.

import { isDirector } from "./lib/accounts.js";
import { Refusal } from "./lib/api.js";

// The organiser may let a visitor with no token read these.
const PUBLIC = [
  [/^#?\/?$/, "pages/lobby", "lobbyPage"],
  [/^#\/ratings$/, "pages/ratings", "ratingsPage"],
  [/^#\/series\/([\w-]+)$/, "pages/ratings", "seriesPage"],
  [/^#\/season\/([\w-]+)$/, "pages/season", "seasonPage"],
  [
    /^#\/tournament\/([\w-]+)(?:\/(standings|crosstable|tables|hands|record|rounds|seats|roll-call))?$/,
    "pages/tournament",
    "tournamentPage",
  ],
  [/^#\/tournament\/([\w-]+)\/clock$/, "pages/clock", "clockPage"],
  [/^#\/tournament\/([\w-]+)\/match\/(\d{1,9})(?:\/entry\/(\d{1,9}))?$/, "pages/match", "matchPage"],
];
const FOR_MEMBERS = [
  [/^#\/hands$/, "pages/my-hands", "myHandsPage"],
  [/^#\/player\/([\w-]+)$/, "pages/player", "playerPage"],
  [/^#\/tournament\/([\w-]+)\/seat$/, "pages/seat", "seatPage"],
  [/^#\/tournament\/([\w-]+)\/table\/(\d{1,9})$/, "pages/watch", "watchPage"],
  [/^#\/tournament\/([\w-]+)\/table\/(\d{1,9})\/hand\/(\d{1,15})$/, "pages/replay", "replayPage"],
];
// Hiding these from others is a courtesy: it is the gateway that refuses.
const FOR_DIRECTORS = [
  [/^#\/club\/events$/, "club/events/list", "eventsPage"],
  [/^#\/club\/events\/new$/, "club/events/editor", "newEventPage"],
  [/^#\/club\/(tournament|series)\/([\w-]+)\/(edit|copy)$/, "club/events/editor", "editEventPage"],
  [/^#\/club\/series\/([\w-]+)$/, "club/events/series", "seriesNightsPage"],
  [/^#\/club\/members$/, "club/members/list", "membersPage"],
  [/^#\/club\/members\/import$/, "club/members/import", "importPage"],
  [/^#\/club\/seasons$/, "club/seasons/list", "seasonsPage"],
  [/^#\/club\/season\/([\w-]+)$/, "club/seasons/season", "directSeasonPage"],
  [/^#\/club\/ledger$/, "club/ledger", "ledgerPage"],
  [/^#\/club\/tournament\/([\w-]+)\/corrections$/, "club/corrections", "correctionsPage"],
  [/^#\/club\/fair-play$/, "club/fair-play", "fairPlayPage"],
  [/^#\/club\/exports$/, "club/exports", "exportsPage"],
  [/^#\/club\/platform$/, "club/platform", "platformPage"],
];

/** `open` shows the page, and is given `{show, signal, account}`. Undefined if the address names none. */
export function routeOf(hash) {
  const route = [...PUBLIC, ...FOR_MEMBERS, ...FOR_DIRECTORS].find(([pattern]) => pattern.test(hash));
  if (!route) return undefined;
  const [pattern, file, name] = route;
  const open = async (visit) => {
    if (FOR_DIRECTORS.includes(route) && !isDirector(visit.account)) {
      throw new Refusal("permission_denied", "DIRECTORS_ONLY", "This page is for the club's directors.");
    }
    const page = (await import(`./${file}.js`))[name];
    if (!visit.signal.aborted) await page(visit, ...pattern.exec(hash).slice(1));
  };
  return { open, isPublic: PUBLIC.includes(route) };
}
