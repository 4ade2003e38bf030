// A season's settings as they are typed, by their paths in CheckSeasonRequest, to and from the API's messages.

import { typedNumber } from "../books/asking.js";

export function draftOf(settings) {
  const { name = "", firstDate = "", lastDate = "", scoring = {}, final = {} } = settings ?? {};
  return {
    "settings.name": name,
    "settings.first_date": firstDate,
    "settings.last_date": lastDate,
    "settings.zone": settings?.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC",
    "settings.scoring.formula": scoring.formula ?? "linear",
    "settings.scoring.points": scoring.points?.join(", ") ?? "",
    "settings.scoring.knockout": String(scoring.knockout || ""),
    "settings.scoring.attendance": String(scoring.attendance || ""),
    "settings.scoring.best": String(scoring.best || ""),
    "settings.scoring.house_bots": scoring.houseBots ?? false,
    "settings.final.tournament_id": final.tournamentId ?? "",
    "settings.final.places": String(final.places ?? 8),
    "settings.final.entry": final.entry ?? "invite",
    entrants: "10",
    buy_in: "10",
    reason: "",
  };
}

/** The request of CheckSeason, and by their paths the texts that no message could carry. */
export function requestOf(draft) {
  const unread = {};
  const read = (path, value, advice) => {
    if (Number.isNaN(value)) unread[path] = advice;
    return value || 0;
  };
  const number = (path, text = draft[path]) => {
    // What the platform holds may have more decimals than a comma may stand before.
    const value = /^\s*(\d*\.\d{4,})?\s*$/.test(text) ? Number(text) : typedNumber(text);
    return read(path, value, `“${text.trim().slice(0, 20)}” is not a number, such as 5, 2.5 or 1500.`);
  };
  const whole = (path) =>
    read(
      path,
      /^\s*(-?\d{1,9})?\s*$/.test(draft[path]) ? Number(draft[path]) : NaN,
      "Write a whole number, such as 8.",
    );

  const formula = draft["settings.scoring.formula"];
  const table = formula === "table" ? listed(draft["settings.scoring.points"]) : [];
  if (formula === "table" && !table.length)
    unread["settings.scoring.points"] = "Give the points for first place at least.";
  const tournamentId = draft["settings.final.tournament_id"];
  const settings = {
    name: draft["settings.name"],
    firstDate: draft["settings.first_date"],
    lastDate: draft["settings.last_date"],
    zone: draft["settings.zone"],
    scoring: {
      formula: formula === "table" ? "" : formula,
      points: table.map((text) => number("settings.scoring.points", text)),
      knockout: number("settings.scoring.knockout"),
      attendance: number("settings.scoring.attendance"),
      best: whole("settings.scoring.best"),
      houseBots: draft["settings.scoring.house_bots"],
    },
    final: tournamentId
      ? { tournamentId, places: whole("settings.final.places"), entry: draft["settings.final.entry"] }
      : undefined,
  };
  return { request: { settings, entrants: whole("entrants"), buyIn: whole("buy_in") }, unread };
}

/** Where there are spaces, a comma with none after it is part of a number, as in "10 7,5 5". */
function listed(text) {
  const between = /[\s;/]/.test(text.trim()) ? /,?[\s;/]+|,$/ : ",";
  return text.trim().split(between).filter(Boolean);
}
