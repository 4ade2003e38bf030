// What a player does outside his turn: purchases, standing choices, coming back, and a final deal.

import { ask } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { named } from "../lib/lists.js";
import { prefer, prefers } from "../lib/session.js";
import { clockFace, msUntil } from "../lib/time.js";
import { counted, entryWords, figure, isComing, isIn, isLive, isOver, ordinal } from "../lib/words.js";

// Throughout, `request(method, fields)` calls a method of LobbyService on this tournament.

/** The one matter that most needs the player, if any. It takes the place of the controls. */
export function pressingOffer(room, request) {
  const { tournament, entry } = room;
  const offer = (text, ...ways) => h("div.controls", h("p.hint", text), h("div.deeds", ways));
  const link = (href, text) => h("a.button", { href }, text);
  const brass = (text, method) => h("button.brass", { onclick: () => request(method) }, text);
  if (isOver(tournament) || !isIn(entry)) {
    return offer(
      [h("strong.outcome", outcome(tournament, entry)), room.podium()],
      link(to.tournament(tournament.id), "Standings"),
      isLive(tournament) && link(to.tournament(tournament.id, "tables"), "Watch a table"),
      isLive(tournament) && entry.mayBuy?.reEntry && brass("Re-enter", "ReEnter"),
    );
  }
  if (isComing(tournament)) {
    const withdraw = h("button", { onclick: () => request("Withdraw") }, "Withdraw");
    return offer("You are registered. Stay here, and you will be seated at the start.", withdraw);
  }
  if (entry.state === "ENTRY_STATE_REBUY_OFFERED") {
    const text = `You have no chips. The offer of a rebuy lapses in ${clockFace(msUntil(entry.rebuyDeadline))}.`;
    return offer(text, brass(`Rebuy ${terms(tournament.settings.rebuys)}`, "Rebuy"));
  }
  if (tournament.finalDeal?.state === "FINAL_DEAL_STATE_PROPOSED")
    return finalDeal(tournament, entry, request);
  if (entry.absent)
    return offer("You ran out of time twice, so your turns are passed over.", brass("I am back", "ComeBack"));
  if (mayAddOn(tournament, entry))
    return offer(`The add-on is ${terms(tournament.settings.addOn)}.`, brass("Take it", "TakeAddOn"));
  return null;
}

function outcome(tournament, entry) {
  if (tournament.state === "TOURNAMENT_STATE_CANCELLED")
    return "It is cancelled, and your buy-in is returned.";
  if (entry.state !== "ENTRY_STATE_FINISHED") return `${entryWords(entry)}.`;
  const prize = entry.prize ? ` and win ${counted(entry.prize, "point")}` : "";
  return `You finish ${ordinal(entry.place)}${prize}${entry.provisional ? ", as things stand" : ""}.`;
}

function finalDeal({ finalDeal: deal }, entry, request) {
  const answer = (accept) => () => request("AnswerFinalDeal", { number: deal.number, accept });
  const share = (each) => h("li", named(each), ` ${figure(each.prize)}`, each.accepted && " (agrees)");
  const mine = deal.shares.find((each) => each.entry === entry.number);
  const text = deal.deadline
    ? `A final deal gives you ${counted(mine?.prize ?? 0, "point")}. It lapses in ${clockFace(msUntil(deal.deadline))}.`
    : "A final deal is proposed. Its shares will be known when this hand ends.";
  // The shares come last, so that on a phone they cannot push the buttons off the screen.
  return h(
    "div.controls",
    h("p.hint", text),
    h(
      "div.deeds",
      h("button", { onclick: answer(false) }, "Play on"),
      h("button.brass", { disabled: !mine || mine.accepted, onclick: answer(true) }, "Accept the deal"),
    ),
    h("ol.podium", deal.shares.map(share)),
  );
}

const mayAddOn = (tournament, entry) => tournament.entriesOpen && entry.mayBuy?.addOn;
const terms = ({ chips, cost }) => `${figure(chips)} chips for ${counted(cost, "point")}`;

/** What is always within reach, beside the table. */
export function standingOffers({ tournament, entry, view }, request) {
  if (!isIn(entry) || isOver(tournament)) return null;
  const offered = tournament.clock.level.offeredChoices;
  const { choices = { straddle: false, ageBlind: 0, alwaysShow: false }, mayBuy } = entry;
  const choose = (change) => request("SetStandingChoices", { choices: { ...choices, ...change } });
  const tick = (text, checked, onTick) =>
    h(
      "label",
      h("input", { type: "checkbox", checked, onchange: (event) => onTick(event.target.checked) }),
      text,
    );
  const buy = (text, method, settings) =>
    h("button.small", { onclick: () => request(method) }, `${text} ${terms(settings)}`);
  const blind = {
    type: "number",
    min: 0,
    placeholder: "least",
    value: choices.ageBlind || "",
    onchange: (event) =>
      event.target.reportValidity() && choose({ ageBlind: event.target.valueAsNumber || 0 }),
  };
  const isCut = view.cuts.some((cut) => cut.entry === entry.number);
  const mayDeal = isLive(tournament) && !tournament.entriesOpen && tournament.counts.tables === 1;
  return h(
    "div.choices",
    offered.straddle && tick("Straddle when I may", choices.straddle, (straddle) => choose({ straddle })),
    offered.ageBlind && h("label", "My blind as the age", h("input", blind)),
    offered.alwaysShow &&
      tick("Show my hand even when it is beaten", choices.alwaysShow, (alwaysShow) => choose({ alwaysShow })),
    tick(["Cut every pack", isCut && h("small.quiet", " (the next is cut)")], prefers("cut", true), (isOn) =>
      prefer("cut", isOn),
    ),
    tournament.entriesOpen &&
      mayBuy?.rebuy &&
      entry.state === "ENTRY_STATE_PLAYING" &&
      buy("Rebuy", "Rebuy", tournament.settings.rebuys),
    mayAddOn(tournament, entry) && buy("Add on", "TakeAddOn", tournament.settings.addOn),
    mayDeal && h("button.small", { onclick: () => proposeDeal(request) }, "Propose a final deal"),
  );
}

async function proposeDeal(request) {
  const method = (value, text, checked) =>
    h("label", h("input", { type: "radio", name: "method", value, checked }), text);
  const answer = await ask(
    "A final deal",
    "Propose",
    h("p", "If every player agrees, play stops and you share the prizes that are left."),
    method("FINAL_DEAL_METHOD_ICM", "By each stack's chance of each place (ICM)", true),
    method("FINAL_DEAL_METHOD_CHIPS", "The lowest prize each, and the rest by chips", false),
  );
  if (answer) request("ProposeFinalDeal", answer);
}
