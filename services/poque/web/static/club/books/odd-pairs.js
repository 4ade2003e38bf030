// The fair-play report, set out with what it cannot tell.

import { h } from "../../lib/dom.js";
import { to } from "../../lib/links.js";
import { ledger, linkedName, nameWords, tellApart } from "../../lib/lists.js";
import { capital, counted, figure } from "../../lib/words.js";
import { cardsInBrief } from "../../pieces/cards.js";
import { tenths } from "../../pieces/figures.js";
import { tournamentIfAny } from "../../season/standings.js";
import { tournamentTitle } from "../tournaments.js";

const DEEDS = {
  "folded-better": "folded the better hand",
  "folded-worse": "folded the worse hand",
  "called-worse": "met a bet with the worse hand",
  "raised-worse": "bet or raised with the worse hand",
};
const CAVEATS = [
  "It supposes that players treat a rival as they treat the rest. People adapt, so a good read or a grudge can be flagged.",
  "It needs pots. One night seldom has enough, and a few large gifts can pass unseen.",
  "It does not look for two players who go easy on each other, or who share their cards to beat a third.",
  "A player who has met only two rivals, and no house bot, is not weighed as a giver.",
  "The better hand is the one that would win if the cards were shown at that moment. Draws are not counted.",
];

const deedWords = ({ deed }) => capital(DEEDS[deed] ?? deed);

export function caveats() {
  return h(
    "section",
    h("h2.ruled", "What it cannot tell"),
    h(
      "ul.caveats",
      CAVEATS.map((each) => h("li", each)),
    ),
  );
}

/** Its `summary` in words, and its `pairs` drawn. */
export async function reportOn({ tournamentIds, handsRead, pairsCompared, pairs }) {
  const ids = new Set(pairs.flatMap((pair) => pair.oddHands.map((hand) => hand.tournamentId)));
  const found = (await Promise.all([...ids].map(tournamentIfAny))).filter(Boolean);
  const titles = new Map(found.map((each) => [each.id, tournamentTitle(each)]));
  tellApart(pairs.flatMap((pair) => [pair.fromMember, pair.toMember]));
  const flagged = pairs.filter((pair) => pair.flagged).length;
  const read = `${counted(handsRead, "hand")} of ${counted(tournamentIds.length, "tournament")}`;
  const verdict = flagged ? `Worth a look: ${counted(flagged, "pair")}.` : "No pair stands out from chance.";
  return {
    summary: `Read ${read}, and compared ${counted(pairsCompared, "pair")}. ${pairsCompared ? verdict : "That is too little to tell anything."}`,
    pairs: pairs.map((pair) => oddPair(pair, titles)),
  };
}

function oddPair(
  { fromMember, toMember, flagged, chance, contestedPots, netBets, tallies, oddHands },
  titles,
) {
  const flow = `${netBets >= 0 ? "lost" : "won"} ${counted(Math.round(Math.abs(netBets)), "least bet")}`;
  const tallyColumns = {
    "The giver": deedWords,
    "#Times": (each) => figure(each.times),
    "#Out of": (each) => figure(each.occasions),
    "#Usual": (each) => tenths(each.expected),
  };
  const cards = (codes) => h("span.unbroken", cardsInBrief(codes));
  const handColumns = {
    Hand: ({ tournamentId, table, handNumber, round }) => [
      h(
        "a.unbroken",
        { href: to.hand(tournamentId, table, handNumber) },
        `Table ${table}, hand ${handNumber}`,
      ),
      h("small.quiet.aside.title", `${titles.get(tournamentId) ?? tournamentId}, round ${round}`),
    ],
    "The giver": (hand) => h("span.title", deedWords(hand)),
    Holding: (hand) => cards(hand.fromCards),
    Against: (hand) => cards(hand.toCards),
    Board: oddHands.some((hand) => hand.board.length) && ((hand) => cards(hand.board)),
    "#Usually": (hand) => `${Math.round(hand.usual * 100)}%`,
  };
  return h(
    "section.odd-pair",
    { class: flagged && "flagged" },
    h("h2", "From ", linkedName(fromMember), " to ", linkedName(toMember)),
    h("p", flagged && h("strong", "Worth a look. "), chanceWords(chance)),
    h(
      "p.typed",
      `They contested ${counted(contestedPots, "pot")}. Between the two, `,
      h("bdi", nameWords(fromMember)),
      ` ${flow} in all.`,
    ),
    ledger(tallies, tallyColumns, ""),
    h("p.quiet", h("small", "What is usual is judged from the giver's play against everyone else.")),
    oddHands.length > 0 &&
      h(
        "details.fold",
        { open: flagged },
        h("summary", `${counted(oddHands.length, "hand")} to look at`),
        ledger(oddHands, handColumns),
      ),
  );
}

function chanceWords(chance) {
  if (chance > 0.5) return "Among so many pairs, chance alone may well give one as odd.";
  return `Chance alone gives a pair as odd in at most 1 report in ${figure(Math.floor(1 / Math.max(chance, 1e-6)))}.`;
}
