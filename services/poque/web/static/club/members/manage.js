// One member's card, with all that can be done to their account.

import { isDirector } from "../../lib/accounts.js";
import { call } from "../../lib/api.js";
import { attempt, tell } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { to } from "../../lib/links.js";
import { capital } from "../../lib/words.js";
import * as changes from "./changes.js";
import { reissue, reissueOwn, showOwn } from "./issuing.js";

export function standing(member, director) {
  if (member.erased) return "Erased";
  const words = [
    isDirector(member) && "director",
    member.id === director.id && "you",
    member.retired && "retired",
    member.revoked && "link revoked",
  ];
  return capital(words.filter(Boolean).join(", "));
}

function choicesFor(member, director) {
  const isOwn = member.id === director.id;
  const choices = [
    ["Change name or address", changes.edit],
    isOwn && ["Show my link", showOwn],
    ["New link", isOwn ? reissueOwn : reissue],
    !isOwn && !member.revoked && ["Revoke link", changes.revoke],
    !isOwn && [isDirector(member) ? "Make a player" : "Make a director", changes.changeRole],
    member.retired ? ["Bring back", changes.bringBack] : ["Retire", changes.retire],
    ["Merge with another account", changes.merge],
    !isOwn && ["Erase", changes.erase],
  ];
  return member.erased ? [] : choices.filter(Boolean);
}

async function erasureWords({ id }) {
  const erasure = await attempt(call("CorrectionService/GetErasure", { accountId: id }));
  if (!erasure) return null;
  return erasure.state === "ERASURE_STATE_DONE"
    ? "The name is gone from everything but earlier backups and exports."
    : "The name is still being taken out of what is stored.";
}

/** Resolves to a sentence that says what was done, or to null. */
export async function manage(member, director) {
  let chosen;
  const button = ([words, change]) => h("button", { guard: true, onclick: () => (chosen = change) }, words);
  const since = new Date(member.createTime).toLocaleDateString(undefined, { dateStyle: "medium" });
  const facts = [
    member.tag,
    standing(member, director),
    member.bot && "Bot",
    `Since ${since}`,
    `Id ${member.id}`,
  ];
  await tell(
    member.name,
    h(
      "p.facts.quiet.typed",
      facts.filter(Boolean).map((fact) => h("span", h("bdi", fact))),
    ),
    member.erased && h("p", await erasureWords(member)),
    h(
      "div.member-acts",
      h("a.button", { href: to.player(member.id) }, "Results"),
      choicesFor(member, director).map(button),
    ),
  );
  return chosen?.(member, director) ?? null;
}
