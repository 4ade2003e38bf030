// Skipping a series' nights, taking a skip back, and ending the series. Each asks first, and says what it costs.

import { direct } from "../../directing/asking.js";
import { call } from "../../lib/api.js";
import { attempt, notice } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { timeIn } from "../../lib/time.js";

export const isOpen = (night) => night.state === "NIGHT_STATE_OPEN";
export const nightWords = ({ settings }, night) => timeIn(settings.schedule.zone, night.dueTime);

export async function skipNext(seriesId) {
  const series = (await attempt(call("LobbyService/GetSeries", { seriesId })))?.series;
  const night = series?.nights.find(isOpen);
  if (night) await skip(series, night);
  else if (series) notice("It has no night open to skip.");
}

export function skip(series, night) {
  // A date means all of that day's starts, and no date means the next start, whichever that is by then.
  const isOneOfSeveral = night.id !== night.date;
  const date = isOneOfSeveral && isOpen(night) ? "" : night.date;
  const effect = isOpen(night)
    ? "It is cancelled, its buy-ins go back, and the night after it opens."
    : `There will be no game ${isOneOfSeveral ? "at any time that day" : "that night"}.`;
  return onSeries(
    series,
    "DirectorService/SkipOccurrence",
    { date },
    {
      title: `Skip ${nightWords(series, night)}?`,
      verb: "Skip it",
      effect: `${effect} You can take this back.`,
      said: "The night is skipped.",
    },
  );
}

export function restore(series, night) {
  const open = series.nights.find(isOpen);
  const comesFirst = open && Date.parse(night.dueTime) < Date.parse(open.scheduledTime);
  return onSeries(
    series,
    "DirectorService/RestoreOccurrence",
    { date: night.date },
    {
      title: `Play on ${nightWords(series, night)} after all?`,
      verb: "Restore it",
      effect: comesFirst
        ? `It opens now, with the entries that it had. ${nightWords(series, open)} has its buy-ins back, and ` +
          "opens again in its turn with its entries."
        : "It opens in its turn.",
      said: "The night is on again.",
    },
  );
}

export function end(series) {
  return onSeries(
    series,
    "DirectorService/EndSeries",
    {},
    {
      title: "End the series?",
      verb: "End it",
      effect:
        "The open night is cancelled, its buy-ins go back, and there are no more. The table of points stays. " +
        "This cannot be undone.",
      said: "The series has ended.",
    },
  );
}

function onSeries({ id, settings }, method, fields, { title, verb, effect, said }) {
  const content = [h("p.typed", h("strong", settings.name)), h("p", effect)];
  return direct({ seriesId: id }, method, { title, verb, content, request: () => fields, done: () => said });
}
