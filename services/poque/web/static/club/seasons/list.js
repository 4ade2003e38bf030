// The club's seasons, for a director.

import { h } from "../../lib/dom.js";
import { to } from "../../lib/links.js";
import { Pages } from "../../lib/lists.js";
import { seasonsTable } from "../../season/list.js";
import { showInClub } from "../frame.js";

export async function seasonsPage({ show }) {
  const seasons = new Pages("SeasonService/ListSeasons", "seasons", {});
  await seasons.load();
  const paint = () =>
    showInClub(
      show,
      "seasons",
      "Seasons",
      h("p.quiet", "A season adds up the results of any tournaments, and may end in a final."),
      h("div.row", h("a.button.brass", { href: to.club.season("new") }, "New season")),
      seasonsTable(seasons, to.club.season, paint),
    );
  paint();
}
