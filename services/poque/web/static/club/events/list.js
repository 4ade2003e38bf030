// The club's series and tournaments. It is a director's first page, so it also says how to begin.

import { isDirector } from "../../lib/accounts.js";
import { call, Refusal } from "../../lib/api.js";
import { attempt } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { to } from "../../lib/links.js";
import { everything, keepFresh, Pages } from "../../lib/lists.js";
import { dayAndTime } from "../../lib/time.js";
import { counted, isComing, isLive, isOver, stateWords } from "../../lib/words.js";
import { showInClub } from "../frame.js";
import { NOT_OVER, OVER } from "../tournaments.js";
import { scheduleWords } from "./cron.js";
import { spellGame } from "./levels.js";
import { skipNext } from "./nights.js";
import { telling } from "./telling.js";

const PAST_SHOWN = 10;
const FIRST_ACCOUNTS = 20;

const listOf = (states, size) => new Pages("LobbyService/ListTournaments", "tournaments", { states }, size);
const isCancelled = ({ state }) => state === "TOURNAMENT_STATE_CANCELLED";
const link = (href, words) => h("a.button.small", { href }, words);

export async function eventsPage({ show, signal }) {
  const current = listOf(NOT_OVER);
  const past = listOf(OVER, PAST_SHOWN);
  let [series, pastWords, known] = [[], "Loading…", null];
  const [drawTelling, { accounts, nextPageToken }] = await Promise.all([
    telling(paint),
    call("AccountService/ListAccounts", { pageSize: FIRST_ACCOUNTS }),
  ]);
  const hasMembers = Boolean(nextPageToken) || !accounts.every(isDirector);

  async function refresh() {
    [series] = await Promise.all([everything("LobbyService/ListSeries", "series", {}), current.load()]);
    paint();
    const ids = current.items.map(({ id }) => id).join();
    if (ids !== known) loadPast(ids);
  }

  /** What is over is in the archive, and the page goes on without it. */
  async function loadPast(ids) {
    known = ids;
    try {
      await past.load();
      pastWords = "";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      [pastWords, known] = ["These cannot be read just now.", null];
    }
    paint();
  }

  function seriesBill({ id, settings, nextTournamentId, nextStartTime }) {
    const onclick = async () => {
      await skipNext(id);
      await attempt(refresh());
    };
    const next = nextStartTime ? `Next: ${dayAndTime(nextStartTime)}` : "The next is open";
    const facts = nextTournamentId
      ? [scheduleWords(settings.schedule), h("a", { href: to.tournament(nextTournamentId) }, next)]
      : ["It has ended"];
    return bill(id, settings, to.club.series(id), facts, [
      link(to.club.series(id), "Nights"),
      nextTournamentId && link(to.club.edit("series", id), "Edit"),
      link(to.club.copy("series", id), "Copy"),
      nextStartTime && h("button.small", { guard: nextTournamentId, onclick }, "Skip the next night"),
    ]);
  }

  function paint() {
    const section = (heading, bills, more) =>
      (bills.length > 0 || more) && h("section", h("h2.ruled", heading), h("ul.bills.events", bills), more);
    const goingOn = series.filter((each) => each.nextTournamentId);
    const ended = series.filter((each) => !each.nextTournamentId);
    const coming = current.items.filter((each) => isComing(each) && !each.seriesId).sort(soonestFirst);
    const hasEvents = series.length + current.items.length + past.items.length > 0;
    showInClub(
      show,
      "events",
      "Events",
      !(hasMembers && hasEvents) && firstSteps(hasMembers, hasEvents),
      h("div.row", h("a.button.brass", { href: to.club.newEvent }, "New event")),
      section("Now playing", current.items.filter(isLive).map(tournamentBill)),
      section("Series", goingOn.map(seriesBill)),
      section("Coming", coming.map(tournamentBill), current.buttons(paint)),
      section(
        "Over",
        past.items.map(tournamentBill),
        pastWords ? h("p.quiet", pastWords) : past.buttons(paint),
      ),
      section("Series that have ended", ended.map(seriesBill)),
      drawTelling(),
    );
  }

  await keepFresh(signal, refresh);
}

function firstSteps(hasMembers, hasEvents) {
  const step = (isDone, href, words, why) =>
    h("li", h("a", { href }, h("strong", words)), isDone ? ": done." : `. ${why}`);
  return h(
    "ol.steps",
    { "aria-label": "First steps" },
    step(hasMembers, to.club.import, "Import your members", "Each gets a link that signs them in."),
    step(hasEvents, to.club.newEvent, "Make an event", "Members then register for it in the lobby."),
  );
}

function soonestFirst(a, b) {
  const due = ({ dueTime }) => (dueTime ? Date.parse(dueTime) : Number.MAX_SAFE_INTEGER);
  return due(a) - due(b);
}

function tournamentBill(tournament) {
  const { id, settings, counts, state } = tournament;
  return bill(
    id,
    settings,
    to.tournament(id),
    [stateWords(tournament), !isCancelled(tournament) && counted(counts.entrants, "entrant")],
    [
      isLive(tournament) && link(to.clock(id), "Clock"),
      !isOver(tournament) && link(to.club.edit("tournament", id), "Edit"),
      link(to.club.copy("tournament", id), "Copy"),
      state === "TOURNAMENT_STATE_FINISHED" && link(to.club.corrections(id), "Correct"),
    ],
  );
}

function bill(key, settings, href, facts, buttons) {
  const spans = [spellGame(settings.game.name), ...facts].filter(Boolean).map((fact) => h("span", fact));
  return h(
    "li",
    { key },
    h("div", h("h3", h("a", { href }, settings.name)), h("p.facts.quiet", spans)),
    h("div.row", { role: "group", "aria-label": settings.name }, buttons),
  );
}
