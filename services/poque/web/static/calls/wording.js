// What an agenda calls for, and what has changed in it, in words.

import { counted, isComing, isIn, isolated, isOver, ordinal } from "../lib/words.js";
import { isPast } from "./agenda.js";

const COUNTDOWN_MS = 30 * 60_000;
const SOON_MS = 60_000;
const MOST_PRESSING_FIRST = ["turn", "rebuy", "play", "soon", "countdown", "rest"];

/**
 * Each is `{kind, tournamentId, name, text, leftMs, key}`, the most pressing first. One with a `key` is worth
 * an alert, once for each key.
 */
export function callsIn({ engagements, turns, skewMs, isConnected }) {
  const msUntil = (time) => Date.parse(time) - Date.now() - skewMs;
  const calls = engagements
    .filter((each) => !isPast(each) && isIn(each.entry))
    .flatMap((engagement) => {
      const { tournamentId, name } = engagement;
      const turn = turns.find((each) => each.tournamentId === tournamentId);
      const call = callOf(engagement, turn, msUntil);
      if (!call) return [];
      const lost = !isConnected && { kind: "rest", text: "No connection. Trying again…", leftMs: undefined };
      return { ...call, ...lost, tournamentId, name, key: call.key && `${tournamentId} ${call.key}` };
    });
  const urgency = (call) => MOST_PRESSING_FIRST.indexOf(call.kind);
  return calls.sort(
    (a, b) => urgency(a) - urgency(b) || (a.leftMs ?? 0) - (b.leftMs ?? 0) || a.name.localeCompare(b.name),
  );
}

function callOf(engagement, turn, msUntil) {
  const { entry, state, dueTime } = engagement;
  if (isComing(engagement)) {
    const leftMs = dueTime ? msUntil(dueTime) : Infinity;
    if (leftMs > COUNTDOWN_MS) return null;
    if (leftMs > SOON_MS) return { kind: "countdown", text: "Starts in", leftMs };
    const key = `due ${dueTime}`;
    return leftMs > 0
      ? { kind: "soon", text: "Starts in", leftMs, key }
      : { kind: "soon", text: "Starting…", key };
  }
  const isPaused = state === "TOURNAMENT_STATE_PAUSED";
  if (turn) return { kind: "turn", text: "Your turn", leftMs: msUntil(turn.deadline), key: turn.turnId };
  if (entry.state === "ENTRY_STATE_REBUY_OFFERED") {
    const leftMs = isPaused ? undefined : msUntil(entry.rebuyDeadline);
    return { kind: "rebuy", text: "You may rebuy", leftMs, key: `rebuy ${entry.rebuys} ${entry.reEntries}` };
  }
  if (isPaused) return { kind: "rest", text: "Paused" };
  if (state === "TOURNAMENT_STATE_ON_BREAK") return { kind: "rest", text: "On a break" };
  if (entry.sittingOut) return { kind: "rest", text: "You are sitting out" };
  if (entry.absent) return { kind: "play", text: "Your hands are folded", key: "absent" };
  return { kind: "play", text: `Table ${entry.table}, seat ${entry.seat}` };
}

/** What is worth a passing notice, if anything. `before` is undefined for a new engagement. */
export function newsOf(before, engagement) {
  const { entry, state, stateReason } = engagement;
  const name = isolated(engagement.name);
  if (before && isPast(before) && isPast(engagement)) return null;
  if (state === "TOURNAMENT_STATE_CANCELLED") return `${name} is cancelled. ${stateReason}`;
  if (entry.state !== before?.entry.state) {
    if (entry.noShow) return `You did not take your seat in ${name}, and your entry is refunded.`;
    if (/WITHDRAWN|DISQUALIFIED/.test(entry.state)) return `You are no longer in ${name}.`;
    if (isComing(engagement)) return `You are entered in ${name}, and will be called to your seat.`;
    if (!isIn(entry) && entry.provisional && !isOver(engagement)) {
      return `You are out of ${name}${entry.mayBuy?.reEntry ? ", and may re-enter" : ""}.`;
    }
    const prize = entry.prize ? `, and win ${counted(entry.prize, "point")}` : "";
    if (!isIn(entry)) return `You finish ${ordinal(entry.place)} in ${name}${prize}.`;
  }
  if (entry.mayBuy?.addOn && !before?.entry.mayBuy?.addOn) return `You may take the add-on in ${name} now.`;
  return null;
}
