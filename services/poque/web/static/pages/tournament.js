// One tournament: its terms, and its standings, tables, hands or record.

import { isDirector } from "../lib/accounts.js";
import { call } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { keepFresh, ledger, named, Pages } from "../lib/lists.js";
import { clockFace, msOf, setClock, timeOfDay } from "../lib/time.js";
import * as words from "../lib/words.js";
import { rankingButton } from "../table/ranking.js";
import { directorButtons, removalButtons } from "./directing.js";
import { callToSeat, enteringButtons } from "./entering.js";

const { figure } = words;
const SHOWN_PRIZES = 5;
const LISTS = {
  standings: { method: "LobbyService/ListEntries", field: "entries", draw: standings },
  tables: { method: "LobbyService/ListTables", field: "tables", draw: tables },
  hands: { method: "HistoryService/ListHands", field: "hands", draw: hands, request: { newestFirst: true } },
  record: { method: "LobbyService/ListRecordLines", field: "lines", draw: record },
};

export async function tournamentPage({ show, signal, account }, tournamentId, chosen = "standings") {
  const { method, field, draw, request } = LISTS[chosen];
  const list = new Pages(method, field, { tournamentId, ...request });
  let [tournament, entry] = [];

  async function refresh() {
    const before = entry;
    ({ tournament, entry } = await call("LobbyService/GetTournament", { tournamentId }));
    setClock(tournament.clock.readTime);
    if (!signal.aborted) callToSeat(account, before, entry);
    await list.load();
    paint();
  }

  function paint() {
    const { settings, seriesId, announcement } = tournament;
    const changed = () => attempt(refresh());
    const tab = (name) =>
      h(
        "a",
        { href: to.tournament(tournamentId, name), "aria-current": name === chosen && "page" },
        words.capital(name),
      );
    show(
      settings.name,
      h(
        "div.sheet.wide",
        h("h1.centred", settings.name),
        h(
          "p.centred",
          words.stateWords(tournament),
          entry && `. You: ${words.entryWords(entry).toLowerCase()}.`,
        ),
        settings.description && h("p.centred.quiet.typed", settings.description),
        announcement && h("p.centred.typed", h("strong", "The director: "), announcement.text),
        h(
          "div.row.centred",
          enteringButtons(tournament, entry, refresh),
          h("a.button", { href: to.clock(tournamentId) }, "Clock"),
          seriesId && h("a.button", { href: to.series(seriesId) }, "Series"),
          rankingButton(tournament.clock.level),
        ),
        terms(tournament),
        isDirector(account) && directorButtons(tournament, changed),
        h("nav.tabs", Object.keys(LISTS).map(tab)),
        draw(list, { tournament, removing: isDirector(account) && !words.isOver(tournament) && changed }),
        list.buttons(paint),
      ),
    );
  }

  await keepFresh(signal, refresh);
}

function terms({ settings, clock, counts, prizes, prizePool }) {
  const { rebuys, addOn, entries } = settings;
  const more = prizes.length > SHOWN_PRIZES ? " …" : "";
  const rows = [
    ["Game", words.gameName(clock.level.game)],
    ["Stakes", words.stakesWords(clock.level)],
    ["Starting stack", figure(settings.stack)],
    ["Each turn", clockFace(msOf(settings.clock.turn))],
    ["Entrants", figure(counts.entrants)],
    ["Buy-in", words.counted(settings.prizes.buyIn, "point")],
    ["Pool", words.counted(prizePool, "point")],
    prizes.length > 0 && ["Prizes", prizes.slice(0, SHOWN_PRIZES).map(figure).join(" · ") + more],
    entries.lateLevels > 0 && ["Late entry", `To the end of level ${entries.lateLevels}`],
    rebuys && ["Rebuys", `To the end of level ${rebuys.levels}`],
    addOn && ["Add-on", `${figure(addOn.chips)} chips`],
  ];
  return h(
    "dl.terms",
    rows.filter(Boolean).map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );
}

function standings(list, { tournament, removing }) {
  const columns = {
    "#Place": !words.isComing(tournament) && ((entry, index) => entry.place || list.skipped + index + 1),
    Player: named,
    Where: !words.isOver(tournament) && words.entryWords,
    "#Chips": words.isLive(tournament) && ((entry) => figure(entry.chips)),
    "#Prize": list.items.some((entry) => entry.prize) && ((entry) => entry.prize > 0 && figure(entry.prize)),
    "#Director": removing && ((entry) => removalButtons(entry, removing)),
  };
  return ledger(list.items, columns, "No one has entered yet.");
}

function tables(list, { tournament }) {
  const columns = {
    Table: ({ table }) =>
      h("a.button.small", { href: to.table(tournament.id, table) }, `Watch table ${table}`),
    Players: ({ entries }) =>
      h(
        "span.facts",
        entries.map((entry) => h("span", named(entry))),
      ),
    "#Hands": (each) => figure(each.hands),
  };
  return ledger(list.items, columns, "No table is in use.");
}

function hands(list, { tournament }) {
  const gain = (player) => player.finishingStack - player.startingStack;
  const gainers = ({ players }) => players.filter((player) => gain(player) > 0);
  const columns = {
    Hand: ({ table, number }) =>
      h("a", { href: to.hand(tournament.id, table, number) }, `Table ${table}, hand ${number}`),
    Dealt: (hand) => timeOfDay(hand.beginTime),
    Gained: (hand) =>
      h(
        "span.facts",
        gainers(hand).map((each) => h("span", named(each), ` ${figure(gain(each))}`)),
      ),
  };
  return ledger(list.items, columns, "No hand has been finished.");
}

function record(list) {
  const columns = {
    Time: (line) => timeOfDay(line.time),
    What: (line) => [line.text, " ", h("span.quiet", line.reason)],
    By: (line) => line.actor,
  };
  return ledger(list.items, columns, "Nothing is recorded.");
}
