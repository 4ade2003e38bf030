// The browser's own check of a finished hand: its proof against itself, the replay, and what was seen live.

import { checkCards } from "./cards.js";
import { demand, openPack, Unproved } from "./pack.js";
import { parse } from "./vendor/smol-toml/parse.js";
import { isSameCut } from "./witness.js";

const EXCUSE = "Only a restore from a backup excuses that.";

/**
 * `history` is GetHand's answer for that `table` and `hand`, and `seen` the tournament's packs as `seen.js` has
 * them. Returns `{problem}`, or else counts of what was checked. `me` is the viewer's entry.
 */
export function checkProof({ phhs, events }, { table, hand, me }, seen) {
  try {
    const { _packs: proofs = [], actions } = parse(phhs)[`${table}-${hand}`];
    const name = (index) => (proofs.length > 1 ? `pack ${index + 1}` : "the pack");
    const packs = proofs.map((proof, index) => openPack(proof, name(index)));
    const openings = events.flatMap((event) => event.packOpened ?? []);
    checkOpenings(packs, openings);
    const live = checkSeen(packs, seen, table, hand);
    return {
      packs: packs.length,
      hasSeeds: packs.every((pack) => pack.hasSeed),
      hasReshuffle: openings.some((opening) => opening.reshuffle),
      cards: checkCards(events, actions, packs),
      cuts: packs.flatMap((pack) => pack.cuts).length,
      promised: live.filter((pack) => pack.isPromised).length,
      cutByMe: live.filter((pack) => pack.cuts.some((cut) => cut.isOwn && cut.entry === me)).length,
    };
  } catch (error) {
    // Whatever else goes wrong with a proof, it must not pass.
    return { problem: error instanceof Unproved ? error.message : "The proof cannot be read." };
  }
}

const lacking = (cuts, among) => cuts.find((cut) => !among.some((each) => isSameCut(each, cut)));

function checkOpenings(packs, openings) {
  const isSame = ({ commitment, cuts }, index) =>
    commitment === packs[index].commitment &&
    !lacking(cuts, packs[index].cuts) &&
    !lacking(packs[index].cuts, cuts);
  demand(packs.length > 0, "The dealer gave no proof of this hand.");
  demand(
    new Set(packs.map((pack) => pack.commitment)).size === packs.length,
    "The hand uses one pack twice.",
  );
  demand(
    openings.length === packs.length && openings.every(isSame),
    "The replay and the proof do not have the same packs and cuts.",
  );
}

/** Returns what was seen of those packs that were. */
function checkSeen(packs, seen, table, hand) {
  const isOfHand = (pack) => pack.table === table && pack.hands.includes(hand);
  const opened = seen.filter(isOfHand).map((pack) => pack.commitment);
  const proved = packs.map((pack) => pack.commitment).filter((commitment) => opened.includes(commitment));
  demand(
    proved.join() === opened.join(),
    `This browser saw the hand dealt under another commitment than the proof has. ${EXCUSE}`,
  );
  return packs.flatMap(({ name, commitment, cuts }) => {
    const sightings = seen.filter((pack) => pack.commitment === commitment);
    for (const live of sightings) {
      const isOwnHand = live.table === table && live.hands.every((each) => each === hand);
      demand(isOwnHand, `This browser saw ${name} used for another hand.`);
      const dropped = lacking(live.cuts, cuts);
      demand(!dropped, `The proof of ${name} lacks a cut that entry ${dropped?.entry} made.`);
      if (live.hands.length === 0) continue;
      demand(live.isPromised, `The dealer opened ${name} without first committing to it.`);
      demand(!live.followsDropped, `The dealer put a promised pack aside for ${name}. ${EXCUSE}`);
      const added = lacking(cuts, live.cuts);
      demand(
        !added,
        `The proof of ${name} has a cut by entry ${added?.entry} that was not shown at the deal.`,
      );
    }
    return sightings;
  });
}
