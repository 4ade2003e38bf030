// What the rail holds when it is not the player's turn: a result, a purchase, coming back, or a choice ahead.

import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import {
  counted,
  entryWords,
  isComing,
  isIn,
  isLive,
  isOver,
  ordinal,
  priceOf,
  purchaseWords,
} from "../lib/words.js";
import { dealOnOffer, declineButton, proposal } from "./final-deal.js";

/** The one matter that most needs the player, if any: its `name`, its `words` to announce, and its `controls`. */
export function pressingOffer(room, own) {
  const { tournament, entry } = room;
  const { settings } = tournament;
  const mayReEnter = isLive(tournament) && entry.mayBuy?.reEntry;
  // Whenever one button comes or goes, its neighbours move.
  const guard = `${entry.state} ${mayReEnter} ${isLive(tournament)}`;
  const link = (href, text) => h("a.button", { href, guard }, text);
  const button = (selector, text, method, note) =>
    h(selector, { guard, onclick: () => own.request(method) }, text, note && h("small", " ", note));
  const reEnter = (selector) => mayReEnter && button(selector, "Re-enter", "ReEnter", reEntryTerms(settings));
  const offer = (name, words, shown, ...ways) => ({
    name,
    words,
    controls: h(
      "div.controls",
      { key: name, tabindex: -1 },
      h("div.hint", shown ?? words),
      h("div.deeds", ways),
    ),
  });
  if (isOver(tournament) || !isIn(entry)) {
    const words = outcome(tournament, entry);
    return offer(
      "outcome",
      words,
      [h("strong.outcome", words), room.podium()],
      link(to.tournament(tournament.id), "Standings"),
      isLive(tournament) && link(to.tournament(tournament.id, "tables"), "Watch a table"),
      reEnter("button.brass"),
    );
  }
  if (isComing(tournament)) {
    const words = "You are registered. Stay here, and you will be seated at the start.";
    return offer("registered", words, null, button("button", "Withdraw", "Withdraw"));
  }
  if (entry.state === "ENTRY_STATE_REBUY_OFFERED") {
    const words = "You have no chips, and may rebuy.";
    return offer(
      "rebuy",
      words,
      [words, " ", h("span", { role: "timer" }, room.lapseWords(entry.rebuyDeadline))],
      button("button", "Decline", "DeclineRebuy", "and go out"),
      reEnter("button"),
      button("button.brass", "Rebuy", "Rebuy", purchaseWords(settings.rebuys)),
    );
  }
  if (entry.state === "ENTRY_STATE_PLAYING" && !entry.table) {
    const words = "You are out. Your place is settled when the other tables end their hands.";
    return offer("unplaced", words, null, link(to.tournament(tournament.id, "tables"), "Watch a table"));
  }
  if (entry.sittingOut || entry.absent) {
    const words = entry.sittingOut
      ? "You are sitting out. You still post, and in each new hand your turns are passed over."
      : "You ran out of time twice, so your turns are passed over.";
    return offer("absent", words, null, button("button.brass", "I am back", "ComeBack"));
  }
  return null;
}

/** Between turns. An offer has the line above the buttons, so that neither hides the other. */
export function betweenTurns(room, own, ahead) {
  const { tournament, entry } = room;
  const deal = dealOnOffer(room);
  const line = (key, ...content) => h("div.hint.beside", { key }, content);
  let above = h("p.hint.quiet", ahead.hint);
  if (deal && !deal.deadline) {
    const words = h("span", proposal(room, deal), " Its shares come when this hand ends.");
    above = line("deal", words, declineButton(deal, own, "button.small"));
  } else if (mayAddOn(tournament, entry)) {
    const take = { guard: true, onclick: () => own.request("TakeAddOn") };
    above = line(
      "add-on",
      h("button.small.brass", take, `Take the add-on: ${purchaseWords(tournament.settings.addOn)}`),
    );
  }
  return h("div.controls", { key: "between", tabindex: -1 }, above, ahead.buttons() ?? h("div.deeds"));
}

function outcome(tournament, entry) {
  if (tournament.state === "TOURNAMENT_STATE_CANCELLED")
    return "It is cancelled, and your buy-in is returned.";
  if (entry.state !== "ENTRY_STATE_FINISHED") return `${entryWords(entry)}.`;
  const won = entry.wonSeat ? "a seat" : entry.prize > 0 && counted(entry.prize, "point");
  const prize = won ? ` and win ${won}` : "";
  return `You finish ${ordinal(entry.place)}${prize}${entry.provisional ? ", as things stand" : ""}.`;
}

export const mayAddOn = (tournament, entry) => tournament.entriesOpen && entry.mayBuy?.addOn;

const reEntryTerms = (settings) => purchaseWords({ chips: settings.stack, cost: priceOf(settings) });
