// What is being played, what is coming and what is over, in the viewer's time zone.

import { engagementIn } from "../calls/calls.js";
import { isDirector } from "../lib/accounts.js";
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { keepFresh, named, Pages } from "../lib/lists.js";
import {
  counted,
  entryWords,
  figure,
  gameName,
  isComing,
  isLeague,
  isLive,
  isOver,
  stateWords,
} from "../lib/words.js";
import { enteringButtons, priceWords } from "./entering.js";

const PAGE_SIZE = 12;
const PATIENCE_MS = 1000;
const SECTIONS = [
  ["Now playing", ["RUNNING", "ON_BREAK", "PAUSED"], "No cards are in the air."],
  ["Coming", ["REGISTERING"], "Nothing is arranged. It is for a director to add an event."],
  ["Finished", ["FINISHED", "CANCELLED"], "None yet."],
];

export async function lobbyPage({ show, signal, account }) {
  const lists = SECTIONS.map(([, names]) => {
    const states = names.map((name) => `TOURNAMENT_STATE_${name}`);
    return new Pages("LobbyService/ListTournaments", "tournaments", { states }, PAGE_SIZE);
  });
  // The viewer's entry in each tournament, asked for again only when that one's figures change.
  const known = new Map();

  let loading = null;
  let trouble = "";

  /** Finished events are in the archive, and the lobby goes on without it. */
  function loadFinished() {
    loading ??= lists[2]
      .load()
      .then(
        () => "",
        () => "These cannot be read just now.",
      )
      .then((said) => {
        [loading, trouble] = [null, said];
      });
    return loading;
  }

  async function refresh() {
    const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    await Promise.all([lists[0].load(), lists[1].load(), Promise.race([loadFinished(), patience])]);
    for (const tournament of account ? [...lists[0].items, ...lists[1].items] : []) {
      const { id } = tournament;
      const figures = figuresOf(tournament);
      if (known.get(id)?.figures === figures) continue;
      const { entry } = await call("LobbyService/GetTournament", { tournamentId: id });
      known.set(id, { figures, entry });
    }
    paint();
  }

  function paint() {
    const event = (tournament) => {
      const changed = () => {
        known.delete(tournament.id);
        return refresh();
      };
      const entry = isOver(tournament) ? undefined : known.get(tournament.id)?.entry;
      return bill(tournament, entry, enteringButtons(tournament, entry, changed));
    };
    const section = ([heading, , whenEmpty], index) => {
      const items = [...lists[index].items].sort(soonestFirst);
      const empty = index === 2 ? trouble || (loading && "Loading…") || whenEmpty : whenEmpty;
      const nothing = index === 1 && isDirector(account) ? firstSteps() : h("p.quiet", empty);
      const bills = items.length ? h("ul.bills", items.map(event)) : nothing;
      return h("section", h("h2.ruled", heading), bills, lists[index].buttons(paint));
    };
    const visiting =
      !account && h("p.centred.quiet", "You are visiting. Sign in to enter or to watch a table.");
    show("Lobby", h("div.sheet.wide", h("h1.centred", "Order of Play"), visiting, SECTIONS.map(section)));
  }

  await keepFresh(signal, refresh);
}

/** All that the viewer's entry, and what it may buy, can change with. */
function figuresOf({ id, state, counts, entriesOpen, clock, settings }) {
  const { entrants, playersLeft, reEntries } = counts;
  const own = engagementIn(id)?.entry;
  return JSON.stringify([
    state,
    entrants,
    playersLeft,
    reEntries,
    entriesOpen,
    clock.level.number,
    settings.entries,
    own,
  ]);
}

function firstSteps() {
  return h(
    "div.first-steps",
    h("p.quiet", "Nothing is arranged. Put on an event, and bring in your members to play it."),
    h(
      "div.row",
      h("a.button.brass", { href: to.club.newEvent }, "Arrange an event"),
      h("a.button", { href: to.club.import }, "Import members"),
    ),
  );
}

/** What sets a tournament apart from a plain freezeout. */
function features({ settings, challenge }) {
  const { format, seats, satellite, prizes, rebuys, entries, season } = settings;
  return [
    format === "shootout" && (seats === 2 ? "Bracket" : "Shootout"),
    format === "league" && (challenge ? "Challenge" : "League, for programs"),
    satellite && ["Satellite to ", h("bdi", satellite.targetName)],
    prizes.bounty > 0 && `${prizes.progressive ? "Progressive bounty" : "Bounty"} ${figure(prizes.bounty)}`,
    prizes.guarantee > 0 && `${figure(prizes.guarantee)} guaranteed`,
    rebuys?.most > 0 && "Rebuys",
    entries.reEntries > 0 && "Re-entry",
    entries.invitationOnly && "By invitation",
    season && season.weight !== 0 && ["Counts for ", h("bdi", season.name)],
  ];
}

function soonestFirst(a, b) {
  const due = (tournament) => (isComing(tournament) && Date.parse(tournament.dueTime)) || 0;
  return due(a) - due(b);
}

function bill(tournament, entry, buttons) {
  const { id, settings, counts, clock, leaders, seriesId } = tournament;
  const facts = [
    gameName(clock.level.game),
    isLive(tournament) && !isLeague(tournament)
      ? `${figure(counts.playersLeft)} of ${figure(counts.entrants)} in`
      : counted(counts.entrants, "entrant"),
    isComing(tournament) ? priceWords(tournament).split(":")[0] : `Pool ${figure(tournament.prizePool)}`,
    ...features(tournament),
    tournament.state === "TOURNAMENT_STATE_FINISHED" &&
      !tournament.voided &&
      leaders.length > 0 && ["Won by ", named(leaders[0])],
    seriesId && h("a", { href: to.series(seriesId) }, "Series"),
  ];
  return h(
    "li",
    { key: id },
    h(
      "div",
      h("h3", h("a", { href: to.tournament(id) }, settings.name)),
      h("p", stateWords(tournament), entry && h("strong", ` · You: ${entryWords(entry).toLowerCase()}`)),
      h(
        "p.facts.quiet",
        facts.map((fact) => fact && h("span", fact)),
      ),
    ),
    h(
      "div.row",
      buttons,
      isLive(tournament) && h("a.button", { href: to.tournament(id, "tables") }, "Watch"),
    ),
  );
}
