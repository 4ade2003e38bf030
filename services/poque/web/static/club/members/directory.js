// Every account, and finding some among them.

import { insist } from "../../lib/api.js";
import { h } from "../../lib/dom.js";

const PAGE_SIZE = 1000;

/** By name, the retired and the erased too. */
export async function everyAccount() {
  const accounts = [];
  let pageToken = "";
  do {
    const request = { pageSize: PAGE_SIZE, pageToken, showRetired: true };
    const page = await insist("AccountService/ListAccounts", request);
    accounts.push(...page.accounts);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return accounts;
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Those whose name, tag or id has each word, whatever its case and accents. */
export function matching(accounts, typed) {
  const words = folded(typed).split(/\s+/).filter(Boolean);
  if (!words.length) return accounts;
  return accounts.filter(({ id = "", name, tag }) => {
    const text = folded(`${name} ${tag}`);
    return words.every(
      (word) => text.includes(word) || (word.length > 2 && `#${id}`.includes(idStart(word))),
    );
  });
}

const idStart = (word) => (word.startsWith("#") ? word : `#${word}`);

export const titleOf = ({ name, tag }) => (tag ? `${name} (${tag})` : name);

/** A name, and under it the tag that tells namesakes apart. */
export function nameAndTag({ name, tag, bot }) {
  return h(
    "span.member",
    h("span", h("bdi", name), bot && [" ", h("small.bot", "bot")]),
    tag && [" ", h("small.quiet", h("bdi", tag))],
  );
}
