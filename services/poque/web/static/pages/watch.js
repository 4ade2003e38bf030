// One table, as a spectator sees it.

import { stayAwake } from "../calls/awake.js";
import { follow } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { keepFresh } from "../lib/lists.js";
import { every } from "../lib/time.js";
import { counted, isComing, isIn, isLeague, isLive, isOver, stateWords } from "../lib/words.js";
import { listenForKeys } from "../table/keys.js";
import { Room } from "../table/room.js";
import { Pacer } from "../table/run-out.js";

const TICK_MS = 250;

export async function watchPage({ show, signal, account }, tournamentId, table) {
  const room = await roomOnceOpened(
    { show, signal, account, paint: () => paint() },
    tournamentId,
    Number(table),
  );
  if (signal.aborted) return;
  const paint = () => {
    const { tournament, entry, view } = room;
    const link = (href, text) => h("a.button", { href }, text);
    const isEmpty = view.closed || (view.number > 0 && view.sitters.length === 0);
    const isMatch = isLeague(tournament);
    const ended = isMatch ? "This match is over." : "This table has been broken.";
    const watching = isEmpty ? ended : "You are watching. Hidden cards stay hidden.";
    const below = h(
      "div.controls",
      h("div.hint", isOver(tournament) ? [stateWords(tournament), room.podium()] : watching),
      h(
        "div.deeds",
        link(to.tournament(tournamentId), "Standings"),
        isLive(tournament) && link(to.tournament(tournamentId, "tables"), "Other tables"),
        isMatch && link(to.match(tournamentId, table), "The score"),
        isLive(tournament) && !isMatch && isIn(entry) && link(to.seat(tournamentId), "To your seat"),
      ),
    );
    show(tournament.settings.name, room.draw({ below }));
  };
  paint();
  if (isOver(room.tournament)) return;
  stayAwake(signal);
  every(TICK_MS, signal, paint);
  listenForKeys(signal);
  const pacer = new Pacer((events) => {
    for (const event of events) room.hear(event);
    paint();
  }, signal);
  const request = (cursor) => ({ tournamentId, tables: [Number(table)], cursor, chat: room.chat.wanted });
  await follow("PlayService/Watch", request, {
    signal,
    onEvents: (events) => pacer.push(events),
    onConnection: (isConnected) => (room.isConnected = isConnected),
  });
}

/** Says that there is no such table, for as long as that is so. The start or a late entry may open it. */
async function roomOnceOpened({ show, signal, ...viewer }, tournamentId, table) {
  const opened = new AbortController();
  signal.addEventListener("abort", () => opened.abort());
  return new Promise((resolve, reject) => {
    keepFresh(opened.signal, async () => {
      const room = await Room.enter(tournamentId, viewer);
      const { tournament } = room;
      const { tablesOpened } = tournament.counts;
      if (table < 1 || table > tablesOpened) {
        const why = isComing(tournament)
          ? "Tables are drawn at the start."
          : `This tournament has had ${counted(tablesOpened, "table")}.`;
        const back = h("a.button", { href: to.tournament(tournamentId, "tables") }, "To the tournament");
        const words = h("p", { role: "alert" }, `There is no table ${table}. ${why}`);
        return show(tournament.settings.name, h("section.sheet.narrow", words, h("div.row", back)));
      }
      opened.abort();
      resolve(room);
    }).then(resolve, reject);
  });
}
