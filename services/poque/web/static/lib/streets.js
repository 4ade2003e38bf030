// What a game deals, read from the streets that the server takes from the table of games.

import { OWN_CARDS, STREETS } from "../../game-table.js";

const BOARD_STREETS = ["flop", "turn", "river"];
const DRAWS = ["First draw", "Second draw", "Third draw"];

const streetsOf = (game) => STREETS[game.form];
const total = (streets, kind) => streets.reduce((sum, street) => sum + street[kind], 0);

export const upCards = (game) => total(streetsOf(game), "up");
const cardsEach = (game) => total(streetsOf(game), "down") + upCards(game);
const boardCards = (game) => total(streetsOf(game), "board");
export const draws = (game) => total(streetsOf(game), "draw");

/** Where a hand must use `count` of a player's own cards, `rankedLike` is a game that ranks any five alike. */
export const ownCards = (game) => OWN_CARDS[game.name];

/** The fewest cards, a player's own and the board's together, that make a hand. */
export const handSize = (game) => Math.min(5, cardsEach(game) + boardCards(game));

/** How many cards are dealt face down before the first that is dealt face up. */
export function holeCards(game) {
  const streets = streetsOf(game);
  const firstUp = streets.findIndex((street) => street.up > 0);
  return total(firstUp < 0 ? streets : streets.slice(0, firstUp + 1), "down");
}

/** During a draw, the hand's round is the one that has just ended. */
export function drawName({ game, round }) {
  if (draws(game) === 1) return "The draw";
  const earlier = total(streetsOf(game).slice(0, round), "draw");
  return DRAWS[earlier] ?? `Draw ${earlier + 1}`;
}

/** What the next cards on the board are called. A game with no board has one only when the stock is short. */
export function nextBoardName({ game, board }) {
  const dealing = streetsOf(game).filter((street) => street.board > 0);
  const next = dealing.findIndex((_, place) => total(dealing.slice(0, place), "board") === board.length);
  return next < 0 ? "common card" : (BOARD_STREETS[next] ?? "board");
}
