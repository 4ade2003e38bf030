// Choosing members from the club's accounts.

import { attempt } from "../../lib/dialogs.js";
import { pickFrom } from "../../lib/picker.js";
import { everyAccount, nameAndTag } from "./directory.js";

const MOST_SHOWN = 100;

/**
 * Resolves to a list of accounts, of one unless `many`, or to null if the viewer goes back. `except` holds ids
 * to leave out, and `retired` offers those who have left too.
 */
export async function pickMembers(title, { many = false, except = [], retired = false } = {}) {
  const every = await attempt(everyAccount());
  if (!every) return null;
  const leftOut = new Set(except);
  const offered = every.filter((each) => !leftOut.has(each.id) && !each.erased && (retired || !each.retired));
  return pickFrom(title, offered, { noun: "member", many, label: nameAndTag, mostShown: MOST_SHOWN });
}
