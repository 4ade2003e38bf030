// The buttons by which a viewer enters or leaves a tournament, in the lobby and on its own page.

import { isDirector } from "../lib/accounts.js";
import { abilities, command } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { isComing, isIn, isOver } from "../lib/words.js";

/** Takes a waiting player to his seat when play starts. A director has other things to do. */
export function callToSeat(account, before, entry) {
  const isSeated = before?.state === "ENTRY_STATE_REGISTERED" && entry?.state === "ENTRY_STATE_PLAYING";
  if (isSeated && !isDirector(account)) location.hash = to.seat(entry.tournamentId);
}

export function enteringButtons(tournament, entry, refresh) {
  if (isOver(tournament)) return null;
  const button = (selector, text, method, fields) => {
    const onclick = async () => {
      const request = { tournamentId: tournament.id, ...fields };
      const answer = await attempt(command(`LobbyService/${method}`, request));
      // He is dealt in at once, and his clock will not wait for him to find his seat.
      if (answer?.entry.state === "ENTRY_STATE_PLAYING") location.hash = to.seat(tournament.id);
      else await attempt(refresh());
    };
    return h(selector, { onclick }, text);
  };
  if (isIn(entry)) {
    return [
      h("a.button.brass", { href: to.seat(tournament.id) }, "Take your seat"),
      isComing(tournament) && button("button", "Withdraw", "Withdraw"),
    ];
  }
  if (entry?.mayBuy?.reEntry) return button("button.brass", "Re-enter", "ReEnter");
  const takesLateEntries =
    tournament.entriesOpen && tournament.clock.level.number <= tournament.settings.entries.lateLevels;
  const mayRegister = isComing(tournament) || (takesLateEntries && !entry?.place);
  return mayRegister && button("button.brass", "Register", "Register", { abilities });
}
