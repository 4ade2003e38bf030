// One pack's proof, worked out as docs/fair-dealing.md gives it under "The scheme".

import { sha256 } from "./vendor/noble-hashes/sha2.js";
import { shake256 } from "./vendor/noble-hashes/sha3.js";
import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from "./vendor/noble-hashes/utils.js";

export const JOKER = "Xx";
export const CARDS = [
  ...[..."23456789TEWJQKA"].flatMap((rank) => [..."cdhs"].map((suit) => rank + suit)),
  JOKER,
];
const LEAVES = 64;
const LUCK_PLACE = 61;
const SALT_BYTES = 16;
const HASH_BYTES = 32;
const CUT_TEXT = /^[A-Za-z0-9]{1,64}$/;

/** A hand fails a check. The message says which, in a sentence. */
export class Unproved extends Error {}

export function demand(isSo, problem) {
  if (!isSo) throw new Unproved(problem);
}

/** Takes one of a history's `_packs`. `cards` has the cut pack from the top, undefined where it is not opened. */
export function openPack({ commitment, cuts = [], seed, opened = [], luck, covers }, name) {
  demand(seed || covers, `The dealer gave no proof of ${name}.`);
  const leaves = seed ? leavesOfSeed(bytesOf(seed, HASH_BYTES)) : leavesOpened(opened, luck);
  demand(
    rootOf(leaves, seed ? [] : covers) === commitment,
    `What is opened of ${name} does not give the dealer's commitment.`,
  );
  const cards = placesAfter(commitment, cuts).map((place) => leaves.get(place)?.card);
  const named = cards.filter(Boolean);
  demand(new Set(named).size === named.length, `A card is twice in ${name}.`);
  return { name, commitment, cuts, cards, hasSeed: Boolean(seed) };
}

function leavesOfSeed(seed) {
  const order = shuffled(keyed("order", seed));
  const salts = keyed("salts", seed);
  const leafAt = (_, place) => [place, leaf(order[place] ?? place, salts.xof(SALT_BYTES))];
  return new Map(Array.from({ length: LEAVES }, leafAt));
}

function leavesOpened(opened, luck) {
  const leaves = new Map();
  for (const line of opened) {
    const [, digits, card, salt] = /^(\d\d?) (\S\S) (\S+)$/.exec(line) ?? [];
    const place = Number(digits);
    demand(place < CARDS.length && CARDS.includes(card), "The proof opens something that is not a card.");
    demand(!leaves.has(place), "The proof opens one place twice.");
    leaves.set(place, leaf(CARDS.indexOf(card), bytesOf(salt, SALT_BYTES)));
  }
  if (luck) leaves.set(LUCK_PLACE, leaf(LUCK_PLACE, bytesOf(luck, SALT_BYTES)));
  return leaves;
}

const leaf = (value, salt) => ({
  card: CARDS[value],
  hash: sha256(concatBytes(Uint8Array.of(0, value), salt)),
});

/** Node 1 is the root, and n has the children 2n and 2n + 1. Null if there are too many covers or too few. */
function rootOf(leaves, covers) {
  const onPaths = new Set();
  for (const place of leaves.keys()) for (let node = LEAVES + place; node; node >>= 1) onPaths.add(node);
  const covered = Array.from({ length: 2 * LEAVES }, (_, node) => node).filter(
    (node) => !onPaths.has(node) && (node === 1 || onPaths.has(node >> 1)),
  );
  if (covered.length !== covers.length) return null;
  const hashOf = (node) => {
    if (covered.includes(node)) return bytesOf(covers[covered.indexOf(node)], HASH_BYTES);
    if (node >= LEAVES) return leaves.get(node - LEAVES).hash;
    return sha256(concatBytes(Uint8Array.of(1), hashOf(2 * node), hashOf(2 * node + 1)));
  };
  return bytesToHex(hashOf(1));
}

/** For each position, the place that its card comes from. */
function placesAfter(commitment, cuts) {
  if (cuts.length === 0) return [...CARDS.keys()];
  const isCut = ({ entry, text }) => Number.isInteger(entry) && entry > 0 && CUT_TEXT.test(text);
  demand(cuts.every(isCut), "The proof has a cut that no player could have made.");
  demand(
    new Set(cuts.map((cut) => cut.entry)).size === cuts.length,
    "The proof has a player cut one pack twice.",
  );
  const lines = [...cuts].sort((a, b) => a.entry - b.entry).map(({ entry, text }) => `${entry}:${text}\n`);
  return shuffled(keyed("cut", concatBytes(hexToBytes(commitment), utf8ToBytes(lines.join("")))));
}

/** An endless stream of bytes, which `xof(count)` reads. */
const keyed = (purpose, key) =>
  shake256
    .create()
    .update(utf8ToBytes(`poque/1 ${purpose}\n`))
    .update(key);

function shuffled(stream) {
  const order = [...CARDS.keys()];
  for (let left = order.length; left > 1;) {
    const [byte] = stream.xof(1);
    if (byte >= 256 - (256 % left)) continue;
    const chosen = byte % left--;
    [order[left], order[chosen]] = [order[chosen], order[left]];
  }
  return order;
}

function bytesOf(hex, count) {
  demand(
    /^[0-9a-f]*$/.test(hex) && hex.length === 2 * count,
    "The proof has a salt or a hash of the wrong form.",
  );
  return hexToBytes(hex);
}
