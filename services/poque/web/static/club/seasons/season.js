// One season for its director, or with the id "new" the form that makes one.

import { attempt, notice } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { to } from "../../lib/links.js";
import { everything, keepFresh } from "../../lib/lists.js";
import { switcher } from "../../pieces/switcher.js";
import { recordOf, recordTable } from "../../season/record.js";
import { Standings, tournamentIfAny } from "../../season/standings.js";
import { datesWords, scoringWords, stateWords } from "../../season/words.js";
import { saveFile } from "../books/files.js";
import { showInClub } from "../frame.js";
import { NOT_OVER, tournamentTitle } from "../tournaments.js";
import { countingSection } from "./counting.js";
import { PastResults } from "./past.js";
import { endSection, pointsSection } from "./points.js";
import { SettingsForm } from "./settings.js";

const PARTS = {
  counting: "What counts",
  points: "Points",
  past: "Past results",
  end: "End and final",
  settings: "Settings",
  record: "Record",
};

const possibleFinals = () => everything("LobbyService/ListTournaments", "tournaments", { states: NOT_OVER });

async function newSeasonPage({ show, signal }) {
  const paint = () => showInClub(show, "seasons", "New season", form.draw());
  const onSaved = ({ id }) => signal.aborted || location.replace(to.club.season(id));
  const form = new SettingsForm(undefined, await possibleFinals(), { paint, onSaved });
  await form.check();
  paint();
}

export async function directSeasonPage(visit, seasonId) {
  if (seasonId === "new") return newSeasonPage(visit);
  const [standings, record, titles] = [new Standings(seasonId), recordOf(seasonId), new Map()];
  const [series, finals] = await Promise.all([
    everything("LobbyService/ListSeries", "series"),
    possibleFinals(),
    load(),
  ]);
  for (const { id, settings } of series) titles.set(id, settings.name);
  if (standings.final && !finals.some(({ id }) => id === standings.final.id)) finals.push(standings.final);
  const past = new PastResults(seasonId, { paint, onImported: () => turnTo("counting", load()) });
  const form = new SettingsForm(standings.season, finals, { paint, onSaved });
  await form.check();
  let part = "counting";

  async function load() {
    await Promise.all([standings.load(), record.load()]);
    const played = new Set(standings.nights.map((night) => night.tournamentId));
    const ids = standings.season.counts
      .map((count) => count.tournamentId)
      .filter((id) => id && !played.has(id));
    for (const found of await Promise.all(ids.filter((id) => !titles.has(id)).map(tournamentIfAny))) {
      if (found) titles.set(found.id, tournamentTitle(found));
    }
  }

  async function turnTo(chosen, loading) {
    await attempt(loading);
    part = chosen;
    paint();
  }

  async function onSaved() {
    notice("The settings are saved.");
    await attempt(load());
    // New dates may let in a file that was refused.
    past.preview();
  }

  const doing = (act) => async () => {
    if (await act()) await attempt(load());
    paint();
  };
  const sections = {
    counting: () => countingSection(standings, series, titles, doing),
    points: () => pointsSection(standings, doing, paint),
    past: () => past.draw(),
    end: () => endSection(standings, doing),
    settings: () => form.draw(),
    record: () => recordTable(record, paint, standings, titles),
  };

  function paint() {
    const { season } = standings;
    const { settings } = season;
    form.season = season;
    showInClub(
      visit.show,
      "seasons",
      settings.name,
      h("p.facts", h("span", stateWords(season)), h("span", datesWords(settings))),
      h("p.quiet", scoringWords(settings.scoring)),
      h(
        "div.row",
        h("a.button", { href: to.season(seasonId) }, "Standings and race"),
        h("button", { onclick: () => saveFile("season-points", seasonId, settings.name) }, "Save the grid"),
      ),
      switcher("Part of the season", PARTS, part, turnTo),
      h("section", { key: part }, sections[part]()),
    );
  }

  paint();
  await keepFresh(visit.signal, async () => {
    const { endTime, finalPending } = standings.season;
    if (!(endTime && finalPending)) return;
    await load();
    paint();
  });
}
