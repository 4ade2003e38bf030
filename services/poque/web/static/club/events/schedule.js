// When an event starts, in plain terms. All that is typed is kept, and only what the chosen kind uses is sent.

import { h } from "../../lib/dom.js";
import { choice, field, tick } from "../../lib/forms.js";
import { group, pick, rows, text } from "./controls.js";
import { cronOf, inPlainTerms, spellZone, WEEKDAYS, WEEKS } from "./cron.js";

const KINDS = {
  once: "Once, at a date and time",
  weekly: "Every week",
  monthly: "Every month",
  full: "Once, when it is full",
  again: "Whenever it fills (a sit-and-go)",
  director: "Once, when you start it",
  cron: "By a cron line",
};
export const EVERY_KIND = Object.keys(KINDS);
const DATES = Array.from({ length: 31 }, (_, index) => [`${index + 1}`, `${index + 1}`]);
const UNSAID = { time: "19:30", days: [], week: "1", weekday: "4", date: "1" };

export const hasDates = ({ kind }) => ["weekly", "monthly", "cron"].includes(kind);
export const hasTime = (when) => when.kind === "once" || hasDates(when);
export const recurs = (when) => when.kind === "again" || hasDates(when);

/** A draft's schedule as `when`, which is its plain terms, and the settings that are left. */
export function apart({ reopen, ...schedule } = {}) {
  if (schedule.cron) return { when: { ...UNSAID, ...inPlainTerms(schedule.cron) }, schedule };
  if ("start" in schedule) return { when: { ...UNSAID, kind: "once" }, schedule };
  const { when_full: whenFull, ...rest } = schedule;
  return { when: { ...UNSAID, kind: reopen ? "again" : whenFull ? "full" : "director" }, schedule: rest };
}

export function together(when, { start, cron, first_date, last_date, skip, when_full, ...rest }) {
  if (when.kind === "once") return { ...rest, start, when_full };
  if (!hasDates(when)) return { ...rest, when_full: when.kind !== "director", reopen: when.kind === "again" };
  return {
    ...rest,
    cron: when.kind === "cron" ? cron : cronOf(when),
    first_date,
    last_date,
    skip,
    when_full,
  };
}

/** To the server a blank time means none, so it cannot know that one was meant. */
export function unfinished(when, schedule) {
  const { start, cron } = together(when, schedule);
  if (when.kind === "once" && !start)
    return [{ field: "schedule.start", message: "Give a date and a time." }];
  if (!hasDates(when) || cron?.trim()) return [];
  const message = when.kind === "cron" ? "Give a cron line." : "Give a day and a time.";
  return [{ field: "schedule.cron", message }];
}

/** The day and time of a single start, for a series that is made from it. */
function recurringFrom(start) {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)/.exec(start ?? "") ?? [];
  const midnight = new Date(`${day}T00:00Z`);
  if (Number.isNaN(midnight.getTime())) return {};
  const [weekday, date] = [`${midnight.getUTCDay()}`, midnight.getUTCDate()];
  const [week] = WEEKS[Math.floor((date - 1) / 7)];
  return { time, days: [weekday], week, weekday, date: `${date}` };
}

export function startControls(form) {
  const { when } = form.work;
  const onchange = ({ target }) => {
    if (!hasTime(when) && !form.stated("schedule.zone")) form.put("schedule.zone", form.ownZone);
    if (target.value === "cron" && hasDates(when)) form.put("schedule.cron", cronOf(when));
    if (when.kind === "cron") Object.assign(when, inPlainTerms(form.stated("schedule.cron") ?? ""));
    if (when.kind === "once" && hasDates({ kind: target.value }) && !when.days.length)
      Object.assign(when, recurringFrom(form.stated("schedule.start")));
    when.kind = target.value;
    form.changed();
  };
  const kinds = form.kinds.map((kind) => [kind, KINDS[kind]]);
  const details = { once, weekly, monthly, cron: cronLine }[when.kind];
  return h(
    "div.fields.whole",
    choice("Starts", { name: "when", value: when.kind, onchange }, kinds),
    details?.(form),
    hasTime(when) && pick(form, { key: "schedule.zone", label: "Time zone", spell: spellZone }),
  );
}

export function skippedDates(form, setting) {
  return rows(form, setting, {
    noun: "date",
    fresh: () => "",
    draw: (key, index) => {
      const oninput = ({ target }) => {
        form.stated(setting.key)[index] = target.value;
        form.changed();
      };
      return field("No game on", { name: key, type: "date", value: form.stated(key), oninput });
    },
  });
}

function once(form) {
  // In the hour that the clocks repeat a start has an offset, which a picker cannot hold.
  const type = /T.*[+-]/.test(form.stated("schedule.start") ?? "") ? "text" : "datetime-local";
  return text(form, { key: "schedule.start", label: "Date and time", type });
}

function cronLine(form) {
  const hint = "Minute, hour, day of the month, month, day of the week: 30 19 * * THU.";
  return text(form, { key: "schedule.cron", label: "Cron line", hint });
}

function weekly(form) {
  const { when } = form.work;
  const box = ([day, name]) => {
    const onchange = ({ target }) => {
      const isOn = (each) => (each === day ? target.checked : when.days.includes(each));
      when.days = WEEKDAYS.map(([each]) => each).filter(isOn);
      form.changed();
    };
    return tick(name, { checked: when.days.includes(day), onchange });
  };
  return group(form, { key: "schedule.cron", label: "Day and time" }, [
    h("div.weekdays", WEEKDAYS.map(box)),
    h("div.fields", timeOfDay(form)),
  ]);
}

function monthly(form) {
  const weeks = [...WEEKS.map(([week, words]) => [week, `The ${words}`]), ["date", "By its date"]];
  return group(
    form,
    { key: "schedule.cron", label: "Day and time" },
    h(
      "div.fields",
      choice("Which in the month", bound(form, "week"), weeks),
      form.work.when.week === "date"
        ? choice("Day of the month", bound(form, "date"), DATES)
        : choice("Day of the week", bound(form, "weekday"), WEEKDAYS),
      timeOfDay(form),
    ),
  );
}

const timeOfDay = (form) => field("Time", { type: "time", ...bound(form, "time") });

function bound(form, name) {
  const oninput = ({ target }) => {
    form.work.when[name] = target.value;
    form.changed();
  };
  return { name: `when-${name}`, value: form.work.when[name], oninput };
}
