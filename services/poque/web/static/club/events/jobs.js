// What the editor is asked to do: make an event, or change a series, one night, or a tournament in play.
//
// A job has a `title`, a `verb`, the `kinds` of start that it allows, and `save`, which resolves to where to go
// next, what to say, and any warnings. One that begins from an event has its `draft` and a way to `reload` that.

import { call, command, insist, randomText, Refusal } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { to } from "../../lib/links.js";
import { timeIn } from "../../lib/time.js";
import { counted, isLive, isOver } from "../../lib/words.js";
import { fingerprint } from "./draft.js";
import { EVERY_KIND } from "./schedule.js";

const REPRICING = "If you change the price, each entrant has the old one back and pays the new.";

export const creation = { title: "A new event", verb: "Create", kinds: EVERY_KIND, save: create };

export async function copying(kind, id) {
  const { settings } = await read(kind, id);
  const draft = await draftOf(settings);
  draft.name += " (copy)";
  if (Date.parse(settings.schedule.startTime) < Date.now()) draft.schedule.start = "";
  const note = () => [
    "It begins with the settings of ",
    h("bdi", settings.name),
    ", and has no one registered.",
  ];
  return { ...creation, draft, note };
}

export async function editing(kind, id) {
  const event = await read(kind, id);
  const reload = async () => draftOf((await read(kind, id)).settings);
  const job = kind === "series" ? seriesJob(event) : tournamentJob(event);
  return { verb: "Save the changes", draft: await draftOf(event.settings), reload, ...job };
}

async function read(kind, id) {
  if (kind === "series") return (await call("LobbyService/GetSeries", { seriesId: id })).series;
  const { tournament } = await call("LobbyService/GetTournament", { tournamentId: id });
  // A series' night keeps its time through an edit that names none.
  if (tournament.seriesId) tournament.settings.schedule.startTime ??= tournament.dueTime;
  return tournament;
}

async function draftOf(settings) {
  return (await call("CheckService/WriteTournamentFile", { settings })).draft;
}

/** The same settings keep their request id, even through a reload, so they make one event however often sent. */
async function create(settings, form) {
  const { work } = form;
  if (work.sent?.settings !== fingerprint(settings)) {
    work.sent = { settings: fingerprint(settings), requestId: randomText() };
    form.keep();
  }
  const request = { settings, requestId: work.sent.requestId };
  const { tournament, series, warnings } = await insist("DirectorService/CreateTournament", request);
  const next = series ? to.club.series(series.id) : to.tournament(tournament.id);
  return { next, said: `${settings.name} is open for registration.`, warnings };
}

function seriesJob({ id, nextTournamentId }) {
  const nextOnly = h("a", { href: to.club.edit("tournament", nextTournamentId) }, "edit the next night only");
  return {
    title: "Edit every night",
    kinds: ["weekly", "monthly", "again", "cron"],
    note: () =>
      nextTournamentId
        ? [
            "This changes the next night and all after it. That night keeps its entries, and whatever was ",
            `changed for it alone. ${REPRICING} You can instead `,
            nextOnly,
            ".",
          ]
        : "This series has ended. If it only ran out of dates, a later last date takes it up again.",
    async save(settings, { work: { reason } }) {
      const { warnings } = await command("DirectorService/UpdateSeries", { seriesId: id, settings, reason });
      return { next: to.club.series(id), said: "The series is changed.", warnings };
    },
  };
}

function tournamentJob(tournament) {
  const { id, seriesId, settings, dueTime } = tournament;
  if (isOver(tournament)) {
    const message = `${settings.name} is over, so it cannot be edited. You can copy it, or correct its results.`;
    throw new Refusal("failed_precondition", "TOURNAMENT_OVER", message);
  }
  return {
    title: isLive(tournament) ? "Amend an event in play" : seriesId ? "Edit one night" : "Edit an event",
    tournamentId: id,
    level: tournament.clock.level.number,
    kinds: seriesId ? [dueTime ? "once" : "full"] : ["once", "full", "director"],
    // In play its tables stay as they are, whatever a later game's usual size.
    pinned: { seats: settings.seats },
    note: ({ amendable }) => tournamentNote(tournament, amendable.length > 0),
    async save(changed, { work: { reason }, amendable }) {
      const request = { tournamentId: id, settings: changed, reason };
      const { warnings = [], tooLate = [] } = await (amendable.length
        ? command("LiveDirectorService/AmendTournament", request)
        : command("DirectorService/UpdateTournament", request));
      const late = tooLate.map((setting) => `It was too late to change ${setting.replace(/[._]/g, " ")}.`);
      return { next: to.tournament(id), said: "The event is changed.", warnings: [...warnings, ...late] };
    },
  };
}

function tournamentNote({ seriesId, settings, dueTime, counts, clock }, isInPlay) {
  const name = h("bdi", settings.name);
  if (isInPlay) {
    const when = `Games, stakes and breaks change after level ${clock.level.number}, and clocks from the next hand.`;
    return [name, ` has started, so only these can still change. ${when}`];
  }
  const entered = counts.entrants > 0 && ` It has ${counted(counts.entrants, "entrant")}. ${REPRICING}`;
  if (!seriesId) return entered;
  const night = dueTime ? `the night of ${timeIn(settings.schedule.zone, dueTime)}` : "the one that is open";
  const every = h("a", { href: to.club.edit("series", seriesId) }, "edit every night");
  return [`This changes only ${night}. You can instead `, every, " of ", name, ".", entered];
}
