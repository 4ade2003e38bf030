// A game's rules, and the listed levels. The server says which rules and which amounts each game has.

import { h } from "../../lib/dom.js";
import { gameName } from "../../lib/words.js";
import { decimal, group, pick, rows, suggested, text, USUAL, whole } from "./controls.js";

const YES_OR_NO = { true: "Yes", false: "No" };
const chosen = (label, words = YES_OR_NO) => ({ label, draw: pick, blank: USUAL, words });
export const RULES = {
  limit: chosen("Betting", {
    spread: "Spread limit",
    fixed: "Fixed limit",
    pot: "Pot limit",
    none: "No limit",
  }),
  raise_cap: { label: "Raises in a round", draw: text },
  big_blind_ante: chosen("The big blind pays the ante"),
  pack: chosen("Pack"),
  joker: chosen("A joker"),
  low_ace: chosen("The ace is also low"),
  ranking: { label: "Ranking of hands", draw: suggested, hint: "A name, or a list from the weakest." },
  form: chosen("What is dealt"),
  opening: chosen("Forced bets"),
  check: chosen("Checking"),
  straddle: chosen("The straddle"),
  age_leads: chosen("The age leads later rounds"),
  age_chooses: chosen("The age chooses the blind"),
  first_dealer: chosen("First dealer"),
  mishaps: { label: "Chance of a misdeal", draw: decimal },
};
export const STAKES = {
  blind: "Blind",
  big_blind: "Big blind",
  ante: "Ante",
  bring_in: "Bring-in",
  min_bet: "Least bet",
  big_bet: "Big bet",
  limit: "Most bet",
};
export const LENGTHS = { minutes: "Minutes", hands: "Or hands", break_minutes: "Break after" };

export const spellGame = (name) => gameName({ name });

/** Those that the game has, and any that is left from another game, so that it can be taken out. */
const applies = (form, key) => form.usual(key) !== undefined || form.stated(key) !== undefined;

export function rules(form, setting) {
  const rule = ([name, row]) => {
    const key = `${setting.key}.${name}`;
    return applies(form, key) && row.draw(form, { ...row, key });
  };
  return group(form, setting, h("div.fields", Object.entries(RULES).map(rule)));
}

export function levels(form, setting) {
  const count = form.stated(setting.key)?.length ?? 0;
  const previewed = form.outlook?.preview.levels ?? [];
  const listAll = () => form.put(setting.key, previewed.map(listed));
  const more =
    !count &&
    previewed.length > 0 &&
    h("button.small", { guard: true, onclick: listAll }, "List those of the preview");
  const draw = (key, index) => level(form, key, `Level ${index + 1}`);
  return rows(form, setting, { noun: "level", fresh: () => ({}), draw, isOrdered: true, more });
}

/** The forced bets are enough: the others follow from them. */
function listed({ stakes: { ante, blind, bigBlind, bringIn, minBet } }) {
  const amounts = { ante, blind, big_blind: bigBlind, bring_in: bringIn, min_bet: !blind && minBet };
  return Object.fromEntries(Object.entries(amounts).filter(([, amount]) => amount));
}

function level(form, key, label) {
  const cell = (draw, name, words, more) =>
    draw(form, { key: `${key}.${name}`, label: words, title: `${label}, ${words}`, isTerse: true, ...more });
  const stake = ([name, words]) => applies(form, `${key}.${name}`) && cell(whole, name, words);
  const choices = form.choices("game");
  const ownRules = `${key}.rules`;
  const hasRules = form.opened.has(ownRules) || Object.keys(form.stated(ownRules) ?? {}).length > 0;
  const showRules = () => {
    form.open(ownRules);
    document.getElementById(`field-${ownRules}`).focus();
  };
  return group(form, { key, label }, [
    h(
      "div.fields.cells",
      cell(pick, "game", "Game", { choices, spell: spellGame, blank: USUAL }),
      Object.entries(STAKES).map(stake),
      Object.entries(LENGTHS).map(([name, words]) => cell(decimal, name, words)),
    ),
    hasRules
      ? rules(form, { key: ownRules, label: `${label}'s own rules` })
      : h("button.plain.link", { onclick: showRules }, `Change ${label.toLowerCase()}'s rules`),
  ]);
}
