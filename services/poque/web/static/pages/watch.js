// One table, as a spectator sees it.

import { follow } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { every } from "../lib/time.js";
import { isIn, isLive, isOver, stateWords } from "../lib/words.js";
import { listenForKeys, Room } from "../table/room.js";
import { Pacer } from "../table/run-out.js";

const TICK_MS = 250;

export async function watchPage({ show, signal }, tournamentId, table) {
  const room = await Room.enter(tournamentId);
  const paint = () => {
    const { tournament, entry, view } = room;
    const link = (href, text) => h("a.button", { href }, text);
    const watching = view.closed
      ? "This table has been broken."
      : "You are watching. Hidden cards stay hidden.";
    const below = h(
      "div.controls",
      h("div.hint", isOver(tournament) ? [stateWords(tournament), room.podium()] : watching),
      h(
        "div.deeds",
        link(to.tournament(tournamentId), "Standings"),
        isLive(tournament) && link(to.tournament(tournamentId, "tables"), "Other tables"),
        isLive(tournament) && isIn(entry) && link(to.seat(tournamentId), "To your seat"),
      ),
    );
    show(tournament.settings.name, room.draw({ below }));
  };
  paint();
  if (isOver(room.tournament)) return;
  every(TICK_MS, signal, paint);
  listenForKeys(signal);
  const pacer = new Pacer((events) => {
    for (const event of events) room.hear(event);
    paint();
  }, signal);
  await follow("PlayService/Watch", (cursor) => ({ tournamentId, tables: [Number(table)], cursor }), {
    signal,
    onEvents: (events) => pacer.push(events),
    onConnection: (isConnected) => (room.isConnected = isConnected),
  });
}
