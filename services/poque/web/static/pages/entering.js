// The buttons by which a viewer enters or leaves a tournament, in the lobby and on its own page.

import { abilities, command } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { token } from "../lib/session.js";
import { counted, figure, isComing, isIn, isLeague, isOver, priceOf } from "../lib/words.js";

// The requests whose outcome is not yet on the page.
const asked = new Set();

/** What an entry or a re-entry costs, such as "12 points: buy-in 10, fee 1, bounty 1". */
export function priceWords({ settings }) {
  const { buyIn, fee, bounty } = settings.prizes;
  const parts = Object.entries({ "buy-in": buyIn, fee, bounty }).filter(([, points]) => points);
  if (!parts.length) return "Free";
  const price = counted(priceOf(settings), "point");
  if (!fee && !bounty) return price;
  return `${price}: ${parts.map(([part, points]) => `${part} ${figure(points)}`).join(", ")}`;
}

export function leagueNote(tournament) {
  if (!isLeague(tournament) || !isComing(tournament)) return null;
  return h(
    "p.centred.typed",
    "A league is for programs, which play all their matches at once. Enter yours with ",
    h("code", `poque bot mybot.py ${tournament.id}`),
  );
}

export function enteringButtons(tournament, entry, refresh) {
  if (isOver(tournament) || !token()) return null;
  const { id } = tournament;
  const price = priceWords(tournament);
  const button = (selector, text, terms, method, fields) => {
    const onclick = async () => {
      const request = `${method} ${id}`;
      if (asked.has(request)) return;
      asked.add(request);
      try {
        const answer = await attempt(command(`LobbyService/${method}`, { tournamentId: id, ...fields }));
        // They are dealt in at once, and their clock will not wait for them to find their seat.
        if (answer?.entry.state === "ENTRY_STATE_PLAYING") location.hash = to.seat(id);
        else await attempt(refresh());
      } finally {
        asked.delete(request);
      }
    };
    const guard = [id, method, price].join();
    return h(`${selector}.priced`, { onclick, guard }, text, terms && [" ", h("small", terms)]);
  };
  if (isIn(entry)) {
    return [
      !isLeague(tournament) && h("a.button.brass", { href: to.seat(id), guard: id }, "Take your seat"),
      isComing(tournament) &&
        button("button", "Withdraw", price !== "Free" && "with a full refund", "Withdraw"),
    ];
  }
  if (isLeague(tournament)) return null;
  const stack = `${price}, for ${counted(tournament.settings.stack, "chip")}`;
  if (entry?.mayBuy?.reEntry) return button("button.brass", "Re-enter", stack, "ReEnter");
  const takesLateEntries =
    tournament.entriesOpen && tournament.clock.level.number <= tournament.settings.entries.lateLevels;
  const mayRegister = isComing(tournament) || (takesLateEntries && !entry?.place);
  return mayRegister && button("button.brass", "Register", price, "Register", { abilities });
}
