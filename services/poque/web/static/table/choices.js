// What is always within a player's reach, beside the table: standing choices, sitting out and purchases.

import { preferencesButton } from "../calls/preferences.js";
import { h } from "../lib/dom.js";
import { tick } from "../lib/forms.js";
import { prefer, prefers } from "../lib/session.js";
import { figure, isIn, isLive, isOver, purchaseWords } from "../lib/words.js";
import { mayProposeDeal, proposeDeal } from "./final-deal.js";
import { mayAddOn } from "./offers.js";

export function standingChoices(room, own) {
  const { tournament, view } = room;
  const entry = own.wished;
  if (!isIn(entry) || isOver(tournament)) return null;
  const { settings, clock } = tournament;
  const offered = clock.level.offeredChoices;
  const { straddle, ageBlind, alwaysShow } = entry.choices;
  const mayRebuy = tournament.entriesOpen && entry.mayBuy?.rebuy && entry.state === "ENTRY_STATE_PLAYING";
  const buttons = [
    mayRebuy && [`Rebuy ${purchaseWords(settings.rebuys)}`, () => own.request("Rebuy")],
    mayAddOn(tournament, entry) && [
      `Add on ${purchaseWords(settings.addOn)}`,
      () => own.request("TakeAddOn"),
    ],
    mayProposeDeal(room) && ["Propose a final deal", () => proposeDeal(own)],
  ];
  // A button that comes or goes moves all the rest, and one that stays may be pressed to buy again.
  const guard = `${buttons.map(Boolean)} ${entry.rebuys}`;
  const choice = (text, checked, onTick) =>
    tick(text, { checked, guard, onchange: (event) => onTick(event.target.checked) });
  const isCut = view.cuts.some((cut) => cut.entry === entry.number);
  const cut = ["Cut every pack", isCut && h("small.quiet", " (the next is cut)")];
  return [
    buttons.map((each) => each && h("button.small", { guard, onclick: each[1] }, each[0])),
    isLive(tournament) && choice("Sit out from the next hand", entry.sittingOut, (isOn) => own.sitOut(isOn)),
    offered.straddle && choice("Straddle when I may", straddle, (isOn) => own.choose({ straddle: isOn })),
    offered.ageBlind && blindField(room, own, offered, ageBlind),
    offered.alwaysShow &&
      choice("Show my hand even when it is beaten", alwaysShow, (isOn) => own.choose({ alwaysShow: isOn })),
    choice(cut, prefers("cut", true), (isOn) => prefer("cut", isOn)),
    preferencesButton(),
  ];
}

/** It shows what would be posted in this level, whatever was asked for. */
function blindField(room, own, { leastAgeBlind: min, mostAgeBlind: max }, chosen) {
  const range = `${figure(min)} to ${figure(max)}`;
  const held = (amount) => Math.max(min, Math.min(max, Math.round(amount)));
  const onchange = ({ target }) => {
    const asked = target.valueAsNumber || 0;
    const ageBlind = asked && held(asked);
    target.value = ageBlind || "";
    if (ageBlind !== asked)
      room.say(`The age's blind is from ${range} in this level. Yours is ${figure(ageBlind)}.`);
    own.choose({ ageBlind });
  };
  const field = { type: "number", min, max, placeholder: min, value: chosen ? held(chosen) : "", onchange };
  return h("label", h("span", "My blind as the age ", h("small.quiet", `(${range})`)), h("input", field));
}
