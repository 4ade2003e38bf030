// Playing cards, drawn on a face of 100 by 140.

import { h } from "../lib/dom.js";
import { prefer, prefers } from "../lib/session.js";

const RANKS = "23456789TEWJQKA";
const INDEX = { T: "10", E: "11", W: "12" };
const RANK_NAMES = { J: "jack", Q: "queen", K: "king", A: "ace" };
const SUIT_NAMES = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const SUIT_SIGNS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const JOKER = "Xx";
export const UNSEEN = "??";

// Each about the origin, 20 high.
const SUIT_SHAPES = {
  c: "M0-10a4.7 4.7 0 0 1 3.3 8A4.7 4.7 0 1 1 .9 3.6Q1.2 8 3.8 10H-3.8Q-1.2 8-.9 3.6A4.7 4.7 0 1 1-3.3-2 4.7 4.7 0 0 1 0-10Z",
  d: "M0-10.5Q3.4-4.6 8 0 3.4 4.6 0 10.5-3.4 4.6-8 0-3.4-4.6 0-10.5Z",
  h: "M0 10C-2.5 5.5-9.2 1-9.2-4.4-9.2-10.8-1.4-11.2 0-5 1.4-11.2 9.2-10.8 9.2-4.4 9.2 1 2.5 5.5 0 10Z",
  s: "M0-10.5C2.5-5.5 9-2.5 9 2.4 9 7.2 3 8 .9 4Q1.2 8 3.8 10H-3.8Q-1.2 8-.9 4C-3 8-9 7.2-9 2.4-9-2.5-2.5-5.5 0-10.5Z",
};

// The heights of the pips in the two side columns, and in the middle one.
const [TWO_ROWS, THREE_ROWS, FOUR_ROWS] = [
  [30, 110],
  [30, 70, 110],
  [30, 57, 83, 110],
];
const PIPS = {
  2: [[], TWO_ROWS],
  3: [[], THREE_ROWS],
  4: [TWO_ROWS, []],
  5: [TWO_ROWS, [70]],
  6: [THREE_ROWS, []],
  7: [THREE_ROWS, [50]],
  8: [THREE_ROWS, [50, 90]],
  9: [FOUR_ROWS, [70]],
  T: [FOUR_ROWS, [43.5, 96.5]],
  E: [FOUR_ROWS, [43.5, 70, 96.5]],
  W: [
    [25, 47.5, 70, 92.5, 115],
    [36, 104],
  ],
};

// The upper half of each court figure, as [paint, outline] from the back to the front.
const FACE = [
  ["skin", "M43 32h14v9q0 8-7 9-7-1-7-9Z"],
  ["line", "M45.2 37.5h3M51.8 37.5h3M50 38v4.2h1.4M48 45.3h4"],
];
const ROBE = [
  ["robe", "M27 70V61q3-8 16-11h14q13 3 16 11v9Z"],
  ["trim", "M43 50l7 12 7-12 6 2-9 18h-8l-9-18Z"],
  ["line", "M31 62l3 8M35 58l4 12M69 62l-3 8M65 58l-4 12"],
];
const COURTS = {
  K: [
    ...ROBE,
    ["paper", "M42 31q-5 9-3 17l5 1h12l5-1q2-8-3-17Z"],
    ...FACE,
    ["paper", "M43 42q3 4 7 1.5 4 2.5 7-1.5 0 10-7 15-7-5-7-15Z"],
    ["line", "M48 47h4M47.5 50l1 3M52.5 50l-1 3"],
    ["trim", "M42 32l-3-13 6 6 5-8 5 8 6-6-3 13Z"],
    ["robe", "M41.5 29.5h17l-.5 3H42Z"],
    ["paper", "M66.5 52V24l1.5-4 1.5 4v28Z"],
    ["trim", "M63.5 52h9v2.5h-9Z"],
  ],
  Q: [
    ["robe", "M42 29q-8 11-6 25h28q2-14-6-25Z"],
    ...ROBE,
    ["trim", "M43 31q-4 8-2 17h18q2-9-2-17Z"],
    ["skin", "M46 47h8l2 4-6 8-6-8Z"],
    ...FACE,
    ["trim", "M42.5 32.5l-2-9 5 3.5 4.5-7 4.5 7 5-3.5-2 9q-7.5-3-15 0Z"],
    ["line", "M68 56V44"],
    ["robe", "M68 36q3 0 2.5 2.5 3 1.5 0 3.5-.5 3-2.5 2-2 1-2.5-2-3-2 0-3.5Q65 36 68 36Z"],
  ],
  J: [
    ...ROBE,
    ["trim", "M42 31q-4 9-3 15 3 2 5 0h12q2 2 5 0 1-6-3-15Z"],
    ["paper", "M41 50l5-3h8l5 3-4 5-5-3-5 3Z"],
    ...FACE,
    ["paper", "M53 27q3-10 13-9-2 8-10 11Z"],
    ["robe", "M39 30q2-8 12-7 9 0 10 7l-3 3H42Z"],
    ["line", "M42 30.5h16M69 57V36"],
    ["trim", "M69 26l2.5 7-2.5 4-2.5-4Z"],
  ],
};
const JESTER = [
  ["robe", "M40 62Q36 42 22 52q2-20 24-6Q44 32 54 26q-1 10 2 20 20-14 23 6-14-10-19 10Z"],
  ["trim", "M46 46q-2-14 8-20-1 10 2 20l-2 16h-8Z"],
  ["robe", "M40 84L24 98l14-1-2 15 14-10 14 10-2-15 14 1-16-14Z"],
  ["trim", "M44 86l6 26 6-26Z"],
  ["skin", "M39 62h22v12q0 13-11 15-11-2-11-15Z"],
  ["trim", "M38 59h24v5H38ZM22 52a3 3 0 1 0 .1 0M79 52a3 3 0 1 0 .1 0M55 21a3 3 0 1 0 .1 0"],
  ["line", "M42.5 71q2-2.5 4.5 0M53 71q2.5-2.5 4.5 0M50 72v5M43.5 79q6.5 7 13 0"],
];

const drawn = new Map();

// The preference is a class on the whole page, so it reaches every card at once, in other tabs too.
const FOUR_COLOUR = "four-colour";
const page = document.documentElement.classList;
const readPack = () => page.toggle(FOUR_COLOUR, prefers(FOUR_COLOUR, false));
readPack();
addEventListener("storage", readPack);

/** A checkbox for green clubs and blue diamonds. */
export function fourColourChoice() {
  const onchange = ({ target }) => prefer(FOUR_COLOUR, page.toggle(FOUR_COLOUR, target.checked));
  const box = h("input", { type: "checkbox", checked: page.contains(FOUR_COLOUR), onchange });
  return h("label", box, "Four-colour pack");
}

/** A card such as "As", "Xx" or "??". It shows a plainer face where its style makes it small. */
export function card(code) {
  if (!drawn.has(code)) drawn.set(code, code === UNSEEN ? back() : face(code));
  return drawn.get(code);
}

export function cardName(code) {
  if (code === JOKER) return "the joker";
  const [rank, suit] = code;
  return `${RANK_NAMES[rank] ?? INDEX[rank] ?? rank} of ${SUIT_NAMES[suit]}`;
}

/** For running text. The variation selector keeps a phone from drawing an emoji. */
export function cardsInBrief(codes) {
  const brief = ([rank, suit]) => `${INDEX[rank] ?? rank}${SUIT_SIGNS[suit]}\ufe0e`;
  return codes.map((code) => (code === JOKER ? "joker" : brief(code))).join("\u00a0");
}

/** As a player would arrange them: sets first, then from the top. */
export function arranged(codes) {
  const alike = (code) => (code === JOKER ? 5 : codes.filter((other) => other[0] === code[0]).length);
  const height = (code) => RANKS.indexOf(code[0]);
  return [...codes].sort((a, b) => alike(b) - alike(a) || height(b) - height(a) || a.localeCompare(b));
}

function back() {
  return h("span.card.back", { key: UNSEEN, "aria-hidden": true });
}

function face(code) {
  const attributes = { key: code, role: "img", "aria-label": cardName(code), "data-card": code };
  const drawing = code === JOKER ? joker() : suited(...code);
  return h(
    "span.card",
    { ...attributes, class: `suit-${code[1]}` },
    h("svg", { viewBox: "0 0 100 140" }, drawing),
  );
}

function suited(rank, suit) {
  const index = INDEX[rank] ?? rank;
  const lettering = (x, y, width) => h("text", { x, y, ...(index[1] && squeezed(width)) }, index);
  const corner = [lettering(13.5, 24, 20), pip(suit, 13.5, 37, 0.72)];
  return [
    h("g.full", corner, turned(corner), middle(rank, suit)),
    h("g.brief", lettering(33, 54, 54), pip(suit, 33, 95, 2.5)),
  ];
}

function middle(rank, suit) {
  if (rank === "A") return [suit === "s" && h("path.line", { d: ovals() }), pip(suit, 50, 70, 2.1)];
  if (rank in COURTS) {
    const half = [painted(COURTS[rank]), pip(suit, 33, 24, 0.42)];
    return [h("rect.panel", { x: 27, y: 15, width: 46, height: 110 }), half, turned(half)];
  }
  const [sides, centre] = PIPS[rank];
  const size = sides.length > 3 ? 0.82 : 0.98;
  const column = (x, heights) => heights.map((y) => pip(suit, x, y, y > 70 ? -size : size));
  return [column(34.5, sides), column(50, centre), column(65.5, sides)];
}

function joker() {
  const letters = [..."JOKER"].map((letter, place) => h("text.small", { x: 11, y: 17 + 13 * place }, letter));
  const star = h("path", { d: "M33 68l7 19h20L44 99l6 20-17-12-17 12 6-20L6 87h20Z" });
  return [
    h("g.full", letters, turned(letters), painted(JESTER)),
    h("g.brief", h("text", { x: 33, y: 54, ...squeezed(54) }, "Jo"), star),
  ];
}

const squeezed = (width) => ({ textLength: width, lengthAdjust: "spacingAndGlyphs" });
const ovals = () => "M50 34a27 36 0 1 0 .1 0M50 30.5a30 39.5 0 1 0 .1 0";
const turned = (drawing) => h("g", { transform: "rotate(180 50 70)" }, drawing);
const painted = (strokes) => strokes.map(([paint, d]) => h(`path.${paint}`, { d }));
const pip = (suit, x, y, scale) =>
  h("path", { d: SUIT_SHAPES[suit], transform: `translate(${x} ${y}) scale(${scale})` });
