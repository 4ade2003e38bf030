// Every setting of a tournament file, by section. Defaults, choices and limits are the server's.
//
// A row has the `key` in a draft, the control that `draw`s it, and a `label`. It may have:
//   when   whether it applies just now
//   early  a key: if the draft that the form began with states that, the row moves up to the first section
//   keys   the keys that it sets, if they are not its own

import { h } from "../../lib/dom.js";
import { date, decimal, flag, pick, prose, rows, switched, text, whole } from "./controls.js";
import { LENGTHS, levels, rules, RULES, spellGame, STAKES } from "./levels.js";
import { botCounts, members } from "./people.js";
import { hasDates, hasTime, recurs, skippedDates, startControls } from "./schedule.js";

const row = (key, draw, label, more) => ({ key, draw, label, ...more });
const within = (outer, names) => names.map((name) => `${outer}.${name}`);
const having = (key) => ({ when: (form) => Boolean(form.stated(key)) });
const starting = (test) => ({ when: (form) => test(form.work.when) });
export const isLeague = (form) => form.stated("format") === "league";
const LEAGUE = { early: "league", when: (form) => isLeague(form) || hasValues(form.stated("league")) };
const hasValues = (section) => Object.keys(section ?? {}).length > 0;
const RULE_KEYS = within("rules", Object.keys(RULES));
const SATELLITE = { ...having("satellite"), early: "satellite" };

// A league refuses these, so its form shows one only while it is set.
export const NOT_IN_LEAGUE = [
  ...["stack", "seats", "seating", "reseat_minutes", "structure", "satellite", "rebuys", "add_on"],
  ...["entries.late_levels", "entries.re_entries", "prizes.bounty", "prizes.progressive"],
];

export const FIRST = [
  row("name", text, "Name", { isRequired: true }),
  row("game", pick, "Game", { spell: spellGame }),
  row("schedule", startControls, "Starts", { keys: within("schedule", ["start", "cron", "zone", "reopen"]) }),
  row("prizes.buy_in", whole, "Buy-in, in points"),
  row("stack", whole, "Starting chips"),
  row("structure.level_minutes", decimal, "Minutes a level"),
  row("seats", whole, "Seats at a table"),
  row("description", prose, "A few words for the lobby"),
];

export const SECTIONS = {
  Format: [
    row("format", pick, "Format", {
      early: "format",
      hint: "In a shootout each table plays to one winner. With two seats it is a bracket. A league is for programs, and each plays every other.",
    }),
    row("league.hands", whole, "Hands in each match", LEAGUE),
    row("league.stack", whole, "Stack in every hand, in least bets", LEAGUE),
    row("league.thinking_seconds", decimal, "Seconds of thinking for each bot in a match", LEAGUE),
    row("satellite", switched, "A satellite: its prizes are seats in another event", { early: "satellite" }),
    row("satellite.target", pick, "Seats in", { ...SATELLITE, blank: "Choose an event", spell: String }),
    row("satellite.seats", whole, "Seats to be won", { ...SATELLITE, hint: "Only if that event is free." }),
    row("seating", pick, "Drawing for seats"),
    row("reseat_minutes", decimal, "Minutes between redraws", { placeholder: "Never" }),
  ],
  Dates: [
    row("schedule.first_date", date, "First date", starting(hasDates)),
    row("schedule.last_date", date, "Last date", starting(hasDates)),
    row("schedule.skip", skippedDates, "Dates with no game", starting(hasDates)),
    row("schedule.when_full", flag, "Start sooner if it is full", starting(hasTime)),
    row("schedule.grace_minutes", decimal, "Minutes' grace", {
      ...starting(hasTime),
      hint: "How late it may still start, should the platform be down.",
    }),
  ],
  "Who plays": [
    row("entries.invitation_only", flag, "Only those listed here may enter", {
      hint: "Otherwise every member may.",
    }),
    row("entries.invited", members, "Invited", { hint: "They register for themselves." }),
    row("entries.roster", members, "Entered without asking", { hint: "They pay as registration opens." }),
    row("entries.least", whole, "Fewest entrants", { hint: "With fewer it is cancelled." }),
    row("entries.most", whole, "Most entrants", { early: "entries.most" }),
    row("entries.late_levels", whole, "Late entry to the end of level"),
    row("entries.re_entries", whole, "Re-entries for each player"),
    row("entries.no_shows", pick, "Those who never connect", {
      words: { keep: "Are blinded off", remove: "Go, with a refund" },
    }),
    row("entries.outside_bots", flag, "Members' bots may register"),
  ],
  Prizes: [
    row("prizes.fee", whole, "Fee", { hint: "For the club, on top of the buy-in." }),
    row("prizes.bounty", whole, "Bounty", { early: "prizes.bounty", hint: "On top of the buy-in." }),
    row("prizes.progressive", flag, "Progressive: half of a bounty goes on its winner's head", {
      early: "prizes.bounty",
    }),
    row("prizes.added", whole, "Added by the club"),
    row("prizes.guarantee", whole, "Guaranteed pool"),
    row("prizes.shares", text, "Shares of the pool", {
      hint: "Percentages from first place, such as 50/30/20. Left blank, the preview shows what is paid.",
    }),
    row("prizes.shares_by_field", shareTable, "Or shares by the size of the field", {
      keys: within("prizes.shares_by_field", ["entries", "shares"]),
    }),
  ],
  "Rebuys and the add-on": [
    row("rebuys", switched, "Rebuys"),
    row("rebuys.levels", whole, "Rebuys to the end of level", having("rebuys")),
    row("rebuys.most", whole, "Rebuys for each player", having("rebuys")),
    row("rebuys.cost", whole, "Points for a rebuy", having("rebuys")),
    row("rebuys.chips", whole, "Chips from a rebuy", having("rebuys")),
    row("add_on", switched, "An add-on when the rebuys end"),
    row("add_on.cost", whole, "Points for the add-on", having("add_on")),
    row("add_on.chips", whole, "Chips from the add-on", having("add_on")),
  ],
  "Levels and breaks": [
    row("structure.level_hands", whole, "Hands a level, not minutes", { early: "structure.level_hands" }),
    row("structure.rise", decimal, "Stakes rise by a factor of"),
    row("structure.break_every", whole, "Levels between breaks", { hint: "0 for none." }),
    row("structure.break_minutes", decimal, "Minutes a break"),
    row("levels", levels, "Your own levels", {
      hint: "A blank follows from the rest. After the last, the games come round again at rising stakes.",
      keys: within("levels", ["game", ...RULE_KEYS, ...Object.keys({ ...STAKES, ...LENGTHS })]),
    }),
  ],
  "The game's rules": [row("rules", rules, "House rules", { keys: RULE_KEYS })],
  "Pace and clocks": [
    row("pace", pick, "Pace", { words: { human: "For people", fast: "Fast, for bots" } }),
    row("clock.turn_seconds", decimal, "Seconds a turn"),
    row("clock.time_bank_seconds", decimal, "Seconds in the time bank"),
    row("clock.between_hands_seconds", decimal, "Seconds between hands"),
  ],
  "House bots": [
    row("house_bots.fill_to", whole, "Bots fill the field up to", {
      hint: "They come once it starts. Only bots that always play count towards a full table.",
    }),
    row("house_bots.strategy", pick, "Their strategy", {
      spell: String,
      hint:
        "“book” is steady and “sharp” also bluffs. “solved” is “sharp”, but all but unbeatable in two-handed " +
        "games of one betting round. “caller” and “random” are easy to beat.",
    }),
    row("house_bots.counts", botCounts, "Bots that always play", {
      hint: "How many of each strategy.",
    }),
    row("house_bots.prizes", flag, "Bots pay in, and can win prizes"),
  ],
  "Season and points": [
    row("season.name", season, "Counts towards the season"),
    row("season.weight", decimal, "Weight in the season", { ...having("season"), hint: "0 for a friendly." }),
    row("series.points", text, "The series' points by place", {
      when: (form) => recurs(form.work.when) || Boolean(form.first("series")),
      hint: "Such as 10/6/4. Left blank, one for playing and one for each player beaten.",
    }),
    row("series.best", whole, "Best results that count", {
      when: (form) => recurs(form.work.when) || Boolean(form.first("series")),
      hint: "0 for all.",
    }),
  ],
  "Chat and notices": [
    row("notices", flag, "Tell the club's chat or mail of its opening, start and results"),
    row("chat.off", flag, "No chat at this event"),
    row("chat.silenced", members, "May not speak"),
  ],
};

function shareTable(form, setting) {
  const fresh = (items) => {
    if (items.length) return {};
    // The one list becomes the first row, since there cannot be both.
    const shares = form.stated("prizes.shares");
    form.put("prizes.shares", undefined);
    return { entries: "2", shares };
  };
  const draw = (key) =>
    h(
      "div.fields",
      whole(form, { key: `${key}.entries`, label: "From so many entries", isRequired: true, isTerse: true }),
      text(form, { key: `${key}.shares`, label: "Shares", isRequired: true }),
    );
  return rows(form, setting, { noun: "row", fresh, draw });
}

function season(form, setting) {
  const choices = form.seasons.map((name) => ({ value: name, label: name }));
  const put = (key, name) => (name ? form.put(key, name) : form.put("season", undefined));
  return pick(form, { ...setting, choices, put, blank: "None", spell: String });
}
