// A list of finished hands, each with a link to its replay.

import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { ledger, named, nameWords, tellApart } from "../lib/lists.js";
import { recordTime } from "../lib/time.js";
import { figure } from "../lib/words.js";
import { faultWords } from "./faults.js";

export function handList(hands, tournamentId) {
  tellApart(hands.flatMap((hand) => hand.players));
  const isByPot = hands.some((hand) => hand.pot !== undefined);
  const gain = (player) => player.finishingStack - player.startingStack;
  const gainers = ({ players }) => players.filter((player) => gain(player) > 0);
  const faults = (player) =>
    faultWords(player) &&
    h("small.faults.aside.typed", h("bdi", nameWords(player)), `: ${faultWords(player)}`);
  const columns = {
    Hand: ({ table, number }) =>
      h("a", { href: to.hand(tournamentId, table, number) }, `Table ${table}, hand ${number}`),
    Dealt: !isByPot && ((hand) => recordTime(hand.beginTime)),
    Gained: (hand) => [
      h(
        "span.facts",
        gainers(hand).map((each) => h("span", named(each), ` ${figure(gain(each))}`)),
      ),
      hand.players.map(faults),
    ],
    "#Pot": isByPot && ((hand) => figure(hand.pot)),
  };
  return ledger(hands, columns, "No hand has been finished.");
}
