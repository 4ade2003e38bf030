// Asking for the fair-play report.

import { call, pause, Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { choice, field } from "../lib/forms.js";
import { everything } from "../lib/lists.js";
import { caveats, reportOn } from "./books/odd-pairs.js";
import { showInClub } from "./frame.js";
import { FINISHED, pickTournaments, tournamentTitle } from "./tournaments.js";

const PATIENCE_MS = 600_000;
// The platform works for 15 seconds before it says that it is busy.
const LONG_CALL_MS = 45_000;
const DATES = { type: "date", min: "1971-01-01", max: "8999-12-31" };

export async function fairPlayPage({ show, signal }) {
  const [seasons, series] = await Promise.all([
    everything("SeasonService/ListSeasons", "seasons"),
    everything("LobbyService/ListSeries", "series"),
  ]);
  let [tournaments, report, problem, isBusy] = [[], null, "", false];

  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    const typed = Object.fromEntries(new FormData(event.target));
    [report, problem, isBusy] = [null, "", true];
    paint();
    try {
      const request = {
        tournamentIds: tournaments.map((each) => each.id),
        seasonId: typed.season,
        seriesId: typed.series,
        fromTime: midnight(typed.first, 0),
        beforeTime: midnight(typed.last, 1),
        mostPairs: Number(typed.pairs),
      };
      report = await reportOn(await patiently(request, signal));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = error.message;
    } finally {
      isBusy = false;
      paint();
    }
  }

  async function pick() {
    tournaments = (await pickTournaments("Which tournaments?", FINISHED, { many: true })) ?? tournaments;
    paint();
  }

  function paint() {
    const among = (list) => [["", "Any"], ...list.map((each) => [each.id, each.settings.name])];
    const counts = ["5", "10", "20", "100"].map((count) => [count, count]);
    const form = h(
      "form.spaced",
      { onsubmit },
      h(
        "div.fields",
        choice("Season", { name: "season" }, among(seasons)),
        choice("Series", { name: "series" }, among(series)),
        choice("Most pairs to list", { name: "pairs" }, counts),
        field("First day", { name: "first", ...DATES }),
        field("Last day", { name: "last", ...DATES }),
      ),
      h(
        "p.typed",
        tournaments.length > 0
          ? `Only ${tournaments.map(tournamentTitle).join("; ")}.`
          : "Every finished tournament that fits is read.",
      ),
      h(
        "div.row",
        h("button.brass", { "aria-disabled": isBusy }, "Make the report"),
        h("button", { type: "button", onclick: pick }, "Choose tournaments"),
        tournaments.length > 0 &&
          h("button", { type: "button", onclick: () => paint((tournaments = [])) }, "Any tournament"),
      ),
    );
    showInClub(
      show,
      "fairPlay",
      "Fair play",
      h(
        "p",
        "The pairs of members between whom chips flowed most oddly. ",
        h("strong", "It accuses no one: "),
        "it shows you where to look.",
      ),
      form,
      h(
        "p",
        { role: "status" },
        isBusy ? "Reading the hands. A whole season may take a few minutes." : report?.summary,
      ),
      problem && h("p.problem", { role: "alert" }, problem),
      report?.pairs,
      caveats(),
    );
  }

  paint();
}

/** In the viewer's zone. */
function midnight(date, daysOn) {
  if (!date) return undefined;
  const day = new Date(`${date}T00:00`);
  day.setDate(day.getDate() + daysOn);
  return day.toISOString();
}

/** The work goes on between calls, and the same request collects it. */
async function patiently(request, signal) {
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await call("FairPlayService/GetFairPlayReport", request, { signal, patienceMs: LONG_CALL_MS });
    } catch (error) {
      if (error.reason !== "ARCHIVE_BUSY" || Date.now() > giveUpAt) throw error;
    }
    await pause(1000);
    if (signal.aborted) throw new Refusal("cancelled", "LEFT", "The page was left.");
  }
}
