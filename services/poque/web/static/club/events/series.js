// A series' coming nights, for its director.

import { call } from "../../lib/api.js";
import { attempt } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { to } from "../../lib/links.js";
import { keepFresh } from "../../lib/lists.js";
import { timeIn } from "../../lib/time.js";
import { counted } from "../../lib/words.js";
import { showInClub } from "../frame.js";
import { scheduleWords } from "./cron.js";
import { end, isOpen, nightWords, restore, skip } from "./nights.js";
import { telling } from "./telling.js";

const STATES = {
  NIGHT_STATE_PLANNED: "Planned",
  NIGHT_STATE_OPEN: "Open for registration",
  NIGHT_STATE_STARTED: "In play",
  NIGHT_STATE_SKIPPED: "Skipped",
  NIGHT_STATE_CANCELLED: "Cancelled",
};

export async function seriesNightsPage({ show, signal }, seriesId) {
  let series;
  const drawTelling = await telling(paint);

  async function refresh() {
    ({ series } = await call("LobbyService/GetSeries", { seriesId }));
    paint();
  }

  function button(words, act, night) {
    const onclick = async () => {
      await act(series, night);
      await attempt(refresh());
    };
    return h("button.small", { guard: `${words} ${night?.id}`, onclick }, words);
  }

  function line(night) {
    const { id, state, tournamentId, reason, dueTime, scheduledTime } = night;
    const when = nightWords(series, night);
    const moved =
      dueTime !== scheduledTime && `, moved from ${timeIn(series.settings.schedule.zone, scheduledTime)}`;
    return h(
      "li",
      { key: id },
      h(
        "div",
        h("strong", tournamentId ? h("a", { href: to.tournament(tournamentId) }, when) : when),
        h("p.quiet.typed", STATES[state], moved, reason && `: ${reason}`),
      ),
      h(
        "div.row",
        /OPEN|STARTED/.test(state) && link(to.club.edit("tournament", tournamentId), "Edit this night"),
        (isOpen(night) || /PLANNED/.test(state)) && button("Skip", skip, night),
        /SKIPPED/.test(state) && button("Restore", restore, night),
      ),
    );
  }

  function paint() {
    const { settings, nights, nextTournamentId, finishedTournaments } = series;
    const standing = nextTournamentId ? scheduleWords(settings.schedule) : "It has ended";
    const waiting = nextTournamentId
      ? h(
          "p",
          h("a", { href: to.tournament(nextTournamentId) }, "The next is open"),
          ", and waits to be full.",
        )
      : h("p.quiet", "There are no more.");
    showInClub(
      show,
      "events",
      settings.name,
      h("p", `${standing}. ${counted(finishedTournaments, "night")} played.`),
      h(
        "div.row",
        (nextTournamentId || settings.schedule.lastDate) &&
          link(to.club.edit("series", seriesId), "Edit every night"),
        link(to.club.copy("series", seriesId), "Copy"),
        link(to.series(seriesId), "Table of points"),
        nextTournamentId && button("End the series", end),
      ),
      h("section", h("h2.ruled", "Nights"), nights.length ? h("ul.bills.events", nights.map(line)) : waiting),
      drawTelling(),
    );
  }

  await keepFresh(signal, refresh);
}

const link = (href, words) => h("a.button.small", { href }, words);
