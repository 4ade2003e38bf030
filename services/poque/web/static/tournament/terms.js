// What a tournament offers: its terms, its prizes and its levels.

import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { lengthWords } from "../lib/time.js";
import * as words from "../lib/words.js";
import { termList } from "../pieces/figures.js";

const { counted, figure, ordinal, purchaseWords } = words;
const SHOWN_PRIZES = 200;
const points = (amount) => counted(amount, "point");
const toLevel = (level) => `to the end of level ${level}`;

/** `season` is the one that the settings name, if it has been found. */
export function terms(tournament, season) {
  const { settings, clock, counts, prizePool } = tournament;
  const { rebuys, addOn, entries, prizes, satellite, league } = settings;
  const bought = [
    counts.reEntries > 0 && `${figure(counts.reEntries)} re-entered`,
    counts.rebuys > 0 && counted(counts.rebuys, "rebuy"),
    counts.addOns > 0 && counted(counts.addOns, "add-on"),
  ];
  const rows = {
    Game: words.gameName(clock.level.game),
    Format: tournament.challenge ? "A challenge, unrated" : formatWords(settings),
    "Each match": league && counted(league.hands, "hand"),
    [words.isInBreak(tournament) ? "Stakes after the break" : "Stakes"]: words.stakesWords(clock.level),
    [league ? "Stack in every hand" : "Starting stack"]: figure(settings.stack),
    "Thinking time": league && `${lengthWords(league.thinking)} a match`,
    "Each turn": `${lengthWords(settings.clock.turn)}, and a bank of ${lengthWords(settings.clock.timeBank)}`,
    Entrants: [figure(counts.entrants), ...bought].filter(Boolean).join(", "),
    Field: fieldWords(settings),
    "Buy-in": points(prizes.buyIn),
    Fee: prizes.fee > 0 && points(prizes.fee),
    Bounty: prizes.bounty > 0 && `${points(prizes.bounty)}${prizes.progressive ? ", progressive" : ""}`,
    Pool: points(prizePool),
    Guaranteed: prizes.guarantee > 0 && points(prizes.guarantee),
    "Added by the house": prizes.added > 0 && points(prizes.added),
    "Plays for": satellite && words.seatsWords(tournament),
    "Late entry": entries.lateLevels > 0 && words.capital(toLevel(entries.lateLevels)),
    "Re-entry": entries.reEntries > 0 && `Up to ${entries.reEntries}, each at the price of an entry`,
    Rebuys: rebuys?.most > 0 && `Up to ${rebuys.most} of ${purchaseWords(rebuys)}, ${toLevel(rebuys.levels)}`,
    "Add-on": addOn && `${purchaseWords(addOn)}, after level ${rebuys.levels}`,
    "No-shows":
      entries.noShows === "remove" && `Taken out and refunded after level ${Math.max(1, entries.lateLevels)}`,
    "House bots": botWords(settings.houseBots),
    Season: settings.season && seasonWords(settings.season, season),
  };
  return termList(Object.entries(rows).filter(([, value]) => value));
}

function formatWords({ format, seats, satellite }) {
  if (format === "league") return "League: each program plays every other";
  if (format === "shootout" && seats === 2) return "Heads-up bracket";
  return `${satellite ? "Satellite" : words.capital(format)}, ${seats} to a table`;
}

function fieldWords({ entries: { least, most, invitationOnly } }) {
  const size = least === most ? figure(most) : `${figure(least)} to ${figure(most)}`;
  return `${size} players${invitationOnly ? ", by invitation" : ""}`;
}

function botWords({ counts, fillTo, prizes }) {
  const parts = Object.entries(counts).map(([strategy, count]) => `${figure(count)} ${strategy}`);
  if (fillTo) parts.push(`enough to make ${figure(fillTo)} players`);
  return parts.length > 0 && words.capital(parts.join(", ")) + (prizes === false ? ". They win nothing" : "");
}

function seasonWords({ name, weight = 1 }, season) {
  const worth = weight === 0 ? ", as a friendly" : weight !== 1 && `, at ${figure(weight)} times the points`;
  return [season ? h("a", { href: to.season(season.id) }, name) : name, worth];
}

/** Places that win alike share a line. */
export function prizeList({ prizes, satelliteSeats, paidPlaces }, most = SHOWN_PRIZES) {
  const runs = [];
  prizes.forEach((prize, index) => {
    const won = index < satelliteSeats ? "A seat" : figure(prize);
    const joins = runs.at(-1)?.won === won && (prizes.length > most || index < satelliteSeats);
    if (joins) runs.at(-1).last = index + 1;
    else runs.push({ won, first: index + 1, last: index + 1 });
  });
  const line = ({ first, last, won }) =>
    h("li", h("span", ordinal(first), last > first && `–${ordinal(last)}`), " ", h("span", won));
  const rest = runs.length > most && h("li", `and so on to ${ordinal(paidPlaces)}`);
  return h("ol.prizes", runs.slice(0, most).map(line), rest);
}

export const hasPrizes = ({ prizes, satelliteSeats, state, voided }) =>
  (prizes.some(Boolean) || satelliteSeats > 0) && !voided && state !== "TOURNAMENT_STATE_CANCELLED";

export function prizesTitle(tournament) {
  if (words.endedInDeal(tournament)) return "Agreed prizes";
  return tournament.entriesOpen ? "Prizes so far" : "Prizes";
}

export function levelList(levels, tournament) {
  const isMixed = levels.some((level) => level.game.name !== tournament.clock.level.game.name);
  const line = (level) => {
    const isNow = words.isLive(tournament) && level.number === tournament.clock.level.number;
    return h(
      "li",
      { "aria-current": isNow && "step" },
      h("strong", figure(level.number)),
      h("span", isMixed && `${words.gameName(level.game)}. `, words.stakesWords(level)),
      h("span.quiet", level.duration ? lengthWords(level.duration) : counted(level.hands, "hand")),
      level.breakDuration && h("em", `A break of ${lengthWords(level.breakDuration)}`),
    );
  };
  return h("ol.levels", levels.map(line));
}
