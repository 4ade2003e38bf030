// A season's settings in words.

import { dateWords } from "../lib/time.js";
import { counted, figure } from "../lib/words.js";

/** By the API's names: what each is called, and what it gives for place p of n at a buy-in of b. */
export const FORMULAS = {
  linear: ["Linear", "1 for last place, and 1 more for each place above it."],
  table: ["A table", "So many for each place. Later places score nothing."],
  percentage: ["Percentage", "100 for the winner, and less in even steps."],
  "square-root": ["Square root", "10 √(field ÷ place), which favours the first places."],
  leaderboard: ["Leaderboard", "The square root, and more for a higher buy-in, as online rooms have it."],
  logarithmic: ["Logarithmic", "10 ln((field + 1) ÷ place)."],
  "dr-neau": ["Dr Neau", "By field, buy-in and place, and less for one who buys in again."],
  winnings: ["Winnings", "The player's prize and bounties."],
};

export function datesWords({ firstDate, lastDate }) {
  if (firstDate && lastDate) return `${dateWords(firstDate)} to ${dateWords(lastDate)}`;
  if (lastDate) return `Until ${dateWords(lastDate)}`;
  return firstDate ? `From ${dateWords(firstDate)}` : "No set dates";
}

export function scoringWords({ formula, points, knockout, attendance, best, houseBots }) {
  const [name, how] = FORMULAS[formula] ?? [formula, ""];
  const table = `${points.slice(0, 10).map(figure).join(" · ")}${points.length > 10 ? " …" : ""}`;
  return [
    points.length ? `${table} from first place down.` : `${name}: ${how}`,
    knockout > 0 && `${counted(knockout, "point")} for a knockout.`,
    attendance > 0 && `${counted(attendance, "point")} for playing.`,
    best > 0 &&
      (best === 1 ? "Only a player's best night counts." : `A player's best ${figure(best)} nights count.`),
    houseBots && "House bots take places and points.",
  ]
    .filter(Boolean)
    .join(" ");
}

export const stateWords = ({ endTime }) => (endTime ? "Ended" : "Open");

export const weightWords = (weight) => (weight ? `× ${figure(weight)}` : "Friendly");

export const nightTitle = ({ date, name }) => [dateWords(date), name].filter(Boolean).join(", ");
