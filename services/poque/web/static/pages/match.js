// One match of a league: its score as it went on, its faults and its biggest hands.

import { adjustedCell, intervalWords, rawCell, scoreKey } from "../league/figures.js";
import { pairingOf, Scores, verdictOf } from "../league/scores.js";
import { call, Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { keepFresh, ledger, named, nameWords, Pages } from "../lib/lists.js";
import { clockFace, msOf } from "../lib/time.js";
import { counted, figure, isolated } from "../lib/words.js";
import { lineChart, penSample, stepSlider } from "../pieces/chart.js";
import { signed } from "../pieces/figures.js";
import { faultWords } from "../tournament/faults.js";
import { handList } from "../tournament/hands.js";

const HANDS_SHOWN = 10;
const [ADJUSTED_PEN, RAW_PEN] = [0, 1];

/** It is told from the side of `entry`, or else from that of the player who entered first. */
export async function matchPage({ show, signal, account }, tournamentId, table, entry) {
  const { tournament } = await call("LobbyService/GetTournament", { tournamentId });
  const scores = new Scores(tournamentId, { standingsOnly: true });
  await scores.load(tournament);
  const request = { tournamentId, filter: { table }, biggestFirst: true };
  const biggest = new Pages("HistoryService/ListHands", "hands", request, HANDS_SHOWN);
  // `pointed` is the moment that the viewer has chosen. Until they do, the plot marks the latest.
  let [pairing, running, pointed, problem, isListing] = [];

  async function refresh() {
    const answer = await call("LeagueService/GetMatch", { tournamentId, table });
    pairing = pairingOf(answer.match, Number(entry));
    running = answer.running.map(pairing.turned);
    const { totalSize = -1, incomplete } = biggest.answer;
    if (account && !isListing && (incomplete || totalSize < pairing.hands)) listHands();
    paint();
  }

  /** Apart, so that the scores go on while the archive is slow or down. */
  async function listHands() {
    try {
      isListing = true;
      await biggest.load();
      problem = "";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = error.message;
    } finally {
      isListing = false;
    }
    paint();
  }

  function paint() {
    const [own, rival] = [pairing.own, pairing.rival].map((side) => scores.player(side.entry));
    const title = `${isolated(nameWords(own))} against ${isolated(nameWords(rival))}`;
    const played = `${figure(pairing.hands)} of ${counted(scores.handsAMatch, "hand")}`;
    const onPoint = (moment) => paint((pointed = moment < running.length - 1 ? moment : undefined));
    show(
      title,
      h(
        "div.sheet.wide.league-match",
        h("h1.centred", title),
        h("p.centred.typed", h("bdi", tournament.settings.name), `, match ${table}: ${played}.`),
        h("p.centred.typed.who-leads", verdictWords(pairing.score, own, rival)),
        h(
          "div.row.centred",
          account && !pairing.over && h("a.button.brass", { href: to.table(tournamentId, table) }, "Watch"),
          h("a.button", { href: to.tournament(tournamentId, "crosstable") }, "Crosstable"),
          h("a.button", { href: to.match(tournamentId, table, rival.entry) }, "The other side"),
        ),
        running.length > 0 && course(running, own, pointed ?? running.length - 1, onPoint),
        h("section", h("h2.ruled", "The players"), sides(pairing, scores)),
        h(
          "section",
          h("h2.ruled", "Biggest hands"),
          account ? hands() : h("p.quiet", "Sign in to read them."),
        ),
      ),
    );
  }

  function hands() {
    if (problem) return h("p.problem", problem);
    if (!biggest.answer.hands) return h("p.quiet", "Loading…");
    return [
      biggest.answer.incomplete && h("p.quiet", "The later hands are still being sorted."),
      handList(biggest.items, tournamentId),
      biggest.buttons(paint),
    ];
  }

  await keepFresh(signal, refresh);
}

function verdictWords(score, own, rival) {
  if (!score) return "It has no score yet. The first comes after 100 hands.";
  const verdict = verdictOf(score);
  if (!verdict) return "The difference is within chance.";
  return [h("bdi", nameWords(verdict === "ahead" ? own : rival)), " is ahead, clear of chance."];
}

function course(running, own, at, onPoint) {
  const each = (figureOf) => running.map(figureOf);
  const lines = [
    { pen: RAW_PEN, values: each((score) => score.winRate) },
    {
      pen: ADJUSTED_PEN,
      values: each((score) => score.adjusted),
      margins: each((score) => score.adjustedCi95),
    },
  ];
  const { hands, adjusted, adjustedCi95, winRate, ci95 } = running[at];
  const words = `After ${counted(hands, "hand")}: adjusted ${intervalWords(adjusted, adjustedCi95)}, raw ${intervalWords(winRate, ci95)}`;
  const label = `The score of ${nameWords(own)} as the match went on. The table below gives the figures.`;
  const steps = each((score) => counted(score.hands, "hand"));
  const figures = ledger(running, {
    Hands: (score) => figure(score.hands),
    "#Adjusted": adjustedCell,
    "#Raw": rawCell,
  });
  return h(
    "section",
    h("h2.ruled", "The score"),
    h("p.typed.centred", "What ", h("bdi", nameWords(own)), " has won per 100 hands, as the match went on"),
    running.length > 1 && [
      lineChart({ label, steps, lines, at, onPoint }),
      h(
        "p.row.centred.pens",
        h("span", penSample(ADJUSTED_PEN), " Adjusted, in its interval"),
        h("span", penSample(RAW_PEN), " Raw"),
      ),
      stepSlider("Hands played", { count: running.length, at, words, onPoint }),
    ],
    h("p.reading", words),
    h("details.fold", h("summary", "The figures"), figures),
    scoreKey(),
  );
}

function sides({ own, rival }, scores) {
  return ledger([own, rival], {
    Player: (side) => [named(scores.player(side.entry)), h("small.faults.aside", faultWords(side))],
    "#Chips": (side) => signed(side.chips),
    "#Time left": (side) => clockFace(msOf(side.thinkingLeft ?? "0s")),
  });
}
