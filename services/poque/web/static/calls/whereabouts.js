// What this tab is showing, and whether the viewer can be taken from it.

import { isDirector } from "../lib/accounts.js";
import { to } from "../lib/links.js";
import { recall, remember } from "../lib/session.js";

const TYPED = "textarea, input:not([type=search], [type=range], [type=checkbox], [type=radio])";
const SEATS_REMEMBERED = 10;
const SLACK_MS = 5000;
// A seat that was opened longer ago than this was probably only looked at.
const STILL_OPEN_MS = 3_600_000;

let isShown = false;
let typedIn = new Set();
let touchedMs = Date.now();

addEventListener("input", ({ target }) => target.matches(TYPED) && typedIn.add(target), true);
for (const name of ["pointerdown", "keydown", "focus"])
  addEventListener(name, () => (touchedMs = Date.now()));

/** The page that the address names is shown until `signal` aborts. */
export function noteVisit(signal) {
  const seat = /^#\/tournament\/([\w-]+)\/seat$/.exec(location.hash)?.[1];
  [isShown, typedIn] = [true, new Set()];
  dispatchEvent(new Event("poque:visit"));
  const leave = () => {
    if (!seat) return;
    const others = recall("seats", []).filter(([id]) => id !== seat);
    remember("seats", [[seat, Date.now()], ...others].slice(0, SEATS_REMEMBERED));
  };
  addEventListener("pagehide", leave, { signal });
  signal.addEventListener("abort", () => {
    isShown = false;
    leave();
  });
}

export const isAtSeat = (tournamentId) => isShown && location.hash === to.seat(tournamentId);
export const isOnPageOf = (tournamentId) => `${location.hash}/`.startsWith(to.tournament(tournamentId, ""));

/** A merit among tabs: by the first of `virtues` in which they differ, and then by which was used last. */
export function merit(...virtues) {
  return virtues.reduce((sum, has) => 2 * sum + (has ? 1 : 0), 0) * 1e13 + touchedMs;
}

/** Whether leaving this page would lose something, or leave a table or a room without its clock. */
export function isBusy(account, { engagements }) {
  const directs = /^#\/(club\/|tournament\/[\w-]+(\/(?!seat$)[\w-]+)?$)/;
  return (
    engagements.some(({ tournamentId, entry }) => entry.table && isAtSeat(tournamentId)) ||
    location.hash.endsWith("/clock") ||
    (isDirector(account) && directs.test(location.hash)) ||
    Boolean(document.querySelector("dialog[open]")) ||
    [...typedIn].some((field) => field.isConnected && field.value)
  );
}

/** Whether another device or program seems to hold the seat, which opening it here would take away. */
export function isHeldElsewhere({ tournamentId, joinTime }, { skewMs }) {
  const joinedMs = Date.parse(joinTime) - skewMs;
  const leftMs = recall("seats", []).find(([id]) => id === tournamentId)?.[1] ?? 0;
  return joinedMs > Math.max(leftMs + SLACK_MS, Date.now() - STILL_OPEN_MS);
}
