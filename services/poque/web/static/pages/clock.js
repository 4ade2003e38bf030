// The tournament's clock, for a big screen.

import { isDirector } from "../lib/accounts.js";
import { follow } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { named } from "../lib/lists.js";
import { clockFace, every, msUntil, readClock } from "../lib/time.js";
import * as words from "../lib/words.js";
import { Room } from "../table/room.js";
import { directorButtons } from "./directing.js";

const { figure } = words;
const TICK_MS = 250;
const SHOWN_PRIZES = 8;

export async function clockPage({ show, signal, account }, tournamentId) {
  const room = await Room.enter(tournamentId);
  const changed = (answer) => (room.tournament = answer.tournament);
  const paint = () => {
    const { tournament } = room;
    const { name } = tournament.settings;
    show(
      name,
      h(
        "div.clock",
        h("h1", h("a", { href: to.tournament(tournamentId) }, name)),
        h("section.figures", figures(tournament), prizes(tournament)),
        h("section.dial", dial(tournament)),
        h("section.leaders", leaders(tournament)),
        h(
          "p.announcement",
          { role: "status" },
          room.isConnected ? tournament.announcement?.text : "The connection is lost. Trying again…",
        ),
        h(
          "footer.row",
          isDirector(account) && directorButtons(tournament, changed),
          document.fullscreenEnabled && h("button.small", { onclick: toggleFullScreen }, "Full screen"),
        ),
      ),
    );
  };
  paint();
  if (words.isOver(room.tournament)) return;
  every(TICK_MS, signal, paint);
  await follow("PlayService/Watch", (cursor) => ({ tournamentId, cursor }), {
    signal,
    onEvents: (events) => events.forEach((event) => room.hear(event)),
    onConnection: (isConnected) => (room.isConnected = isConnected),
  });
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

/** Each digit in a box of one width, so that the time does not jig as it runs. */
function steady(time) {
  return [...time].map((letter) => (/\d/.test(letter) ? h("span.digit", letter) : letter));
}

function dial(tournament) {
  const { state, clock, dueTime, leaders } = tournament;
  const face = (heading, time) => [
    h("h2", heading),
    h("p.time", { role: "timer", "--letters": time.length }, steady(time)),
  ];
  if (words.isOver(tournament)) {
    const isWon = state === "TOURNAMENT_STATE_FINISHED";
    return [
      h("h2", isWon ? "Won by" : words.stateWords(tournament)),
      isWon && h("p.champion", named(leaders[0])),
    ];
  }
  const { level, nextLevel } = clock;
  const left = words.levelLeftWords(tournament);
  const nextGame = nextLevel.game.name !== level.game.name && `${words.gameName(nextLevel.game)}. `;
  const faces = {
    TOURNAMENT_STATE_REGISTERING: () =>
      dueTime ? face("Starts in", clockFace(msUntil(dueTime))) : face("Not yet started", left),
    TOURNAMENT_STATE_ON_BREAK: () => face("Break", clockFace(readClock(tournament).breakMs ?? 0)),
    TOURNAMENT_STATE_PAUSED: () => face(`Level ${level.number}, paused`, left),
  };
  return [
    faces[state]?.() ?? face(words.stateWords(tournament), left),
    h("p.game", words.gameName(level.game)),
    h("p.stakes", words.stakesWords(level)),
    h("p.next", "Next: ", nextGame, words.stakesWords(nextLevel)),
  ];
}

function figures(tournament) {
  const { counts, clock } = tournament;
  const { toBreakMs } = readClock(tournament);
  const nextBreak = toBreakMs === undefined ? `after level ${clock.nextBreakLevel}` : clockFace(toBreakMs);
  const isLive = words.isLive(tournament);
  const rows = [
    isLive
      ? ["Players left", `${figure(counts.playersLeft)} of ${figure(counts.entrants)}`]
      : ["Entrants", figure(counts.entrants)],
    isLive && ["Average stack", figure(Math.round(counts.chipsInPlay / Math.max(1, counts.playersLeft)))],
    isLive && ["Next break", clock.nextBreakLevel ? nextBreak : "none"],
    ["Prize pool", figure(tournament.prizePool)],
  ];
  return h(
    "dl",
    rows.filter(Boolean).map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );
}

function prizes({ prizes, paidPlaces, entriesOpen }) {
  if (!prizes.some(Boolean)) return null;
  const line = (prize, index) => h("li", h("span", words.ordinal(index + 1)), h("span", figure(prize)));
  return [
    h("h2", entriesOpen ? "Prizes so far" : "Prizes"),
    h("ol.prizes", prizes.slice(0, SHOWN_PRIZES).map(line)),
    paidPlaces > SHOWN_PRIZES && h("p", `${figure(paidPlaces)} places are paid.`),
  ];
}

function leaders(tournament) {
  const isFinal = words.isOver(tournament);
  const amountOf = (entry) => (isFinal ? entry.prize : entry.chips);
  const most = Math.max(1, ...tournament.leaders.map(amountOf));
  const bar = (entry) =>
    h(
      "li",
      named(entry),
      h("span", figure(amountOf(entry))),
      h("span.length", { "--share": amountOf(entry) / most }),
    );
  if (!tournament.leaders.length) return null;
  return [
    h("h2", isFinal ? "Places and prizes" : "Leaders in chips"),
    h("ol.chart", tournament.leaders.map(bar)),
  ];
}
