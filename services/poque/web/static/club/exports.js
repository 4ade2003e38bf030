// The club's results, hands, seasons, ledgers and members as files.

import { attempt, notice } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { fileName, save } from "../lib/files.js";
import { choice, field, tick } from "../lib/forms.js";
import { everything, pagesOf } from "../lib/lists.js";
import { counted, figure, isLeague, isOver } from "../lib/words.js";
import { THE_HOUSE } from "./books/account.js";
import { saveFile } from "./books/files.js";
import { showInClub } from "./frame.js";
import { pickMembers } from "./members/picker.js";
import { pickTournaments, tournamentTitle } from "./tournaments.js";

const HANDS_A_CALL = 100;
const CARDS = {
  VIEWPOINT_ORGANISER: "Everyone's",
  VIEWPOINT_SPECTATOR: "Only those that everyone saw",
  VIEWPOINT_PLAYER: "Yours, and those that everyone saw",
};

export async function exportsPage({ show, signal }) {
  const seasons = await everything("SeasonService/ListSeasons", "seasons");
  let [tournament, progress] = [null, ""];

  async function pick() {
    [tournament] = (await pickTournaments("Which tournament?", [])) ?? [tournament];
    paint();
  }

  async function saveHands(event) {
    event.preventDefault();
    if (progress) return;
    const { cards, table } = Object.fromEntries(new FormData(event.target));
    const report = (words) => paint((progress = words));
    report("Fetching the hands.");
    const request = {
      tournamentId: tournament.id,
      viewpoint: cards,
      withAccounts: true,
      filter: { table: Number(table) },
    };
    await attempt(fetchHands(request, fileTitle(tournament), report, signal));
    report("");
  }

  function ofTournament() {
    const viewpoints = Object.entries(CARDS).slice(isOver(tournament) ? 0 : 1);
    const hint = !isOver(tournament) && "Until it is over, not even a director sees hidden cards.";
    const results = (kind, words) =>
      h(
        "button",
        { type: "button", onclick: () => saveFile(kind, tournament.id, fileTitle(tournament)) },
        words,
      );
    return h(
      "form.spaced",
      { key: tournament.id, onsubmit: saveHands },
      h("h3", tournamentTitle(tournament)),
      h(
        "div.row",
        results("results", "Save the results"),
        results("results-json", "Save them as JSON"),
        isLeague(tournament) && [
          results("crosstable", "Save the crosstable"),
          results("crosstable-json", "Save it as JSON"),
        ],
      ),
      h(
        "div.fields",
        choice("Cards that the hands show", { name: "cards" }, viewpoints, { hint }),
        field(
          "Only this table",
          { name: "table", type: "number", min: 1, max: 10 ** 9 },
          { hint: "Empty for all." },
        ),
      ),
      h(
        "div.row",
        h("button", { "aria-disabled": Boolean(progress) }, "Save the hands"),
        h("span", { role: "status" }, progress),
      ),
      h("p.quiet", "Hands are saved as .phhs, with the proofs of their dealing."),
    );
  }

  function saveGrid(event) {
    event.preventDefault();
    const { season, kind, balances } = Object.fromEntries(new FormData(event.target));
    const { name } = seasons.find((each) => each.id === season).settings;
    saveFile(kind, season, name, { withBalances: Boolean(balances) });
  }

  function ofSeason() {
    if (!seasons.length) return h("p.quiet", "There is no season.");
    return h(
      "form.spaced",
      { onsubmit: saveGrid },
      h(
        "div.fields",
        choice(
          "Season",
          { name: "season" },
          seasons.map((each) => [each.id, each.settings.name]),
        ),
        choice(
          "Its cells hold",
          { name: "kind" },
          Object.entries({ "season-points": "Points", "season-places": "Places" }),
        ),
      ),
      tick("With everyone's balance, which is not for publishing", { name: "balances" }),
      h("div.row", h("button", "Save the grid")),
    );
  }

  function paint() {
    const button = (words, onclick) => h("button", { onclick }, words);
    showInClub(
      show,
      "exports",
      "Exports",
      h(
        "p.quiet",
        "Tables are saved as CSV, which any spreadsheet opens. Text that it would take for a formula has an apostrophe before it. ",
        "Most files have members' tags, which may be their addresses: take those out before you publish one.",
      ),
      h(
        "section",
        h("h2.ruled", "A tournament"),
        button("Choose a tournament", pick),
        tournament && ofTournament(),
      ),
      h("section", h("h2.ruled", "A season's grid"), ofSeason()),
      h(
        "section",
        h("h2.ruled", "Members and the ledger"),
        h(
          "div.row",
          button("Save the members", () => saveFile("members", "", "club")),
          button("Save the balances", () => saveFile("balances", "", "club")),
          button("Save the house's ledger", () => saveFile("ledger", THE_HOUSE.id, THE_HOUSE.name)),
          button("Save a member's ledger", () => saveForMember("ledger")),
          button("Save a member's results", () => saveForMember("record")),
        ),
        h("p.quiet", "No file has a token."),
      ),
    );
  }

  paint();
}

const fileTitle = ({ settings, date }) => `${date} ${settings.name}`;

async function saveForMember(kind) {
  const [member] = (await pickMembers("Whose?", { retired: true })) ?? [];
  if (member) await saveFile(kind, member.id, member.name);
}

/** Nothing is saved unless every page has come. */
async function fetchHands(request, title, report, signal) {
  const parts = [];
  let count = 0;
  for await (const page of pagesOf("HistoryService/ExportHands", { ...request, pageSize: HANDS_A_CALL })) {
    if (signal.aborted) return;
    parts.push(new Blob([page.phhs]));
    count += page.hands;
    report(`${figure(count)} of ${counted(page.totalSize, "hand")}`);
  }
  if (!count) return notice("There is no finished hand to save.");
  const name = fileName(title, "hands", "phhs");
  // As text/plain a browser would add .txt to the name.
  save(name, parts, "application/octet-stream");
  notice(`${counted(count, "hand")} saved in ${name}`);
}
