// A player's cards, as the viewer may see them.

import { classes, h } from "../lib/dom.js";
import { holeCards, upCards } from "../lib/streets.js";
import { arranged, card, cardName, UNSEEN } from "../pieces/cards.js";

/** `options` are those of `felt`. */
export function holding(view, person, options) {
  const isOwn = person.entry === options.me && view.cards.length > 0;
  const cards = person.isDealtIn ? (isOwn ? ownCards : othersCards)(view, person, options) : [];
  const count = Math.max(cards.length, 1);
  return h(
    "div.holding",
    { key: view.hand?.number, class: classes({ own: isOwn }), "--count": count },
    cards,
  );
}

const inOrder = ({ game }, codes) => (upCards(game) > 0 ? codes : arranged(codes));

function ownCards({ hand, cards, shown }, { entry, showing }, { discards, onDiscard, thrown }) {
  // In stud it is news that a card is hidden, and in other games that it is not.
  const labelOf = (code) => {
    if (discards ? discards.has(code) : thrown?.[entry]?.includes(code)) return "Discard";
    if (shown[entry]) return "";
    return upCards(hand.game) > 0 ? !showing.includes(code) && "Down" : showing.includes(code) && "Seen";
  };
  return inOrder(hand, cards).map((code, index) => {
    const label = labelOf(code);
    const marks = { key: code, class: classes({ thrown: label === "Discard" }) };
    const content = [card(code), label && h("small", label)];
    if (!discards) return h("span.held", marks, content);
    const press = {
      "aria-label": `Discard ${cardName(code)}`,
      "aria-keyshortcuts": index + 1,
      "aria-pressed": discards.has(code),
      onclick: () => onDiscard(code),
    };
    return h("button.held", { ...marks, ...press }, content);
  });
}

function othersCards({ hand, shown, mucked }, { entry, folded, hidden, showing }, { known, thrown }) {
  const faceUp = (code) =>
    thrown?.[entry]?.includes(code) ? h("span.thrown", card(code), h("span.unseen", "Discard")) : card(code);
  if (shown[entry]) return inOrder(hand, shown[entry].cards).map(card);
  if (folded) return [];
  if (known?.[entry]) return inOrder(hand, known[entry]).map(faceUp);
  if (mucked.includes(entry)) return [];
  const codes = Array(hidden).fill(UNSEEN);
  codes.splice(holeCards(hand.game), 0, ...showing);
  return codes.map(card);
}
