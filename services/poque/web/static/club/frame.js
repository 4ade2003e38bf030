// The sheet on which each of the organiser's pages is set out.

import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";

const PARTS = {
  events: "Events",
  members: "Members",
  seasons: "Seasons",
  ledger: "Ledger",
  fairPlay: "Fair play",
  exports: "Exports",
  platform: "Platform",
};

/** `part` is the key in `to.club` of the tab that the page belongs under. */
export function showInClub(show, part, title, ...content) {
  const tab = ([each, words]) =>
    h("a", { href: to.club[each], "aria-current": each === part && "page" }, words);
  const tabs = h("nav.tabs", { "aria-label": "Club" }, Object.entries(PARTS).map(tab));
  show(title, h("div.sheet.wide.club", tabs, h("h1", title), ...content));
}
