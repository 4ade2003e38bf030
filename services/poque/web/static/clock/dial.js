// The middle of the big clock: the time, the level and its stakes, or how the tournament ended.

import { h } from "../lib/dom.js";
import { named } from "../lib/lists.js";
import { clockFace, msUntil, readClock } from "../lib/time.js";
import * as words from "../lib/words.js";

export function dial(tournament, trouble) {
  if (words.isOver(tournament)) return ending(tournament);
  const { level, nextLevel } = tournament.clock;
  const [heading, time] = face(tournament);
  const nextGame =
    nextLevel && nextLevel.game.name !== level.game.name && `${words.gameName(nextLevel.game)}. `;
  const isInBreak = words.isInBreak(tournament);
  return [
    h("h2", trouble ? "The clock is stopped" : heading),
    h("p.time", { role: "timer", "--letters": time.length }, steady(time)),
    h("p.why", { role: "alert" }, trouble || tournament.stateReason),
    h("p.game", isInBreak && `Then level ${level.number}: `, words.gameName(level.game)),
    h("p.stakes", words.stakesWords(level)),
    nextLevel && !isInBreak && h("p.next", "Next: ", nextGame, words.stakesWords(nextLevel)),
  ];
}

function face(tournament) {
  const { state, clock, dueTime, round } = tournament;
  const isPaused = state === "TOURNAMENT_STATE_PAUSED";
  const left = words.levelLeftWords(tournament);
  if (words.isComing(tournament)) {
    if (!dueTime) return ["Not yet started", left];
    return [
      "Starts in",
      clockFace(clock.interrupted ? Date.parse(dueTime) - Date.parse(clock.readTime) : msUntil(dueTime)),
    ];
  }
  if (words.isLeague(tournament)) {
    const percent = Math.floor((100 * tournament.counts.hands) / words.handsInAll(tournament));
    return [isPaused ? "Paused" : "Hands played", `${percent}%`];
  }
  if (words.isInBreak(tournament))
    return [isPaused ? "Break, paused" : "Break", clockFace(readClock(tournament).breakMs)];
  const level = isPaused ? `Level ${clock.level.number}, paused` : words.stateWords(tournament);
  return [round ? `Round ${round} · ${level}` : level, left];
}

function ending(tournament) {
  const { state, voided, leaders, satelliteSeats, revision } = tournament;
  if (voided) return [h("h2", "Void"), h("p.stakes", "All its points have gone back.")];
  if (state !== "TOURNAMENT_STATE_FINISHED")
    return [h("h2", "Cancelled"), h("p.stakes", tournament.stateReason)];
  const corrected = revision > 0 && h("p.next", "The result was corrected after the end.");
  if (satelliteSeats > 0)
    return [h("h2", "Won"), h("p.stakes", words.capital(words.seatsWords(tournament))), corrected];
  const isDeal = words.endedInDeal(tournament);
  const first = leaders.filter((entry) => entry.place === 1);
  return [
    h("h2", isDeal ? "Ended by a deal" : "Won by"),
    first.map((entry) => h("p.champion", { "--letters": entry.name.length }, named(entry))),
    isDeal && h("p.game", words.dealWords(tournament)),
    corrected,
  ];
}

/** Each digit in a box of one width, so that the time does not jig as it runs. */
function steady(time) {
  return [...time].map((letter) => (/\d/.test(letter) ? h("span.digit", letter) : letter));
}
