// Timeouts and refused actions, which are public in every format.

import { counted, figure } from "../lib/words.js";

/** Of an entry, a standing or a player in a hand. Empty if they have none. */
export function faultWords({ timeouts, refused }) {
  const parts = [timeouts > 0 && counted(timeouts, "timeout"), refused > 0 && `${figure(refused)} refused`];
  return parts.filter(Boolean).join(", ");
}
