// A shootout's rounds. With two seats to a table they are drawn as a bracket.

import { classes, h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { named, tellApart } from "../lib/lists.js";
import { counted, figure, isComing, isLive } from "../lib/words.js";

// All of a bracket of 256 players. A larger one is listed a page at a time.
export const MOST_MATCHES = 255;

export function rounds({ items: matches, answer }, page) {
  const { tournament } = page.live;
  if (!answer.rounds.length) {
    return h("p.quiet", isComing(tournament) ? "Too few have entered for a round." : "No round was played.");
  }
  tellApart(matches.flatMap((match) => match.players));
  const isWhole = matches.length > 0 && matches.length === answer.totalSize;
  if (tournament.settings.seats === 2 && isWhole) return bracket(answer.rounds, matches, page);
  const section = (round) => {
    const own = matches.filter((match) => match.round === round.number);
    const cards = own.map((match) => h("li", card(match, page)));
    return h("section.stage", heading(round, answer.rounds), h("ol.matches", cards));
  };
  return [
    isComing(tournament) && h("p.quiet", "As the field stands. The tables are drawn at the start."),
    answer.rounds.map(section),
  ];
}

function heading({ number, players, tables, byes, begun }, all) {
  const isLast = number === all.length && tables + byes === 1;
  const size = `${counted(players - byes, "player")} at ${counted(tables, "table")}`;
  return h(
    "header",
    h("h2", isLast ? "Final" : `Round ${number}`),
    h("p.quiet", size, byes > 0 && `, ${counted(byes, "bye")}`, !begun && ", to come"),
  );
}

/** The winners at positions 2n − 1 and 2n meet at position n, so one who has won is shown there at once. */
function bracket(all, matches, page) {
  const byPlace = new Map(matches.map((match) => [`${match.round} ${match.position}`, match]));
  const first = matches.filter((match) => match.round === 1).length;
  const winnerOf = (match) => match?.players.find((player) => player.entry === match.winner);
  const slot = (round, position) => {
    const match = byPlace.get(`${round} ${position}`);
    if (match) return h("li", card(match, page));
    const coming = [2 * position - 1, 2 * position].map((each) =>
      winnerOf(byPlace.get(`${round - 1} ${each}`)),
    );
    const line = (player) => h("p", player ? named(player) : h("span.quiet", "To be decided"));
    return h("li", h("div.match.to-come", coming.map(line)));
  };
  const column = (round) => {
    const length = Math.ceil(first / 2 ** (round.number - 1));
    const slots = Array.from({ length }, (_, index) => slot(round.number, index + 1));
    return h("section.stage", heading(round, all), h("ol", slots));
  };
  return h("div.bracket", { role: "group", "aria-label": "The bracket", tabindex: 0 }, all.map(column));
}

function card({ table, players, winner, bye, walkover }, { live, account }) {
  const isInPlay = isLive(live.tournament) && !winner && players.length > 1;
  const line = (player) => {
    const [won, isMe] = [player.entry === winner, player.entry === live.entry?.number];
    const lost = !won && (winner > 0 || (isInPlay && !player.chips));
    const outcome = won
      ? bye
        ? "Bye"
        : walkover
          ? "Walkover"
          : "Won"
      : lost
        ? "Out"
        : isInPlay && figure(player.chips);
    return h("p", { class: classes({ won, lost, own: isMe }) }, named(player), " ", h("small", outcome));
  };
  const name = `Table ${table}`;
  return h(
    "div.match",
    h(
      "h3",
      isInPlay && account ? h("a", { href: to.table(live.tournamentId, table) }, `${name}: watch`) : name,
    ),
    players.length ? players.map(line) : h("p.quiet", "No one is left"),
  );
}
