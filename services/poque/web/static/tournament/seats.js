// A satellite's seats: how many are played for, who won them, and what became of each.

import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { linkedName } from "../lib/lists.js";
import { capital, counted, figure, isLive, isOver, ordinal, seatsWords } from "../lib/words.js";

const SHOWN_OPEN = 50;
const FATES = {
  WON_SEAT_STATE_OWED: "Being entered",
  WON_SEAT_STATE_GIVEN: "Entered",
  WON_SEAT_STATE_POINTS: "Keeps its price as points",
};

export function seats({ items, answer }, { live: { tournament } }) {
  const { satelliteSeats: count, prizes, counts, entriesOpen } = tournament;
  if (isOver(tournament) && !items.length) return h("p.quiet", "No seat was won.");
  const left = prizes[count];
  const won = (seat) =>
    h("li.won", h("strong", linkedName(seat)), h("span", FATES[seat.state]), h("small.quiet", seat.reason));
  const open = (_, index) => h("li", h("strong", `Seat ${index + 1}`), h("span.quiet", "To be won"));
  return [
    h(
      "p.typed",
      `${capital(seatsWords(tournament))}${entriesOpen ? ", as things stand" : ""}. `,
      left > 0 && `${counted(left, "point")} left over for ${ordinal(count + 1)} place. `,
      isLive(tournament) && `Players left: ${figure(counts.playersLeft)}.`,
    ),
    h(
      "ol.tickets",
      isOver(tournament) ? items.map(won) : Array.from({ length: Math.min(count, SHOWN_OPEN) }, open),
    ),
    answer.targetId && h("p", h("a.button", { href: to.tournament(answer.targetId) }, "To that tournament")),
  ];
}
