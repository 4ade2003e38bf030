// The series that list their players, and putting newcomers on those lists.

import { command, insist } from "../../lib/api.js";
import { notice, workIn } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { tick } from "../../lib/forms.js";
import { to } from "../../lib/links.js";
import { everything } from "../../lib/lists.js";
import { counted, priceOf } from "../../lib/words.js";
import { Pager } from "../../pieces/pager.js";
import { nameAndTag, someNames } from "./directory.js";

const whole = async (seriesId) => (await insist("LobbyService/GetSeries", { seriesId })).series;

/** Those that go on, and have a roster or invitations. Only GetSeries gives the lists. */
export async function listingSeries() {
  const found = [];
  for (const { id, endTime } of await everything("LobbyService/ListSeries", "series")) {
    if (endTime) continue;
    const series = await whole(id);
    const { roster, invited, invitationOnly } = series.settings.entries;
    if (roster.length || invited.length || invitationOnly) found.push(series);
  }
  return found;
}

function notIn({ settings }, accounts) {
  const listed = new Set(
    [...settings.entries.roster, ...settings.entries.invited].map((each) => each.accountId),
  );
  return accounts.filter(({ id }) => !listed.has(id));
}

export function seriesToJoin(allSeries, newcomers, changed) {
  const row = (series) => {
    const left = notIn(series, newcomers);
    if (!left.length) return null;
    const { name, entries } = series.settings;
    const button = (list, words) => {
      const onclick = async () => (await add(series, list, left)) && changed();
      return h("button.small", { "aria-label": `${words}: ${name}`, onclick }, words);
    };
    return h(
      "li",
      { key: series.id },
      h(
        "p.typed",
        "Not yet in ",
        h("a", { href: to.club.series(series.id) }, name),
        ": ",
        someNames(left),
        ".",
      ),
      h(
        "div.row",
        entries.roster.length > 0 && button("roster", "Add to its roster"),
        (entries.invitationOnly || entries.invited.length > 0) && button("invited", "Invite"),
      ),
    );
  };
  const rows = allSeries.map(row).filter(Boolean);
  return rows.length > 0 && h("ul.roll", { "aria-label": "Series" }, rows);
}

function add(series, list, accounts) {
  const { name } = series.settings;
  const price = counted(priceOf(series.settings), "point");
  const [ticked, pager] = [new Set(accounts), new Pager("members", 50)];
  const box = (account, paint) => {
    const onchange = ({ target }) => {
      ticked[target.checked ? "add" : "delete"](account);
      paint();
    };
    return tick(nameAndTag(account), { checked: ticked.has(account), onchange });
  };
  const terms =
    list === "roster"
      ? `They are entered in each night from the next on, and each entry costs them ${price}.`
      : "They may register for each night from the next on.";
  return workIn(name, {
    draw: (paint) => [
      h("p", terms),
      h(
        "fieldset.picker.short",
        { "aria-label": "Members" },
        pager.draw(accounts, (some) => some.map((each) => box(each, paint)), paint),
      ),
    ],
    verb: () => ticked.size && `${list === "roster" ? "Enter" : "Invite"} ${counted(ticked.size, "member")}`,
    async act() {
      // Read again, so that no edit made since this page opened is undone.
      const now = await whole(series.id);
      const added = notIn(now, [...ticked]).map(({ id }) => ({ accountId: id }));
      now.settings.entries[list].push(...added);
      const request = { seriesId: series.id, settings: now.settings, reason: "New members have joined." };
      const { warnings } = await command("DirectorService/UpdateSeries", request);
      [`${name} has ${counted(added.length, "more member")}.`, ...warnings].forEach((each) => notice(each));
      return true;
    },
  });
}
