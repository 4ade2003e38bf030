// New tokens that the director has yet to hand out. The platform tells each only once, so this tab keeps them
// through a reload or a visit to another page, until the director is done or signs out.
import { read, write } from "../../lib/storage.js";

const KEY = "poque.invitations";
// For a browser that forbids storage, or has no room in it.
let unstored = null;

const held = () => unstored ?? JSON.parse(read("sessionStorage", KEY));

function hold(director, tokens) {
  const kept = tokens.length ? { directorId: director.id, tokens } : null;
  unstored = write("sessionStorage", KEY, kept && JSON.stringify(kept)) ? null : kept;
}

/** Each is `{id, token, isNew}`, where `isNew` says that the account was made with it. */
export function unsent(director) {
  const kept = held();
  return kept?.directorId === director.id ? kept.tokens : [];
}

export const outlastsReload = () => !unstored;

/** Takes what CreateAccounts or ReissueToken gave. */
export function keepUnsent(director, issued, { isNew = false } = {}) {
  const byId = new Map(unsent(director).map((each) => [each.id, each]));
  for (const { account, token } of issued) {
    const { id } = account;
    if (token) byId.set(id, { id, token, isNew: isNew || Boolean(byId.get(id)?.isNew) });
  }
  hold(director, [...byId.values()]);
}

export function dropUnsent(director, isDropped = () => true) {
  hold(
    director,
    unsent(director).filter((each) => !isDropped(each)),
  );
}

let issuing = 0;

/** Awaits work that issues tokens, which would be lost if the tab were left meanwhile. */
export async function whileIssuing(work) {
  issuing++;
  try {
    return await work();
  } finally {
    issuing--;
  }
}

addEventListener("beforeunload", (event) => {
  if (issuing || held()) event.preventDefault();
});
