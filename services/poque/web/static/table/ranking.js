// What beats what. The order is the game's own, and the evaluator says which hand shows each category.

import { call } from "../lib/api.js";
import { attempt, tell } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { ownCards } from "../lib/streets.js";
import { capital, figure, gameName } from "../lib/words.js";
import { card, fourColourChoice } from "../pieces/cards.js";
import { chipValues, pile } from "../pieces/chips.js";
import { LOWS } from "./lows.js";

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
  ...["As Ah Ad Ac Ks", "As Ah Ad Ac Xx", "Ah Ks Qd Jc Th", "Ah Qs 9d 7c 6h", "Kd Jd 9d 7d 6d"],
].map((hand) => hand.split(" "));

/** The evaluator's HandRank for each `{cards, board}`. */
export function rankHands(game, hands) {
  const { name, pack, joker, lowAce, ranking, form, opening } = game;
  const rules = { pack, form, opening, joker: `${joker}`, low_ace: `${lowAce}`, ranking: ranking.join(",") };
  return rankIn({ name, rules }, hands);
}

async function rankIn(game, hands) {
  return (await call("EvaluatorService/RankHands", { game, hands })).ranks;
}

export function rankingButton(level) {
  return h(
    "button.small",
    { "aria-keyshortcuts": "H", onclick: () => showRanking(level) },
    "What beats what",
  );
}

async function showRanking({ game, stakes }) {
  const isSplit = game.contests.length > 1;
  const ladder = async (contest, place) => [
    isSplit && h("h3", place === 0 ? "The high half" : "The low half"),
    await (contest in LOWS ? lowLadder(game, LOWS[contest], place > 0) : highLadder(game)),
  ];
  const ladders = await Promise.all(game.contests.map(ladder));
  const own = ownCards(game)?.count;
  const chip = ([colour, value]) => h("span", pile(colour, 1), ` ${capital(colour)} ${figure(value)}`);
  if (document.querySelector("dialog")) return;
  tell(
    gameName(game),
    own && h("p", `A hand is exactly ${own} of your own cards and ${5 - own} of the board.`),
    isSplit &&
      h("p", "The best high hand and the best low share the pot. You may use different cards for each."),
    ladders,
    h("p.row.legend", chipValues(stakes).reverse().map(chip)),
    fourColourChoice(),
  );
}

async function rankExamples(game, examples) {
  const name = ownCards(game)?.rankedLike;
  const hands = examples.map((cards) => ({ cards }));
  return (await attempt(name ? rankIn({ name }, hands) : rankHands(game, hands))) ?? [];
}

const rung = (name, example) => h("li", h("span", name), h("span.example", example.map(card)));

async function highLadder(game) {
  const ranks = await rankExamples(game, EXAMPLES);
  const row = (category) => {
    const example = EXAMPLES[ranks.findIndex((rank) => rank.category === category)] ?? [];
    const name = category === "royal" ? "Four aces and a king" : capital(category.replaceAll("-", " "));
    return rung(name, example);
  };
  const categories = [...game.ranking, ...(game.joker ? ["five-of-a-kind"] : [])].reverse();
  return [
    h("p.quiet", "From the best down. ", remarks(game).join(" ")),
    h("ol.ranking", categories.map(row)),
  ];
}

async function lowLadder(game, { rule, examples }, isHalf) {
  const rows = (await rankExamples(game, examples))
    .map((rank, place) => ({ ...(isHalf ? rank.low : rank), example: examples[place] }))
    .sort((a, b) => b.strength - a.strength)
    .map(({ description, example }) => rung(capital(description), example));
  return [h("p.quiet", rule, " Some hands, from the best down:"), h("ol.ranking", rows)];
}

/** What would surprise a player of today's game. */
function remarks({ ranking, pack, joker, check }) {
  const [straight, triplets] = [ranking.indexOf("straight"), ranking.indexOf("three-of-a-kind")];
  return [
    straight < 0 && "Straights do not count.",
    straight >= 0 && straight < triplets && "A straight loses to three of a kind.",
    !ranking.includes("flush") && "Flushes do not count.",
    ranking.indexOf("flush") > ranking.indexOf("full-house") && "A flush beats a full house.",
    pack === "short" && "The pack runs from 6 to ace, and A-6-7-8-9 is the lowest straight.",
    pack === "sixty" && "The 11 and the 12 stand between the 10 and the jack.",
    joker && "The joker counts as any card.",
    !check && "There is no checking: you bet or you fold.",
  ].filter(Boolean);
}
