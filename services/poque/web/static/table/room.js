// What the pages of a player and of a spectator share: the news so far, and the room round the table.

import { Chat } from "../chat/panel.js";
import { call } from "../lib/api.js";
import { notice } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { named } from "../lib/lists.js";
import { clockFace, msOf, msUntil, setClock } from "../lib/time.js";
import {
  counted,
  figure,
  gameName,
  isComing,
  isLeague,
  isLive,
  levelFacts,
  levelShown,
  ordinal,
  stakesWords,
  stateWords,
} from "../lib/words.js";
import { fourColourChoice } from "../pieces/cards.js";
import { witness } from "../proof/witness.js";
import { felt } from "./felt.js";
import { lastHandButton } from "./last-hand.js";
import { rankingButton } from "./ranking.js";
import { linesOf, storyBox, withLines } from "./story.js";
import { after, betweenHands, emptyView, kindOf } from "./view.js";

const NEWS = {
  TOURNAMENT_CHANGE_LEVEL: ({ clock }) =>
    `Level ${clock.level.number}. ${gameName(clock.level.game)}. ${stakesWords(clock.level)}.`,
  TOURNAMENT_CHANGE_BREAK: () => "A break begins after this hand.",
  TOURNAMENT_CHANGE_PAUSED: () => "The director pauses play.",
  TOURNAMENT_CHANGE_RESUMED: () => "Play resumes.",
  TOURNAMENT_CHANGE_ENTRIES_CLOSED: () => "Entries are closed.",
  FINAL_DEAL_STATE_PROPOSED: () => "A final deal is proposed.",
  FINAL_DEAL_STATE_AGREED: () => "The final deal is agreed.",
  FINAL_DEAL_STATE_DECLINED: () => "The final deal is declined, and play goes on.",
  FINAL_DEAL_STATE_LAPSED: () => "The final deal lapses, and play goes on.",
};

export class Room {
  isConnected = true;
  lines = [];
  view = emptyView(0);
  #lastHand = null;
  #stoppedMs = new Map();

  /** A fresh reading of the tournament also sets the clock that deadlines are read by. */
  static async enter(tournamentId, { account, paint } = {}) {
    const { tournament, entry } = await call("LobbyService/GetTournament", { tournamentId });
    setClock(tournament.clock.readTime);
    const chat = account && new Chat({ tournamentId, account, paint });
    return Object.assign(new Room(), { tournament, entry, chat });
  }

  hear(event) {
    if (this.chat?.hear(event)) return;
    witness(this.tournament.id, event);
    const [kind, content] = kindOf(event);
    if (kind === "welcome") {
      this.tournament = content.tournament;
      if (content.gap === "GAP_REWOUND")
        this.say("The platform was restored from a backup. Some play was undone.");
    } else if (kind === "tournament") this.#hearNews(...kindOf(content));
    else this.#hearTable(event, kind, content);
  }

  note(text) {
    this.lines = withLines(this.lines, [{ text, kind: "news" }]);
  }

  say(text) {
    this.note(text);
    notice(text);
  }

  /** In a pause the platform gives a deadline as if play ran from now, so each is read only once. */
  lapseWords(deadline) {
    if (this.tournament.state !== "TOURNAMENT_STATE_PAUSED") {
      this.#stoppedMs.clear();
      return `It lapses in ${clockFace(msUntil(deadline))}.`;
    }
    if (!this.#stoppedMs.has(deadline)) this.#stoppedMs.set(deadline, msUntil(deadline));
    return `Its countdown is paused at ${clockFace(this.#stoppedMs.get(deadline))}.`;
  }

  #hearNews(kind, content) {
    if (kind === "tournamentChanged") {
      this.tournament = content.tournament;
      if (content.change === "TOURNAMENT_CHANGE_CANCELLED") this.view = { ...this.view, ...betweenHands() };
      if (content.change in NEWS) this.note(NEWS[content.change](content.tournament));
    } else if (kind === "finalDeal") {
      const known = this.tournament.finalDeal;
      const isNews = known?.number !== content.number || known.state !== content.state;
      if (isNews && content.state in NEWS) this.note(NEWS[content.state]());
      this.tournament = { ...this.tournament, finalDeal: content };
    } else if (kind === "announcement") {
      this.tournament = { ...this.tournament, announcement: content };
      this.say(`The director: ${content.text}`);
    } else if (content?.change === "ENTRY_CHANGE_PLACED" && !content.entry.provisional) {
      this.note(`\u2068${content.entry.name}\u2069 finishes ${ordinal(content.entry.place)}.`);
    }
  }

  #hearTable(event, kind, content) {
    if (kind === "tableState" && event.table !== this.view.number) this.view = emptyView(event.table);
    if (event.table !== this.view.number) return;
    const lines = linesOf(event, this.view);
    if (kind === "handEnded" && lines.length > 0) {
      lines.at(-1).href = to.hand(this.tournament.id, event.table, content.number);
    }
    const before = (event.handBegan ?? event.tableState?.hand)?.number - 1;
    // One who has just been moved still wants the hand that they played, not the new table's last.
    if (kind === "handEnded") this.#lastHand = [event.table, content.number];
    else if (before > 0) this.#lastHand ??= [event.table, before];
    this.lines = withLines(this.lines, lines);
    this.view = after(this.view, event);
  }

  /** `options` are those of `felt`. `below` goes under the table, `over` on it, and `beside` under the story. */
  draw({ view = this.view, below, over, beside, ...options }) {
    const { tournament } = this;
    const turnMs = msOf(tournament.settings.clock.turn);
    const isStill = !view.hand || (view.result && /BREAK|PAUSED/.test(tournament.state));
    const waiting =
      tournament.state === "TOURNAMENT_STATE_RUNNING" ? "Waiting for the deal" : stateWords(tournament);
    const message = options.message ?? (isStill && waiting);
    return h(
      "div.room",
      this.#bar(view),
      h("div.floor", felt(view, { ...options, turnMs, message })),
      h(
        "div.rail",
        this.isConnected ? below : h("p.hint", { role: "alert" }, "The connection is lost. Trying again…"),
      ),
      over,
      h(
        "aside.sheet.side",
        storyBox(this.lines),
        h("div.choices", beside, fourColourChoice()),
        this.chat?.draw(this),
      ),
    );
  }

  #bar(view) {
    const { tournament } = this;
    const { counts, id } = tournament;
    const hand = view.result ? null : view.hand;
    const facts = [
      view.number > 0 && `Table ${view.number}`,
      ...levelFacts(tournament, hand),
      isLive(tournament) &&
        !isLeague(tournament) &&
        `${figure(counts.playersLeft)} of ${figure(counts.entrants)} in`,
      isComing(tournament) && `${figure(counts.entrants)} registered`,
      tournament.handForHand && "Hand for hand",
    ];
    return h(
      "header.bar",
      h("h1", h("a", { href: to.tournament(id) }, tournament.settings.name)),
      h(
        "p.facts",
        facts.map((fact) => fact && h("span", fact)),
      ),
      h(
        "div.tools",
        this.chat?.shortcut(),
        lastHandButton(id, ...(this.#lastHand ?? [])),
        rankingButton(levelShown(tournament, hand)),
      ),
    );
  }

  /** The first three places, once there are any. */
  podium() {
    if (this.tournament.state !== "TOURNAMENT_STATE_FINISHED") return null;
    const line = (entry) =>
      h(
        "li",
        `${ordinal(entry.place)} `,
        named(entry),
        entry.prize > 0 && h("small", ` ${counted(entry.prize, "point")}`),
      );
    return h("ol.podium", this.tournament.leaders.slice(0, 3).map(line));
  }
}
