// Which series and tournaments count towards a season, and with what weight.

import { Refusal, sender } from "../../lib/api.js";
import { workIn } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { choice, field } from "../../lib/forms.js";
import { to } from "../../lib/links.js";
import { ledger } from "../../lib/lists.js";
import { counted } from "../../lib/words.js";
import { nightsTable } from "../../season/grid.js";
import { nightTitle, weightWords } from "../../season/words.js";
import { publicReason, typedNumber } from "../books/asking.js";
import { FINISHED, NOT_OVER, pickTournaments, tournamentTitle } from "../tournaments.js";

/** `titles` has words for the ids in the season's counts. `doing(act)` is a handler that shows what `act` changed. */
export function countingSection({ season, nights }, series, titles, doing) {
  const buttons = (event, title, { weight = 1, removed = false }) => {
    const button = (words, act) =>
      h("button.small", { "aria-label": `${words}: ${title}`, onclick: doing(act) }, words);
    return h(
      "div.row.end.acts",
      button(removed ? "Put back" : "Weigh", () => weigh(season, [event], title, weight)),
      !removed && button("Take out", () => takeOut(season, event, title)),
    );
  };
  const countWords = ({ removed, weight = 1 }) => (removed ? "Taken out" : weightWords(weight));
  const seriesColumns = {
    Series: ({ seriesId }) => h("a.title", { href: to.series(seriesId) }, titles.get(seriesId) ?? seriesId),
    "#Weight": countWords,
    "#Change": (count) => buttons({ seriesId: count.seriesId }, titles.get(count.seriesId), count),
  };
  const titleOf = ({ tournamentId }) => titles.get(tournamentId) ?? tournamentId;
  const otherColumns = {
    Tournament: (count) => h("span.title", titleOf(count)),
    "#Weight": countWords,
    "#Change": (count) => buttons({ tournamentId: count.tournamentId }, titleOf(count), count),
  };
  const others = season.counts.filter(
    ({ tournamentId }) => tournamentId && !nights.some((night) => night.tournamentId === tournamentId),
  );
  const change = (night) => buttons({ tournamentId: night.tournamentId }, nightTitle(night), night);
  return [
    h(
      "p.quiet",
      "A series counts within the season's dates, and so does an event whose settings name the season. What you say here of one night overrules both.",
    ),
    h(
      "div.row",
      h("button", { onclick: doing(() => addTournaments(season)) }, "Add tournaments"),
      series.length > 0 && h("button", { onclick: doing(() => addSeries(season, series)) }, "Add a series"),
    ),
    h("h2.ruled", "Series"),
    ledger(seriesCounts(season, series), seriesColumns, "No series counts."),
    others.length > 0 && [h("h2.ruled", "Not played, or taken out"), ledger(others, otherColumns)],
    h("h2.ruled", "Nights played"),
    nightsTable(nights, { "#Change": change }),
  ];
}

/** The director's word, and those that name the season themselves. */
function seriesCounts({ counts, settings }, series) {
  const said = counts.filter((count) => count.seriesId);
  const naming = series
    .filter((each) => each.settings.season?.name.toLowerCase() === settings.name.toLowerCase())
    .filter((each) => !said.some((count) => count.seriesId === each.id));
  return [...said, ...naming.map((each) => ({ seriesId: each.id, weight: each.settings.season.weight }))];
}

async function addTournaments(season) {
  const chosen = await pickTournaments("Which are to count?", [...FINISHED, ...NOT_OVER], { many: true });
  if (!chosen) return null;
  const title = chosen.length === 1 ? tournamentTitle(chosen[0]) : counted(chosen.length, "tournament");
  return weigh(
    season,
    chosen.map(({ id }) => ({ tournamentId: id })),
    title,
    1,
  );
}

function addSeries(season, series) {
  const options = series.map(({ id, settings, endTime }) => [
    id,
    settings.name + (endTime ? " (ended)" : ""),
  ]);
  return countIn(season, "Add a series", choice("Series", { name: "series" }, options), 1, (typed) => [
    { seriesId: typed.series },
  ]);
}

function weigh(season, events, title, weight) {
  return countIn(season, "How much is it to count?", h("p.typed", title), weight, () => events);
}

function countIn(season, title, subject, weightNow, eventsOf) {
  const send = sender();
  const hint = "What its points are multiplied by, up to 100. With 0 it is a friendly.";
  let text = String(weightNow);
  return workIn(title, {
    draw: () => [
      subject,
      field(
        "Weight",
        {
          name: "weight",
          value: text,
          oninput: ({ target }) => (text = target.value),
          inputmode: "decimal",
          maxlength: 20,
          required: true,
        },
        { hint },
      ),
      publicReason(),
    ],
    verb: () => "Have it count",
    async act(typed) {
      const weight = typedNumber(typed.weight);
      if (Number.isNaN(weight))
        throw new Refusal(
          "invalid_argument",
          "BAD_AMOUNT",
          "Write the weight as a number, such as 2 or 0.5.",
        );
      for (const event of eventsOf(typed)) await sendCount(send, season, { ...event, weight }, typed);
      return true;
    },
  });
}

function takeOut(season, event, title) {
  const send = sender();
  return workIn("Take it out of the season", {
    draw: () => [
      h("p.typed", `${title} will score nothing in this season. You can put it back.`),
      publicReason(),
    ],
    verb: () => "Take it out",
    act: (typed) => sendCount(send, season, { ...event, removed: true }, typed),
  });
}

function sendCount(send, season, count, typed) {
  return send("SeasonService/CountTowardsSeason", { seasonId: season.id, count, reason: typed.reason });
}
