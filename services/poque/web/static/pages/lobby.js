// What is being played, what is coming and what is over, in the viewer's time zone.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { keepFresh, named, Pages } from "../lib/lists.js";
import { counted, figure, gameName, isComing, isLive, stateWords } from "../lib/words.js";
import { callToSeat, enteringButtons } from "./entering.js";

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
    for (const { id, state, counts } of [...lists[0].items, ...lists[1].items]) {
      const figures = [state, counts.entrants, counts.playersLeft].join();
      if (known.get(id)?.figures === figures) continue;
      const { entry } = await call("LobbyService/GetTournament", { tournamentId: id });
      if (!signal.aborted) callToSeat(account, known.get(id)?.entry, entry);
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
      return bill(tournament, enteringButtons(tournament, known.get(tournament.id)?.entry, changed));
    };
    const section = ([heading, , whenEmpty], index) => {
      const items = [...lists[index].items].sort(soonestFirst);
      const empty = index === 2 ? trouble || (loading && "Loading…") || whenEmpty : whenEmpty;
      const bills = items.length ? h("ul.bills", items.map(event)) : h("p.quiet", empty);
      return h("section", h("h2.ruled", heading), bills, lists[index].buttons(paint));
    };
    show("Lobby", h("div.sheet.wide", h("h1.centred", "Order of Play"), SECTIONS.map(section)));
  }

  await keepFresh(signal, refresh);
}

function soonestFirst(a, b) {
  const due = (tournament) => (isComing(tournament) && Date.parse(tournament.dueTime)) || 0;
  return due(a) - due(b);
}

function bill(tournament, buttons) {
  const { id, settings, counts, clock, leaders, seriesId } = tournament;
  const facts = [
    gameName(clock.level.game),
    isLive(tournament)
      ? `${figure(counts.playersLeft)} of ${figure(counts.entrants)} in`
      : counted(counts.entrants, "entrant"),
    isComing(tournament) ? `Buy-in ${figure(settings.prizes.buyIn)}` : `Pool ${figure(tournament.prizePool)}`,
    tournament.state === "TOURNAMENT_STATE_FINISHED" && leaders.length > 0 && ["Won by ", named(leaders[0])],
    seriesId && h("a", { href: to.series(seriesId) }, "Series"),
  ];
  return h(
    "li",
    { key: id },
    h(
      "div",
      h("h3", h("a", { href: to.tournament(id) }, settings.name)),
      h("p", stateWords(tournament)),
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
