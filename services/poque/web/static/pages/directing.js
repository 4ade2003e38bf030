// The director's buttons. Hiding them from others is a courtesy: it is the gateway that refuses.

import { actsFor, announceTo, isTimed } from "../directing/acts.js";
import { entryButton } from "../directing/asking.js";
import { command } from "../lib/api.js";
import { ask, attempt, tell } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { dayAndTime, msUntil } from "../lib/time.js";
import { counted, isComing, isIn, isLeague, isLive, isOver } from "../lib/words.js";

// The acts that have been sent, and whose outcome is not yet on the page.
const pending = new Set();

/** A start cannot be taken back, and next week's night has the same name and buttons as tonight's. */
async function meansToStart({ dueTime, counts }) {
  if (!dueTime || msUntil(dueTime) <= 0) return true;
  const terms = `It is not due until ${dayAndTime(dueTime)}, and has ${counted(counts.entrants, "entrant")}.`;
  return Boolean(await ask("Start it early?", "Start now", h("p", terms, " A start cannot be taken back.")));
}

/** `changed` reads the tournament again. With `isBrief`, the rarer acts wait behind one button. */
export function directorButtons(tournament, changed, { isBrief = false } = {}) {
  const { id, clock, state } = tournament;
  const level = clock.level.number;
  // A change of either moves every button.
  const guard = `${state} ${level}`;
  const button = (text, onclick) => h("button.small", { guard, onclick }, text);
  const now = (text, method, fields, isMeant) =>
    button(text, async () => {
      if (pending.has(text) || (isMeant && !(await isMeant(tournament)))) return;
      pending.add(text);
      await attempt(command(`DirectorService/${method}`, { tournamentId: id, ...fields }));
      await changed();
      pending.delete(text);
    });
  const asking = ([text, act]) => act && button(text, () => act(tournament).then(changed));
  const add = (sign, count) =>
    isTimed(tournament)
      ? now(`${sign}1 minute`, "AddTime", { duration: `${60 * count}s` })
      : now(`${sign}1 hand`, "AddTime", { hands: count });
  const link = (text, href) => h("a.button.small", { href }, text);
  const rarer = [
    Object.entries(actsFor(tournament)).map(asking),
    isBrief && link("Roll call", to.tournament(id, "roll-call")),
    !isOver(tournament) && link("Edit", to.club.edit("tournament", id)),
    link("Copy", to.club.copy("tournament", id)),
    state === "TOURNAMENT_STATE_FINISHED" && link("Corrections", to.club.corrections(id)),
    !isComing(tournament) && link("Exports", to.club.exports),
  ];
  return h(
    "div.row.director",
    { role: "group", "aria-label": "Director" },
    isComing(tournament) && now("Start", "StartTournament", {}, meansToStart),
    isLive(tournament) && [
      state === "TOURNAMENT_STATE_PAUSED"
        ? now("Resume", "ResumeTournament")
        : now("Pause", "PauseTournament"),
      !isLeague(tournament) && [
        add("−", -1),
        add("+", 1),
        level > 1 && now("Previous level", "SetLevel", { level: level - 1 }),
        now("Next level", "SetLevel", { level: level + 1 }),
      ],
    ],
    !isOver(tournament) && asking(["Announce", announceTo]),
    isBrief ? button("More", () => tell("The director", h("div.row", rarer))) : rarer,
  );
}

export function removalButtons(entry, tournament, changed) {
  const remove = (verb, method, terms) =>
    entryButton(entry, verb, `DirectorService/${method}`, terms, changed);
  const isWaiting = entry.state === "ENTRY_STATE_REGISTERED";
  const uncounted = isLeague(tournament) ? " Their matches stop, and count for no one." : "";
  const leaves = isWaiting
    ? "They have their buy-in back."
    : `They leave after their hand, with the lowest open place.${uncounted}`;
  const barred = isWaiting
    ? `${leaves} They cannot register again.`
    : `They win no prize, and cannot enter again.${uncounted}`;
  return h(
    "div.row.end",
    isIn(entry) && remove("Take out", "WithdrawPlayer", leaves),
    entry.state !== "ENTRY_STATE_DISQUALIFIED" && remove("Disqualify", "DisqualifyPlayer", barred),
  );
}
