// One season: its race, its final, and its grid of members by nights.

import { isDirector } from "../lib/accounts.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { counted, ordinal } from "../lib/words.js";
import { switcher } from "../pieces/switcher.js";
import { finalSection } from "../season/final.js";
import { CELLS, grid, nightsTable } from "../season/grid.js";
import { Race } from "../season/race.js";
import { recordOf, recordTable } from "../season/record.js";
import { Standings } from "../season/standings.js";
import { datesWords, scoringWords, stateWords } from "../season/words.js";

export async function seasonPage({ show, signal, account }, seasonId) {
  const standings = new Standings(seasonId);
  const record = account && recordOf(seasonId);
  await Promise.all([standings.load(), record?.load()]);
  const hasRace = standings.nights.length > 1 && standings.rows.length > 0;
  const race = hasRace && new Race(standings, account?.id, { paint: paintRace, signal });
  let [cells, above, below] = ["points"];

  // The grid is large, and is not drawn again for each step of the race.
  function paintRace() {
    const course = race && h("section", h("h2.ruled", "The race"), race.draw());
    show(standings.season.settings.name, h("div.sheet.wide.season", above, course, below));
  }

  function paint() {
    const { season, nights, rows, totalSize } = standings;
    const { settings } = season;
    const own = account && rows.find((row) => row.accountId === account.id);
    const facts = [
      stateWords(season),
      datesWords(settings),
      counted(nights.length, "night"),
      counted(totalSize, "player"),
    ];
    const choose = (chosen) => {
      cells = chosen;
      paint();
    };
    above = [
      h("h1.centred", settings.name),
      h(
        "p.centred.facts",
        facts.map((fact) => h("span", fact)),
      ),
      h("p.centred.quiet", scoringWords(settings.scoring)),
      own &&
        h("p.centred", h("strong", `You are ${ordinal(own.rank)}, with ${counted(own.points, "point")}.`)),
      isDirector(account) &&
        h("div.row.centred", h("a.button", { href: to.club.season(seasonId) }, "Direct this season")),
    ];
    below = [
      settings.final && h("section.final", h("h2.ruled", "The final"), finalSection(standings)),
      h(
        "section",
        h("h2.ruled", "Standings"),
        nights.length > 0 && switcher("The grid shows", CELLS, cells, choose),
        grid(nights, standings.shown, cells, account?.id),
        standings.moreButton(paint),
      ),
      nights.length > 0 && h("details.fold", h("summary", "The nights"), nightsTable(nights)),
      record &&
        h("details.fold", h("summary", "The record of changes"), recordTable(record, paint, standings)),
    ];
    paintRace();
  }

  paint();
}
