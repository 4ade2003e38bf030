// The table itself: seats, cards, bets and pots, with the viewer's seat nearest.

import { classes, h } from "../lib/dom.js";
import { named } from "../lib/lists.js";
import { capital } from "../lib/words.js";
import { bountyFigure, chipFigure, shortened } from "../pieces/amounts.js";
import { chips } from "../pieces/chips.js";
import { byHalf, middle, sum } from "./middle.js";
import { placeOf, sharesBottom } from "./places.js";
import { fuse, remarkOn } from "./remarks.js";
import { holding } from "./seat-cards.js";

/**
 * It scales to fit a `.floor`. `me` is the viewer's entry, if they have one here. `discards` is a Set while they
 * may choose them, with `onDiscard(card)`. `turnMs` is the length of a turn, and `message` takes the middle
 * between hands. In a replay, `thrown` has the cards being discarded by entry, and for an organiser `known` has
 * everyone's cards.
 */
export function felt(view, options) {
  const people = peopleAt(view);
  const count = Math.max(view.seatCount, ...people.map((each) => each.seat));
  const nearest = people.find((each) => each.entry === options.me)?.seat ?? 1;
  const places = Array.from({ length: count }, (_, index) => {
    const person = people.find((each) => each.seat === index + 1);
    const place = placeOf((index + 1 - nearest + count) % count, count);
    return [
      person ? seat(view, person, place, options) : h("div.chair", place),
      h("div.front", place, markers(view.hand, index + 1), person && wager(view, person)),
    ];
  });
  const layout = classes({ crowded: sharesBottom(count) });
  return h("div.felt", { class: layout }, h("div.baize"), middle(view, options.message), places);
}

/** Those in the hand keep their seats on the screen until the next one, even if they have left. */
function peopleAt({ hand, sitters, result }) {
  const players = (hand?.players ?? []).map((player) => {
    const sitter = sitters.find((each) => each.entry === player.entry);
    return { ...sitter, ...player, stack: (result && sitter?.stack) ?? player.stack, isDealtIn: true };
  });
  const isNew = (sitter) =>
    !players.some(({ seat, entry }) => seat === sitter.seat || entry === sitter.entry);
  return [...players, ...sitters.filter(isNew)];
}

function seat(view, person, place, options) {
  const { entry, bounty } = person;
  const isToAct = view.hand?.toAct === entry;
  const state = classes({
    me: entry === options.me,
    folded: person.folded || view.mucked.includes(entry),
    acting: isToAct,
    winner: sum(sharesOf(view, entry)) > 0,
  });
  const who = view.names[entry] ?? { name: `Entry ${entry}` };
  return h(
    "section.seat",
    { ...place, class: state, "aria-label": `Seat ${person.seat}` },
    holding(view, person, options),
    h(
      "div.plate",
      h("p.who", named(who), who.mark && h("small.namesake", { title: `Entry ${entry}` }, who.mark)),
      h(
        "p.worth",
        h("span.stack", chipFigure(person.stack)),
        bounty > 0 &&
          h("span.bounty", { title: "Bounty" }, h("span.unseen", "Bounty "), bountyFigure(bounty)),
      ),
      isToAct && view.turnClock && fuse(view.turnClock, options.turnMs),
    ),
    remarkOn(view, person),
  );
}

function sharesOf({ result }, entry) {
  const shares = (pot) => pot.shares.map((share) => ({ ...share, half: pot.half }));
  return (result?.pots ?? []).flatMap(shares).filter((share) => share.entry === entry);
}

/** What lies before a player: their bet in this round, or at the end what they have won. */
function wager(view, { entry, bet }) {
  if (!view.result)
    return bet > 0 && h("div.wager", { key: bet }, chips(bet, view.hand.stakes), h("span", chipFigure(bet)));
  const won = byHalf(sharesOf(view, entry));
  if (won.length === 0) return null;
  const how = won[0].half && (won.length > 1 ? "Hi-lo" : capital(won[0].half));
  return h(
    "div.wager.winner",
    { key: "won" },
    h("small", how || "Wins"),
    " ",
    h("span", chipFigure(sum(won))),
  );
}

function markers(hand, seatNumber) {
  if (!hand?.players.length) return null;
  const { players, deadButton, game, opener } = hand;
  const entry = players.find((player) => player.seat === seatNumber)?.entry;
  const here = [
    (deadButton || players.at(-1).seat) === seatNumber && h("span.marker.deal", shortened("Deal", "D")),
    players[0].entry === entry && game.opening === "age" && h("span.marker.age", "Age"),
    opener === entry && h("span.marker.opener", shortened("Opener", "Op")),
  ];
  return here.some(Boolean) && h("div.markers", here);
}
