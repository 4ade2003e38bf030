// What beats what. The order is the game's own, and the evaluator says which hand shows each category.

import { call } from "../lib/api.js";
import { attempt, tell } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { capital, figure, gameName } from "../lib/words.js";
import { card } from "../pieces/cards.js";
import { chipValues, pile } from "../pieces/chips.js";

// Enough that every pack and ranking finds one of each category that it has. The first to fit is shown.
const EXAMPLES = [
  ...[
    "Ah Qs 9d 7c 5h",
    "Js Jh Ad Qc Th",
    "Ks Kd Th Tc As",
    "Qs Qh Qc Ad Th",
    "9c 8d 7s 6h 5c",
    "Ac Kd Qs Jh Tc",
  ],
  ...["Kd Jd 9d 7d 5d", "Ts Th Td Kc Ks", "Js Jh Jd Jc Td", "9h 8h 7h 6h 5h", "Ah Kh Qh Jh Th"],
  ...["As Ah Ad Ac Ks", "As Ah Ad Ac Xx", "Ah Ks Qd Jc Th"],
].map((hand) => hand.split(" "));

/** The evaluator's HandRank for each hand of five cards. */
export async function rankHands(game, hands) {
  const { name, pack, joker, lowAce, ranking, form, opening } = game;
  const rules = { pack, form, opening, joker: `${joker}`, low_ace: `${lowAce}`, ranking: ranking.join(",") };
  const request = { game: { name, rules }, hands: hands.map((cards) => ({ cards })) };
  return (await call("EvaluatorService/RankHands", request)).ranks;
}

export function rankingButton(level) {
  return h(
    "button.small",
    { "aria-keyshortcuts": "H", onclick: () => showRanking(level) },
    "What beats what",
  );
}

async function showRanking({ game, stakes }) {
  const ranks = (await attempt(rankHands(game, EXAMPLES))) ?? [];
  const row = (category) => {
    const example = EXAMPLES[ranks.findIndex((rank) => rank.category === category)] ?? [];
    const name = category === "royal" ? "Four aces and a king" : capital(category.replaceAll("-", " "));
    return h("li", h("span", name), h("span.example", example.map(card)));
  };
  const categories = [...game.ranking, ...(game.joker ? ["five-of-a-kind"] : [])].reverse();
  const chip = ([colour, value]) => h("span", pile(colour, 1), ` ${capital(colour)} ${figure(value)}`);
  if (document.querySelector("dialog")) return;
  tell(
    gameName(game),
    h("p.quiet", "From the best down. ", remarks(game).join(" ")),
    h("ol.ranking", categories.map(row)),
    h("p.row.legend", chipValues(stakes).reverse().map(chip)),
  );
}

/** What would surprise a player of today's game. */
function remarks({ ranking, pack, joker, check }) {
  const [straight, triplets] = [ranking.indexOf("straight"), ranking.indexOf("three-of-a-kind")];
  return [
    straight < 0 && "Straights do not count.",
    straight >= 0 && straight < triplets && "A straight loses to three of a kind.",
    !ranking.includes("flush") && "Flushes do not count.",
    pack === "sixty" && "The 11 and the 12 stand between the 10 and the jack.",
    joker && "The joker counts as any card.",
    !check && "There is no checking: you bet or you fold.",
  ].filter(Boolean);
}
