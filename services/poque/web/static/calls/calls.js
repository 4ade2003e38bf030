// Calls the viewer to their seat and their turn, from whatever page they are on.

import { Refusal } from "../lib/api.js";
import { announce, notice } from "../lib/dialogs.js";
import { to } from "../lib/links.js";
import { token } from "../lib/session.js";
import { every } from "../lib/time.js";
import { followAgenda, isPast } from "./agenda.js";
import { callWords, showCall } from "./banner.js";
import { notify, wantsNotifications } from "./notifications.js";
import { chime, isSoundUnlocked, wantsSound } from "./sound.js";
import { Tabs } from "./tabs.js";
import { isAtSeat, isBusy, isHeldElsewhere, isOnPageOf, merit } from "./whereabouts.js";
import { callsIn, newsOf } from "./wording.js";

const TICK_MS = 250;
// For so long after the start, coming back to a hidden tab takes the viewer to their seat.
const SUMMONS_MS = 120_000;
let agenda = null;
let answeredAhead = "";

/** The viewer's part in a tournament, as the account's stream last told it. */
export function engagementIn(tournamentId) {
  return agenda?.engagements.find((each) => each.tournamentId === tournamentId);
}

/** A turn that a choice made ahead has answered needs no alert, though the answer may be slow to arrive. */
export function noteAnsweredAhead(tournamentId, turnId) {
  answeredAhead = `${tournamentId} ${turnId}`;
}

/** Until `signal` aborts. `onRefusal` hears that the token no longer works. */
export function listenForCalls(account, { signal, onRefusal }) {
  // The calls that have been alerted, by key, each with what ends its notification.
  const alerted = new Map();
  const work = (leading, share) =>
    followAgenda(leading, share).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      if (!signal.aborted) onRefusal(error);
    });
  // By token, so that a tab whose token is revoked never lives on another's stream.
  const tabs = new Tabs(`poque.calls.${token()}`, { signal, work, onState });

  function onState(next) {
    const before = agenda;
    agenda = next;
    for (const engagement of before ? agenda.engagements : []) {
      const known = before.engagements.find((each) => each.tournamentId === engagement.tournamentId);
      const news = newsOf(known, engagement);
      if (news && !document.hidden && !isOnPageOf(engagement.tournamentId)) notice(news);
      if (engagement.entry.table && !isPast(engagement) && !known?.entry.table) summon(engagement);
    }
    // What was there before this tab is no news.
    for (const { key } of before ? [] : callsIn(agenda)) if (key) alerted.set(key, new AbortController());
    paint();
  }

  function paint() {
    const calls = agenda ? callsIn(agenda) : [];
    // A seat's page shows its own turns and offers.
    showCall(calls.find((call) => !isAtSeat(call.tournamentId) || /soon|countdown/.test(call.kind)));
    for (const [key, over] of alerted) {
      if (calls.some((call) => call.key === key)) continue;
      over.abort();
      alerted.delete(key);
    }
    for (const call of calls.filter(({ key }) => key && !alerted.has(key))) {
      alerted.set(call.key, new AbortController());
      raiseAlert(call, alerted.get(call.key).signal);
    }
  }

  /** Choosing the tab takes a moment, in which a seat's page may answer the turn ahead of time. */
  function raiseAlert(call, over) {
    const { key, kind, name, tournamentId } = call;
    const ifChosen = (what, worth, task) =>
      tabs
        .wins(`${what} ${key}`, worth)
        .then((wins) => wins && !over.aborted && key !== answeredAhead && task());
    if (!isAtSeat(tournamentId)) announce(`${name}: ${callWords(call)}`);
    if (wantsSound()) ifChosen("sound", merit(isSoundUnlocked(), isAtSeat(tournamentId)), () => chime(kind));
    if (!wantsNotifications()) return;
    const title = kind === "soon" ? "About to start" : call.text;
    const onClick = () => (location.hash = to.seat(tournamentId));
    ifChosen("notify", merit(document.hasFocus(), isAtSeat(tournamentId)), () => {
      if (!document.hasFocus()) notify(title, { body: name, tag: tournamentId, signal: over, onClick });
    });
  }

  /** A hidden tab takes no seat, or one that was forgotten would count as the player's having come. */
  async function summon(engagement) {
    const { tournamentId, name, entry } = engagement;
    const key = `${tournamentId} seated ${entry.reEntries}`;
    const over = AbortSignal.timeout(SUMMONS_MS);
    raiseAlert({ kind: "play", tournamentId, name, text: "Take your seat", key }, over);
    if (!(await tabs.wins(key, merit(isAtSeat(tournamentId), !document.hidden)))) return;
    const go = () => {
      if (document.hidden) return;
      document.removeEventListener("visibilitychange", go);
      const now = engagementIn(tournamentId);
      if (signal.aborted || account.bot || !now?.entry.table || isPast(now)) return;
      if (!isBusy(account, agenda) && !isHeldElsewhere(now, agenda)) location.hash = to.seat(tournamentId);
    };
    document.addEventListener("visibilitychange", go, { signal: over });
    go();
  }

  every(TICK_MS, signal, paint);
  addEventListener("poque:visit", paint, { signal });
  signal.addEventListener("abort", () => {
    agenda = null;
    paint();
  });
}
