// The director's buttons. Hiding them from others is a courtesy: it is the gateway that refuses.

import { command } from "../lib/api.js";
import { ask, attempt } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { field, reasonField } from "../lib/forms.js";
import { isComing, isIn, isLive, isOver } from "../lib/words.js";

/** `changed` is given each answer that was not a refusal. */
function buttonsFor(tournamentId, changed) {
  const direct = async (method, fields) => {
    const answer = await attempt(command(`DirectorService/${method}`, { tournamentId, ...fields }));
    if (answer) changed(answer);
  };
  return {
    now: (text, method, fields) => h("button.small", { onclick: () => direct(method, fields) }, text),
    asking: (text, method, title, content, fields) => {
      const onclick = async () => {
        const answer = await ask(title, text, content);
        if (answer) await direct(method, { ...fields, ...answer });
      };
      return h("button.small", { onclick }, text);
    },
  };
}

export function directorButtons(tournament, changed) {
  if (isOver(tournament)) return null;
  const { now, asking } = buttonsFor(tournament.id, changed);
  const { clock, state } = tournament;
  const level = clock.level.number;
  const isTimed = Boolean(clock.timeLeft || clock.breakLeft);
  const add = (sign, count) =>
    now(
      `${sign}1 ${isTimed ? "minute" : "hand"}`,
      "AddTime",
      isTimed ? { duration: `${60 * count}s` } : { hands: count },
    );
  const words = field("To everyone", { name: "text", required: true, maxlength: 500 });
  const bots = field("How many", { name: "count", type: "number", min: 1, value: 1, required: true });
  const warning = h("p", "There will be no places, and every buy-in goes back. This cannot be undone.");
  return h(
    "div.row.director",
    { role: "group", "aria-label": "Director" },
    isComing(tournament) && now("Start", "StartTournament"),
    isLive(tournament) && [
      state === "TOURNAMENT_STATE_PAUSED"
        ? now("Resume", "ResumeTournament")
        : now("Pause", "PauseTournament"),
      add("−", -1),
      add("+", 1),
      level > 1 && now("Previous level", "SetLevel", { level: level - 1 }),
      now("Next level", "SetLevel", { level: level + 1 }),
    ],
    asking("Announce", "Announce", "An announcement", words),
    tournament.entriesOpen && asking("Add bots", "AddHouseBots", "House bots", bots),
    asking("Cancel the event", "CancelTournament", "Cancel the event?", [warning, reasonField()]),
  );
}

export function removalButtons(entry, changed) {
  if (!isIn(entry)) return null;
  const { asking } = buttonsFor(entry.tournamentId, changed);
  const remove = (verb, method) =>
    asking(verb, method, `${verb} ${entry.name}?`, reasonField(), { entry: entry.number });
  return h("div.row.end", remove("Take out", "WithdrawPlayer"), remove("Disqualify", "DisqualifyPlayer"));
}
