// Amounts to bet: the usual sizes, and what a typed one means. The turn's options say which are legal.

const BIG_BLINDS = [
  ["2½ BB", 2.5],
  ["3 BB", 3],
];
const POTS = [
  ["½ pot", 0.5],
  ["¾ pot", 0.75],
];

/** Pairs of a label and a whole bet in the round, smallest first, from the least to the most. */
export function usualSizes({ hand, options }, me) {
  const { leastRaiseTo: least, mostRaiseTo: most, call } = options;
  const { bigBlind } = hand.stakes;
  // A raise is measured against the pot as it would be after calling.
  const byPot = (share) => me.bet + call + Math.round(share * (hand.pot + call));
  const isUnraised = hand.round === 1 && bigBlind > 0 && hand.price === bigBlind;
  const parts = isUnraised
    ? BIG_BLINDS.map(([label, count]) => [label, Math.round(count * bigBlind)])
    : POTS.map(([label, share]) => [label, byPot(share)]);
  const between = [["Pot", byPot(1)], ...parts]
    .filter(([, amount], place, all) => all.findIndex(([, other]) => other === amount) === place)
    .filter(([, amount]) => least < amount && amount < most)
    .sort(([, a], [, b]) => a - b);
  const top = most === me.bet + me.stack ? "All-in" : most === byPot(1) ? "Pot" : "Most";
  return [["Least", least], ...between, [top, most]];
}

/** What is typed, if it is a legal amount, and otherwise 0. Separators may stand only before thousands. */
export function legalAmount(typed, { leastRaiseTo, mostRaiseTo }) {
  const digits = typed.trim().replace(/[\s,.'](?=\d{3}(\D|$))/g, "");
  const amount = /^\d+$/.test(digits) ? Number(digits) : 0;
  return amount >= leastRaiseTo && amount <= mostRaiseTo ? amount : 0;
}
