// A draft is a tournament file as it was typed (see check.proto). A key is its steps, or those with dots between.
import { read, write } from "../../lib/storage.js";

export const stepsOf = (key) => (Array.isArray(key) ? key : key.split("."));

export function valueAt(draft, key) {
  return stepsOf(key).reduce(
    (part, step) => (part && Object.hasOwn(part, step) ? part[step] : undefined),
    draft,
  );
}

/** A blank leaves the setting to its default. */
export function putAt(draft, key, value) {
  const steps = stepsOf(key);
  const holder = steps.slice(0, -1).reduce((part, step) => (part[step] ??= {}), draft);
  if (value === "" || value === undefined) delete holder[steps.at(-1)];
  else holder[steps.at(-1)] = value;
}

export const isWithin = (key, outer) => key === outer || key.startsWith(`${outer}.`);

/** Equal for equal drafts, whatever the order of their keys. */
export function fingerprint(draft) {
  const inOrder = (_, part) =>
    part?.constructor === Object
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part;
  return JSON.stringify(draft, inOrder);
}

/** Unsaved work on this page, for as long as the tab is open. A browser may forbid that, or have no room. */
export function shelfOf(account) {
  const key = `poque.draft ${account.id} ${location.hash}`;

  return {
    take: () => JSON.parse(read("sessionStorage", key)),
    keep: (work) => write("sessionStorage", key, JSON.stringify(work)),
    clear: () => write("sessionStorage", key, ""),
  };
}
