// The cron lines that can be said in plain words. Any other is shown as it is. The server reads them all.

const CODES = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];
const NAMES = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
export const WEEKDAYS = [1, 2, 3, 4, 5, 6, 0].map((day) => [String(day), NAMES[day]]);
export const WEEKS = [
  ["1", "first"],
  ["2", "second"],
  ["3", "third"],
  ["4", "fourth"],
  ["L", "last"],
];

export const spellZone = (zone) => zone.replaceAll("_", " ");

/** `{kind: "weekly", time, days}`, `{kind: "monthly", time, week, weekday or date}` or `{kind: "cron"}`. */
export function inPlainTerms(cron) {
  const [, minute, hour, date, day] = /^(\d\d?) (\d\d?) (\*|\d\d?) \* (\S+)$/.exec(cron) ?? [];
  if (!day) return { kind: "cron" };
  const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  const numbered = day.replace(/[A-Z]{3}/g, (code) => CODES.indexOf(code)).replace(/7/g, "0");
  if (date !== "*")
    return day === "*" ? { kind: "monthly", time, week: "date", date: `${+date}` } : { kind: "cron" };
  if (/^\d(,\d)*$/.test(numbered)) return { kind: "weekly", time, days: numbered.split(",") };
  const [, weekday, week] = /^(\d)(?:#([1-4])|L)$/.exec(numbered) ?? [];
  return weekday ? { kind: "monthly", time, week: week ?? "L", weekday } : { kind: "cron" };
}

/** Empty until it has both a time and a day. */
export function cronOf({ kind, time, days, week, weekday, date }) {
  if (!time || (kind === "weekly" && !days.length)) return "";
  const [hour, minute] = time.split(":").map(Number);
  if (kind === "weekly") return `${minute} ${hour} * * ${days.map((day) => CODES[day]).join(",")}`;
  if (week === "date") return `${minute} ${hour} ${date} * *`;
  return `${minute} ${hour} * * ${week === "L" ? `${weekday}L` : `${CODES[weekday]}#${week}`}`;
}

/** A series' schedule, as the platform returns it, in a sentence. */
export function scheduleWords({ cron, zone }) {
  if (!cron) return "Starts whenever it is full";
  const { kind, time, days, week, weekday, date } = inPlainTerms(cron);
  if (kind === "cron") return `By the cron line ${cron} (${zone})`;
  const at = `at ${time} (${spellZone(zone)})`;
  if (kind === "weekly")
    return `Every ${new Intl.ListFormat("en").format(days.map((day) => NAMES[day]))} ${at}`;
  const day = week === "date" ? `Day ${date}` : `The ${new Map(WEEKS).get(week)} ${NAMES[weekday]}`;
  return `${day} of each month ${at}`;
}
