// Every account, and finding some among them.

import { h } from "../../lib/dom.js";
import { everything } from "../../lib/lists.js";
import { figure } from "../../lib/words.js";

/** By name, the retired and the erased too. */
export const everyAccount = () =>
  everything("AccountService/ListAccounts", "accounts", { showRetired: true });

const NAMES_SHOWN = 10;

export function someNames(people) {
  const names = people.slice(0, NAMES_SHOWN).map(({ name }, index) => [index > 0 && ", ", h("bdi", name)]);
  return [names, people.length > NAMES_SHOWN && ` and ${figure(people.length - NAMES_SHOWN)} more`];
}

export const titleOf = ({ name, tag }) => (tag ? `${name} (${tag})` : name);

/** A name, and under it the tag that tells namesakes apart. */
export function nameAndTag({ name, tag, bot }) {
  return h(
    "span.member",
    h("span", h("bdi", name), bot && [" ", h("small.bot", "bot")]),
    tag && [" ", h("small.quiet", h("bdi", tag))],
  );
}
