// The director's acts that ask for something first. Each resolves when its dialog has closed.

import { pickMembers } from "../club/members/picker.js";
import { call, unheeded } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field } from "../lib/forms.js";
import { msOf } from "../lib/time.js";
import { counted, isInBreak, isLeague, isLive, isolated, isOver, priceOf } from "../lib/words.js";
import { direct } from "./asking.js";

const DAY_S = 86_400;
const MOST_LEVELS = 200;

const number = (label, name, attributes, hint) =>
  field(label, { name, type: "number", required: true, ...attributes }, { hint });
const seconds = (count) => `${Number(count).toFixed(3)}s`;

export const isTimed = ({ clock }) => Boolean(clock.timeLeft || clock.breakLeft);

/** By their buttons' words, those that suit the tournament as it stands. */
export function actsFor(tournament) {
  if (isOver(tournament)) return {};
  const { entriesOpen, state } = tournament;
  const isPlayed = isLive(tournament);
  const hasLevels = isPlayed && !isLeague(tournament);
  return {
    "Add a player": entriesOpen && addPlayer,
    "Add bots": entriesOpen && addBots,
    "Extend entries": isPlayed && entriesOpen && openPeriods(tournament).length > 0 && extendEntries,
    [isTimed(tournament) ? "Add time" : "Add hands"]: hasLevels && addTime,
    "Set the level": hasLevels && setLevel,
    "Turn clock": isPlayed && setTurnClock,
    "Stop play, and say why": isPlayed && state !== "TOURNAMENT_STATE_PAUSED" && pauseFor,
    "Cancel the event": cancel,
  };
}

export function announceTo({ id }) {
  const hint = "At most 1,000 characters. It stays on the clock until the next.";
  return direct({ tournamentId: id }, "DirectorService/Announce", {
    title: "An announcement",
    verb: "Announce",
    content: field("To everyone", { name: "text", required: true, autocomplete: "off" }, { hint }),
  });
}

async function addPlayer({ id, settings }) {
  const [member] = (await pickMembers("Add a player")) ?? [];
  if (!member) return;
  const price = counted(priceOf(settings), "point");
  await direct({ tournamentId: id }, "DirectorService/AddPlayer", {
    title: `Enter ${member.name}?`,
    verb: `Enter for ${price}`,
    content: h("p", `They are charged ${price}, whether or not they were invited.`),
    request: () => ({ member: { accountId: member.id } }),
    done: () => `${isolated(member.name)} is entered.`,
  });
}

async function addBots({ id, settings }) {
  const options = await call("CheckService/GetDraftOptions").catch(unheeded);
  const installed = options?.settings.find(({ key }) => key === "house_bots.strategy").choices ?? [];
  const names = installed.map(({ value }) => value);
  const strategy = {
    name: "strategy",
    list: "strategies",
    placeholder: settings.houseBots.strategy,
    maxlength: 100,
  };
  const hint = names.length > 0 && `One of ${names.join(", ")}.`;
  return direct({ tournamentId: id }, "DirectorService/AddHouseBots", {
    title: "House bots",
    verb: "Add bots",
    content: [
      number("How many", "count", { min: 1, max: settings.entries.most, value: 1 }),
      field("Strategy", { ...strategy, autocapitalize: "none" }, { hint }),
      h(
        "datalist",
        { id: "strategies" },
        names.map((each) => h("option", each)),
      ),
    ],
    request: (fields) => ({ count: Number(fields.count), strategy: fields.strategy.trim() }),
  });
}

function openPeriods({ settings, clock }) {
  return [
    ["Late entry and re-entry", "lateLevels", settings.entries.lateLevels],
    ["Rebuys", "rebuyLevels", settings.rebuys?.levels],
  ].filter(([, , last]) => last >= clock.level.number);
}

function extendEntries(tournament) {
  const periods = openPeriods(tournament);
  const input = ([label, name, last]) =>
    number(
      `${label}, to the end of level`,
      name,
      { min: last, max: MOST_LEVELS, value: last },
      `Now ${last}.`,
    );
  return direct({ tournamentId: tournament.id }, "LiveDirectorService/ExtendEntries", {
    title: "Extend entries",
    verb: "Extend",
    content: periods.map(input),
    request: (fields) =>
      Object.fromEntries(
        periods.map(([, name, last]) => [name, Number(fields[name]) === last ? 0 : Number(fields[name])]),
      ),
  });
}

function addTime(tournament) {
  const inTime = isTimed(tournament);
  const most = inTime ? (7 * DAY_S) / 60 : 1_000_000;
  const range = { min: -most, max: most, step: inTime ? "any" : 1 };
  return direct({ tournamentId: tournament.id }, "DirectorService/AddTime", {
    title: `Lengthen the ${isInBreak(tournament) ? "break" : "level"}`,
    verb: "Add",
    content: number(inTime ? "Minutes" : "Hands", "amount", range, "With a minus, it is taken off."),
    request: ({ amount }) => (inTime ? { duration: seconds(60 * amount) } : { hands: Number(amount) }),
  });
}

function setLevel({ id, clock }) {
  const range = { min: 1, max: 10_000, value: clock.level.number };
  return direct({ tournamentId: id }, "DirectorService/SetLevel", {
    title: "Set the level",
    verb: "Set",
    content: number("Level", "level", range, "It begins afresh, from each table's next hand."),
    request: ({ level }) => ({ level: Number(level) }),
  });
}

function setTurnClock({ id, settings: { clock } }) {
  const range = (duration) => ({ min: 0, max: DAY_S, step: "any", value: msOf(duration) / 1000 });
  return direct({ tournamentId: id }, "LiveDirectorService/SetTurnClock", {
    title: "The turn clock",
    verb: "Set",
    content: [
      number("Seconds for a turn", "turn", range(clock.turn), "From each table's next hand."),
      number(
        "Seconds in the time bank",
        "bank",
        range(clock.timeBank),
        "Each player's gains or loses the difference.",
      ),
    ],
    request: ({ turn, bank }) => ({ turn: seconds(turn), timeBank: seconds(bank) }),
  });
}

function pauseFor({ id }) {
  return direct({ tournamentId: id }, "DirectorService/PauseTournament", {
    title: "Pause play?",
    verb: "Pause",
    content: h("p", "Each table finishes its hand. The reason is shown to everyone."),
  });
}

function cancel({ id }) {
  return direct({ tournamentId: id }, "DirectorService/CancelTournament", {
    title: "Cancel the event?",
    verb: "Cancel the event",
    content: h("p", "There will be no places, and every buy-in goes back. This cannot be undone."),
  });
}
