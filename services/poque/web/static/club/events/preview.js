// What an event would do, as `poque tournament check` tells it. Every figure is the server's.

import { h } from "../../lib/dom.js";
import { ledger } from "../../lib/lists.js";
import { lengthWords, msOf, timeIn } from "../../lib/time.js";
import { counted, figure, gameName, ordinal, stakesWords } from "../../lib/words.js";
import { sentences } from "./file.js";

const PRIZES_SHOWN = 20;

/** `begun` is the level in play, if there is one. Only those after it can then differ. */
export function previewOf({ settings, preview, warnings }, begun) {
  const part = (title, content) => content && h("section", h("h3", title), content);
  if (begun && settings.league) return sentences(warnings);
  if (begun) return [sentences(warnings), part("Levels to come", levels(preview.levels.slice(begun)))];
  return [
    sentences(warnings),
    part("Starts", [starts(settings, preview), fillers(settings)]),
    part("Length", h("p", settings.league ? leagueWords(settings, preview) : estimateWords(preview))),
    part("Rounds", preview.rounds.length > 0 && rounds(preview)),
    part(`Prizes for ${counted(preview.entrants, "entrant")}`, [
      totals(preview.totals),
      prizes(settings, preview),
    ]),
    settings.league
      ? part("Stakes", h("p", stakesWords(preview.levels[0])))
      : part("Levels", levels(preview.levels)),
  ];
}

/** In a line. */
export function gistOf({ preview: { entrants, totals: points, estimate } }) {
  const lasts = estimate?.duration ? `, about ${roughly(estimate.duration)}` : "";
  return `With ${figure(entrants)}: a pool of ${figure(points.prizePool)}${lasts}`;
}

function starts({ schedule, entries }, { startTimes }) {
  const full = `soon as ${figure(entries.most)} have entered`;
  if (schedule.reopen) return h("p", `As ${full}, and the next opens at once.`);
  if (!startTimes.length && schedule.startTime) return h("p", "Now.");
  if (!startTimes.length) return h("p", schedule.whenFull ? `As ${full}.` : "When you start it.");
  return h(
    "ul",
    startTimes.map((time) => h("li", timeIn(schedule.zone, time))),
    schedule.whenFull && h("li", `Or as ${full}.`),
  );
}

function fillers({ schedule, houseBots }) {
  const words = "Bots that fill the field do not make it full. To play with them, press Start on its page.";
  return schedule.whenFull && houseBots?.fillTo > 0 && h("p.caution", words);
}

function leagueWords({ league }, { entrants, matches }) {
  const hands = `${counted(matches * league.hands, "hand")} at ${counted(matches, "table")}`;
  return `${hands}. Each bot plays ${figure((entrants - 1) * league.hands)}, and its speed sets the time.`;
}

function estimateWords({ estimate }) {
  if (!estimate) return "At fast pace with levels in time, it depends on the machine and the bots.";
  const hands = `${counted(estimate.hands, "hand")} a table`;
  const about = estimate.duration ? `${roughly(estimate.duration)} (${hands})` : hands;
  return `About ${about}, ending near level ${figure(estimate.levels)}.`;
}

function roughly(duration) {
  const minutes = Math.max(5, 5 * Math.round(msOf(duration) / 300_000));
  const parts = [
    minutes >= 60 && `${figure(Math.floor(minutes / 60))} h`,
    minutes % 60 && `${minutes % 60} min`,
  ];
  return parts.filter(Boolean).join(" ");
}

function rounds(preview) {
  return ledger(preview.rounds, {
    Round: (_, index) => index + 1,
    "#Players": (round) => figure(round.players),
    "#Tables": (round) => figure(round.tables),
    "#Byes": (round) => figure(round.byes),
  });
}

function totals({ price, prizePool, added, overlay, bounties, fees }) {
  const lines = [
    ["An entry costs", price, true],
    ["Prize pool", prizePool, true],
    ["Of it, added by the club", added],
    ["Of it, to meet the guarantee", overlay],
    ["Bounties, apart from the pool", bounties],
    ["Fees, kept by the club", fees],
  ];
  const line = ([term, points, isAlways]) =>
    (isAlways || points > 0) && h("div", h("dt", term), h("dd", figure(points)));
  return h("dl.sums", lines.map(line));
}

function prizes({ satellite }, { prizes: amounts, satelliteSeats }) {
  const seats =
    satellite && h("p", `${counted(satelliteSeats, "seat")} in `, h("bdi", satellite.targetName), ".");
  const places = amounts.slice(0, PRIZES_SHOWN).map((points) => ({ points }));
  const columns = {
    Place: (_, index) => `${ordinal(index + 1)}${index < satelliteSeats ? ", a seat" : ""}`,
    "#Points": ({ points }) => figure(points),
  };
  const rest = `And so on, down to ${figure(amounts.at(-1) ?? 0)} for ${ordinal(amounts.length)}.`;
  return [
    seats,
    ledger(places, columns, "No one is paid."),
    amounts.length > PRIZES_SHOWN && h("p.quiet", rest),
  ];
}

function levels(list) {
  if (!list.length) return h("p", "They go on rising from the last.");
  const isMixed = new Set(list.map(({ game }) => game.name)).size > 1;
  return ledger(list, {
    Level: ({ number }) => number,
    Stakes: (level) => [
      isMixed && h("div", h("strong", gameName(level.game))),
      stakesWords(level),
      level.breakDuration && h("div.quiet", `Then a break of ${lengthWords(level.breakDuration)}`),
    ],
    "#Length": ({ duration, hands }) => (duration ? lengthWords(duration) : counted(hands, "hand")),
  });
}
