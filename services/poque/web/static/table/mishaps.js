// The dealer's mishaps on the felt: the latest in the middle, and each player's under their plate.

import { h } from "../lib/dom.js";
import { cardsInBrief } from "../pieces/cards.js";

const miscount = ({ asked, served }) => ({
  title: "Miscount",
  text: `Asked for ${asked}, served ${served}.`,
  remark: `Asked ${asked}, got ${served}`,
});

const WORDS = {
  "faced-in-pack": () => ({ title: "Misdeal", text: "A card was faced in the pack. The stakes stay." }),
  "extra-to-several": () => ({ title: "Misdeal", text: "Several got a card too many. The stakes stay." }),
  "extra-to-one": () => ({ title: "Extra card", text: "It was taken back unseen.", remark: "Extra card" }),
  "faced-in-dealing": ({ cards }) => ({
    title: "Faced",
    text: `All saw ${cardsInBrief(cards) || "a card"} as it was dealt.`,
    remark: `Faced ${cardsInBrief(cards) || "a card"}`,
  }),
  "exposed-in-draw": ({ cards }) => ({
    title: "Exposed",
    text: `${cardsInBrief(cards)} ${cards.length === 1 ? "is" : "are"} replaced.`,
    remark: `Exposed ${cardsInBrief(cards)}`,
  }),
  "too-many": miscount,
  "too-few": miscount,
};

const wordsOf = (mishap) => WORDS[mishap.kind](mishap);

export function mishapSlip({ hand, names }) {
  const latest = hand.mishaps.at(-1);
  if (!latest) return null;
  const { title, text } = wordsOf(latest);
  const who = names[latest.entry];
  return h(
    "div.mishap-slip",
    { key: hand.mishaps.length },
    h("p", h("strong", title), " ", who && h("bdi", who.name), who?.mark && h("small", who.mark)),
    h("p", text),
  );
}

export function mishapRemark({ mishaps }, entry) {
  const latest = mishaps.findLast((mishap) => mishap.entry === entry);
  return latest && h("span.befell", wordsOf(latest).remark);
}

/** Whether a later mishap has taken the place of a misdeal's slip. */
export function hidesMisdeal({ mishaps }) {
  return mishaps[0]?.entry === 0 && mishaps.at(-1).entry !== 0;
}
