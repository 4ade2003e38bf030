// Figures, games and states in words.

import { TITLES } from "../../game-table.js";
import { clockFace, dayAndTime, readClock } from "./time.js";

export const figure = (amount) => amount.toLocaleString();
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Keeps a name in a right-to-left script from reordering its sentence. */
export const isolated = (name) => `\u2068${name}\u2069`;

export function ordinal(place) {
  const ending = { one: "st", two: "nd", few: "rd" }[
    new Intl.PluralRules("en", { type: "ordinal" }).select(place)
  ];
  return `${figure(place)}${ending ?? "th"}`;
}

export function gameName(game) {
  const spelled = game.name.replace(/-(\d{4})$/, ", $1").replace(/(?<!twenty|eight)-/g, " ");
  return TITLES[game.name] ?? capital(spelled);
}

export function stakesWords({ game, stakes }) {
  const [ante, blind, bigBlind, least, bigBet, limit] = [
    ...[stakes.ante, stakes.blind, stakes.bigBlind],
    ...[stakes.minBet, stakes.bigBet, stakes.limit],
  ].map((amount) => amount && figure(amount));
  const parts = [
    ante && !game.bigBlindAnte && `ante ${ante}`,
    bigBlind ? `blinds ${blind}/${bigBlind}` : blind && `${blindName(game)} ${blind}`,
    ante && game.bigBlindAnte && `big-blind ante ${ante}`,
    stakes.bringIn && `bring-in ${figure(stakes.bringIn)}`,
    bigBet ? `bets ${least} and ${bigBet}` : limit ? `bets ${least} to ${limit}` : `bets from ${least}`,
  ];
  return capital(parts.filter(Boolean).join(", ")) + (game.limit === "pot" ? " to the pot" : "");
}

const blindName = (game) => (game.opening === "button" ? "button blind" : "blind");

/** A hand that is shown or held, in each half of the pot that it plays for. */
export function handWords({ description, lowDescription }) {
  return [description, lowDescription].filter(Boolean).join("; ");
}

/** What an entry or a re-entry costs in all. */
export const priceOf = ({ prizes: { buyIn = 0, fee, bounty } }) => buyIn + fee + bounty;

export const purchaseWords = ({ chips, cost }) => `${counted(chips, "chip")} for ${counted(cost, "point")}`;

export const isComing = (tournament) => tournament.state === "TOURNAMENT_STATE_REGISTERING";
export const isOver = (tournament) => /FINISHED|CANCELLED/.test(tournament.state);
export const isLive = (tournament) => !isComing(tournament) && !isOver(tournament);
export const isLeague = (tournament) => tournament.settings.format === "league";
export const endedInDeal = (tournament) => tournament.finalDeal?.state === "FINAL_DEAL_STATE_AGREED";
export const isIn = (entry) => /REGISTERED|PLAYING|REBUY_OFFERED/.test(entry?.state);

export function stateWords(tournament) {
  const { state, stateReason, dueTime, endTime, clock, settings } = tournament;
  const why = stateReason ? `: ${stateReason}` : "";
  switch (state) {
    case "TOURNAMENT_STATE_REGISTERING":
      if (dueTime) return `Starts ${dayAndTime(dueTime)}`;
      return settings.schedule?.whenFull ? "Starts when it is full" : "Starts when the director says";
    case "TOURNAMENT_STATE_ON_BREAK":
      return `On a break for ${clockFace(readClock(tournament).breakMs ?? 0)}, then level ${clock.level.number}`;
    case "TOURNAMENT_STATE_PAUSED":
      return `Paused${why}`;
    case "TOURNAMENT_STATE_FINISHED":
      if (tournament.voided) return `Void. It was played ${dayAndTime(endTime)}`;
      return `${endedInDeal(tournament) ? "Ended by a deal" : "Finished"} ${dayAndTime(endTime)}`;
    case "TOURNAMENT_STATE_CANCELLED":
      // Only its date tells a skipped night from the rest of its series.
      return `Cancelled${dueTime ? ` for ${dayAndTime(dueTime)}` : ""}${why}`;
    default:
      if (isLeague(tournament)) return `In play: ${progressWords(tournament)}`;
      return `Level ${clock.level.number}${tournament.handForHand ? ", hand for hand" : ""}`;
  }
}

/** How many hands a league has in all, once it has started. */
export const handsInAll = ({ counts, settings }) => counts.tablesAtStart * settings.league.hands;

export const progressWords = (league) =>
  `${figure(league.counts.hands)} of ${counted(handsInAll(league), "hand")}`;

/** Of a final deal that is on offer or was agreed. Otherwise empty. */
export function dealWords(tournament) {
  const { state, method, shares } = tournament.finalDeal ?? {};
  const by = method === "FINAL_DEAL_METHOD_ICM" ? "ICM" : "chips";
  if (state === "FINAL_DEAL_STATE_PROPOSED") return `A final deal by ${by} is on offer.`;
  return endedInDeal(tournament)
    ? `The last ${counted(shares.length, "player")} agreed to share the prizes by ${by}.`
    : "";
}

export function seatsWords({ satelliteSeats, settings: { satellite } }) {
  const price = satellite.price ? `, at ${counted(satellite.price, "point")} each` : "";
  return `${satelliteSeats ? counted(satelliteSeats, "seat") : "No seat yet"} in ${satellite.targetName}${price}`;
}

export function levelLeftWords(tournament) {
  const { levelMs } = readClock(tournament);
  return levelMs === undefined ? counted(tournament.clock.handsLeft ?? 0, "hand") : clockFace(levelMs);
}

/** A pause may come in a break, whose time then stands. */
export const isInBreak = (tournament) => Boolean(tournament.clock.breakLeft);

/** The level that a table shows: that of `hand` while it is in play, and otherwise the one to be dealt next. */
export const levelShown = ({ clock }, hand) => hand ?? clock.level;

/** The level, its time and its stakes, for a table's bar. `hand` is the one in play there, if any. */
export function levelFacts(tournament, hand) {
  const { level } = tournament.clock;
  const stakes = stakesWords(levelShown(tournament, hand));
  const own = stakes === stakesWords(level) ? stakes : `This hand: ${stakes.toLowerCase()}`;
  if (!isLive(tournament) || isLeague(tournament)) return [stakes];
  if (!isInBreak(tournament)) return [`Level ${level.number}, ${levelLeftWords(tournament)} left`, own];
  return [`Break, ${clockFace(readClock(tournament).breakMs)} left, then level ${level.number}`, own];
}

function matchWords({ tables, absent }) {
  if (!tables.length) return "No match left to play";
  return `At ${counted(tables.length, "table")}${absent ? ", absent" : ""}`;
}

export function entryWords(entry) {
  if (entry.noShow) return "No-show";
  switch (entry.state) {
    case "ENTRY_STATE_REGISTERED":
      return "Registered";
    case "ENTRY_STATE_PLAYING":
      // Only a league's entries play with no seat of their own.
      if (!entry.table) return matchWords(entry);
      return `Table ${entry.table}, seat ${entry.seat}${entry.sittingOut ? ", sitting out" : entry.absent ? ", absent" : ""}`;
    case "ENTRY_STATE_REBUY_OFFERED":
      return "May rebuy";
    case "ENTRY_STATE_FINISHED":
      return `Placed ${ordinal(entry.place)}${entry.provisional ? " for now" : ""}`;
    case "ENTRY_STATE_DISQUALIFIED":
      return "Disqualified";
    default:
      return "Withdrawn";
  }
}
