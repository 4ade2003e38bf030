// Chat's channels. Offering only some is a courtesy: it is the platform that says who may speak where.

import { isDirector } from "../lib/accounts.js";
import { isIn, isLive } from "../lib/words.js";

const TOURNAMENT = { channel: "CHAT_CHANNEL_TOURNAMENT", table: 0, hearers: "Everyone reads this." };
const RAIL = { channel: "CHAT_CHANNEL_RAIL", table: 0, hearers: "No one in play reads this." };

/** Nearest first. A table's is offered only at that table, where its answers are heard. */
export function channelsOpen(account, { tournament, entry, view }) {
  const isPlaying = isIn(entry) && isLive(tournament);
  const isAtTable = view?.number > 0 && !view.closed && isLive(tournament);
  const hearers = "The table and its spectators read this.";
  return [
    isAtTable &&
      (isDirector(account) || (isPlaying && entry.table === view.number)) && {
        channel: "CHAT_CHANNEL_TABLE",
        table: view.number,
        hearers,
      },
    (isIn(entry) || isDirector(account)) && TOURNAMENT,
    !isPlaying && (isLive(tournament) ? RAIL : { ...RAIL, hearers: "Until the start, everyone reads this." }),
  ].filter(Boolean);
}

export function channelWords({ channel, table }) {
  if (channel === RAIL.channel) return "Rail";
  return table ? `Table ${table}` : "All";
}
