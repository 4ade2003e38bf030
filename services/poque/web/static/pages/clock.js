// The tournament's clock, for a big screen.

import { stayAwake } from "../calls/awake.js";
import { dial } from "../clock/dial.js";
import { fitAll } from "../clock/fit.js";
import { intervalWords } from "../league/figures.js";
import { Scores } from "../league/scores.js";
import { isDirector } from "../lib/accounts.js";
import { unheeded } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { classes, h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { named, tellApart } from "../lib/lists.js";
import { clockFace, every, readClock } from "../lib/time.js";
import * as words from "../lib/words.js";
import { LiveTournament } from "../tournament/live.js";
import { hasPrizes, prizeList, prizesTitle } from "../tournament/terms.js";
import { directorButtons } from "./directing.js";

const { figure } = words;
const TICK_MS = 250;
const SHOWN_PRIZES = 12;
const SHOWN_LEADERS = 10;

export async function clockPage({ show, signal, account }, tournamentId) {
  const scores = new Scores(tournamentId, { standingsOnly: true });
  const onRead = () => words.isLeague(live.tournament) && scores.load(live.tournament).catch(unheeded);
  const live = new LiveTournament(tournamentId, { paint, onRead });
  const changed = () => attempt(live.read());

  function paint() {
    if (signal.aborted) return;
    const { tournament, trouble } = live;
    const { name } = tournament.settings;
    const fitted = (selector, ...content) => h(`${selector}.fitted`, h("div", content));
    show(
      name,
      h(
        "div.clock",
        { class: classes({ stopped: trouble && !words.isOver(tournament) }) },
        fitted("header.first", h("h1", h("a", { href: to.tournament(tournamentId) }, name))),
        fitted("section.figures", figures(tournament)),
        fitted("section.payouts", prizes(tournament)),
        h("section.dial", fitted("div", dial(tournament, trouble))),
        fitted("section.leaders", words.isLeague(tournament) ? leagueLeaders(scores) : leaders(tournament)),
        fitted("div.words.first", h("p.announcement", { role: "status" }, tournament.announcement?.text)),
        h(
          "footer.row",
          isDirector(account) && directorButtons(tournament, changed, { isBrief: true }),
          document.fullscreenEnabled && h("button.small", { onclick: toggleFullScreen }, "Full screen"),
        ),
      ),
    );
    fitAll(document.querySelector(".clock"));
  }

  await live.read();
  stayAwake(signal);
  every(TICK_MS, signal, paint);
  addEventListener("resize", paint, { signal });
  await live.keepUp(signal);
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

function figures(tournament) {
  const { counts, clock } = tournament;
  const { toBreakMs } = readClock(tournament);
  const isTimed = toBreakMs !== undefined && !words.isInBreak(tournament);
  const nextBreak = isTimed ? clockFace(toBreakMs) : `after level ${clock.nextBreakLevel}`;
  const isLeaguePlaying = words.isLive(tournament) && words.isLeague(tournament);
  const isLive = words.isLive(tournament) && !isLeaguePlaying;
  const rows = [
    isLive
      ? ["Players left", `${figure(counts.playersLeft)} of ${figure(counts.entrants)}`]
      : ["Entrants", figure(counts.entrants)],
    isLive && ["Average stack", figure(Math.round(counts.chipsInPlay / Math.max(1, counts.playersLeft)))],
    isLive && ["Next break", clock.nextBreakLevel ? nextBreak : "none"],
    isLeaguePlaying && ["Matches in play", `${figure(counts.tables)} of ${figure(counts.tablesAtStart)}`],
    isLeaguePlaying && ["Hands played", figure(counts.hands)],
    ["Prize pool", figure(tournament.prizePool)],
  ];
  return h(
    "dl",
    rows.filter(Boolean).map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );
}

/** The heading gives the count, since the list has only the rows that fit. */
function prizes(tournament) {
  if (!hasPrizes(tournament)) return null;
  const paid = tournament.paidPlaces > 1 && h("small", ` ${figure(tournament.paidPlaces)} paid`);
  return [h("h2", prizesTitle(tournament), paid), prizeList(tournament, SHOWN_PRIZES)];
}

/** The bars run from the last one's score, since scores may be below zero. */
function leagueLeaders({ standings }) {
  const scored = standings.filter((each) => each.score && !each.removed);
  if (!scored.length) return null;
  const [most, least] = [scored[0], scored.at(-1)].map((each) => each.score.adjusted);
  const bar = (each) =>
    h(
      "li",
      named(each),
      h("span", intervalWords(each.score.adjusted, each.score.adjustedCi95)),
      h("span.length", { "--share": (each.score.adjusted - least) / (most - least || 1) }),
    );
  return [h("h2", "Least bets per 100 hands"), h("ol.chart", scored.slice(0, SHOWN_LEADERS).map(bar))];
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
    h("ol.chart", tellApart(tournament.leaders).map(bar)),
  ];
}
