// The lists on a tournament's page. Each is opened as `{load(), draw()}`.

import { rollCall } from "../directing/roll-call.js";
import { crosstable, leagueStandings, matches } from "../league/tabs.js";
import { isDirector } from "../lib/accounts.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { ledger, named, Pages, tellApart } from "../lib/lists.js";
import { recordTime } from "../lib/time.js";
import { counted, figure, isLeague } from "../lib/words.js";
import { MyHands } from "../pages/my-hands.js";
import { switcher } from "../pieces/switcher.js";
import { handList } from "./hands.js";
import { MOST_MATCHES, rounds } from "./rounds.js";
import { seats } from "./seats.js";
import { standings } from "./standings.js";

const signedIn = ({ account }) => Boolean(account);

// Each is given the page: `{live, account, paint, changed}`. `mayOpen` is a courtesy, as the gateway refuses.
export const TABS = {
  standings: {
    title: () => "Standings",
    open: inLeague(leagueStandings, paged("LobbyService/ListEntries", "entries", standings)),
  },
  crosstable: { title: (tournament) => isLeague(tournament) && "Crosstable", open: crosstable },
  rounds: {
    title: ({ settings }) => settings.format === "shootout" && (settings.seats === 2 ? "Bracket" : "Rounds"),
    open: paged("FormatService/ListRounds", "matches", rounds, { pageSize: MOST_MATCHES }),
  },
  seats: {
    title: ({ settings }) => settings.satellite && "Seats",
    open: paged("FormatService/ListSeats", "seats", seats),
  },
  tables: {
    title: (tournament) => (isLeague(tournament) ? "Matches" : "Tables"),
    open: inLeague(matches, paged("LobbyService/ListTables", "tables", tables)),
  },
  hands: { title: () => "Hands", mayOpen: signedIn, open: handsTab },
  record: {
    title: () => "Record",
    mayOpen: signedIn,
    open: paged("LobbyService/ListRecordLines", "lines", record),
  },
  "roll-call": {
    title: () => "Roll call",
    mayOpen: ({ account }) => isDirector(account),
    open: paged("RollCallService/ListRollCall", "lines", rollCall, { pageSize: 200 }),
  },
};

function inLeague(open, otherwise) {
  return (page) => (isLeague(page.live.tournament) ? open : otherwise)(page);
}

function paged(method, field, draw, { pageSize, ...request } = {}) {
  return (page) => {
    const list = new Pages(method, field, { tournamentId: page.live.tournamentId, ...request }, pageSize);
    return { load: () => list.load(), draw: () => [draw(list, page), list.buttons(page.paint)] };
  };
}

function tables({ items }, { live, account }) {
  tellApart(items.flatMap((each) => each.entries));
  const watch = (table) =>
    h("a.button.small", { href: to.table(live.tournamentId, table) }, `Watch table ${table}`);
  const columns = {
    Table: ({ table }) => (account ? watch(table) : figure(table)),
    Players: ({ entries }) =>
      h(
        "span.facts",
        entries.map((entry) => h("span", named(entry))),
      ),
    "#Hands": (each) => figure(each.hands),
  };
  return ledger(items, columns, "No table is in use.");
}

function handsTab(page) {
  const hands = ({ items }) => handList(items, page.live.tournamentId);
  const all = paged("HistoryService/ListHands", "hands", hands, { newestFirst: true })(page);
  const mine = new MyHands(page.paint, page.live.tournamentId);
  const lists = { all, mine };
  let shown = "all";
  const choose = (chosen) => {
    shown = chosen;
    page.reload();
  };
  return {
    load: () => lists[shown].load(),
    draw: () => [
      page.live.entry && switcher("Whose hands", { all: "All", mine: "Mine" }, shown, choose),
      lists[shown].draw(),
    ],
  };
}

function record({ items }) {
  const change = ({ setting, before, after }) => h("li", `${setting}: from ${before} to ${after}`);
  const columns = {
    Time: (line) => recordTime(line.time),
    What: ({ text, reason, changes }) =>
      h(
        "div.typed",
        text,
        " ",
        h("span.quiet", reason),
        changes.length > 1 &&
          h("details", h("summary", counted(changes.length, "change")), h("ul", changes.map(change))),
      ),
    By: (line) => h("bdi.typed", line.actor),
  };
  return ledger(items, columns, "Nothing is recorded.");
}
