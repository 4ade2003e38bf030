// For "What beats what": examples of each kind of low. The evaluator names them and puts them in order.

const hands = (...texts) => texts.map((text) => text.split(" "));

const TO_THE_EIGHT = hands(
  "5h 4d 3c 2s Ah",
  "6s 4h 3d 2c As",
  "7d 5d 4d 3d 2d",
  "8c 6s 5h 4d 3c",
  "8h 7d 3c 2s Ah",
);

/** By contest, as `Game.contests` names them. */
export const LOWS = {
  "ace-to-five": {
    rule: "The lowest hand wins. The ace is low, and straights and flushes do not count.",
    examples: [
      ...TO_THE_EIGHT,
      ...hands("Ks Qh Jd Tc 9s", "As Ad 4c 3h 2s", "2c 2h As Ad 3c", "Ac Ah As 3d 2c"),
    ],
  },
  "eight-low": {
    rule:
      "A low is five different ranks of eight or under. The ace is low, and straights and flushes do not " +
      "count. If no one has a low, the high hand takes the whole pot.",
    examples: TO_THE_EIGHT,
  },
  "deuce-to-seven": {
    rule: "The lowest hand wins. The ace is always high, and straights and flushes count against you.",
    examples: hands(
      "7h 5d 4c 3s 2h",
      "7s 6h 4d 3c 2s",
      "8d 5c 4s 3h 2d",
      "Kc Qs Jh Td 8c",
      "Ah 5s 4d 3c 2h",
      "2s 2d 5c 4h 3s",
      "3c 3h 2s 2d 4c",
      "2c 2h 2s 4d 3c",
      "6d 5c 4s 3h 2d",
      "7c 5c 4c 3c 2c",
    ),
  },
  badugi: {
    rule:
      "Only cards that differ in both rank and suit count. More cards beat fewer, and then the lowest hand " +
      "wins. The ace is low.",
    examples: hands(
      "4s 3h 2d Ac",
      "8c 5d 3s 2h",
      "Kh Qs Jd Tc",
      "3d 2c Ah 4h",
      "9s 7h 4c 4d",
      "2s Ad 5s 6d",
      "Ac 2c 3c 4c",
    ),
  },
};
