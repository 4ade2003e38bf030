// Notes the dealer's commitments and the cuts as they happen, so that a proof can be held to them afterwards.

import { notePack } from "./seen.js";

// By table, as far as one unbroken stream has told: the hand in play, and the packs promised and not yet opened.
const tables = new Map();

/** Takes every event that a page hears live, and none of a replay. */
export function witness(tournamentId, event) {
  const { table, tableState, handBegan, packCommitted, cutMade, packOpened } = event;
  const key = `${tournamentId}/${table}`;
  if (tableState || event.seatingChanged?.closed)
    tables.set(key, { hand: tableState?.hand?.number, promised: [] });
  const at = tables.get(key);
  if (!at) return;
  const note = (commitment, change) => notePack(tournamentId, table, commitment, change);

  if (handBegan) at.hand = handBegan.number;
  if (cutMade) note(cutMade.commitment, (pack) => addCuts(pack, [cutMade.cut]));
  const { commitment, cuts = [] } = tableState ?? packCommitted ?? {};
  if (commitment && !at.promised.includes(commitment)) {
    at.promised.push(commitment);
    note(commitment, (pack) => {
      pack.isPromised ||= pack.hands.length === 0;
      addCuts(pack, cuts);
    });
  }
  if (packOpened) {
    const { hand } = at;
    const place = at.promised.indexOf(packOpened.commitment);
    at.promised.splice(0, place + 1);
    note(packOpened.commitment, (pack) => {
      pack.isPromised ||= place >= 0;
      pack.followsDropped ||= place > 0;
      if (hand && !pack.hands.includes(hand)) pack.hands.push(hand);
      addCuts(pack, packOpened.cuts);
    });
  }
}

/** The viewer's own cut, `{entry, text}`, once the table has acknowledged it. */
export function witnessCut(tournamentId, table, commitment, cut) {
  notePack(tournamentId, table, commitment, (pack) => {
    addCuts(pack, [cut]);
    pack.cuts.find((each) => isSameCut(each, cut)).isOwn = true;
  });
}

export const isSameCut = (one, other) => one.entry === other.entry && one.text === other.text;

function addCuts(pack, cuts) {
  for (const { entry, text } of cuts) {
    if (!pack.cuts.some((each) => isSameCut(each, { entry, text }))) pack.cuts.push({ entry, text });
  }
}
