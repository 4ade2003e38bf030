// The club's members, and the invitations that are waiting for them.

import { isDirector } from "../../lib/accounts.js";
import { attempt, notice } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { choice } from "../../lib/forms.js";
import { to } from "../../lib/links.js";
import { matching, searchField } from "../../lib/search.js";
import { counted } from "../../lib/words.js";
import { Pager } from "../../pieces/pager.js";
import { showInClub } from "../frame.js";
import { SignUpCodes } from "./codes.js";
import { everyAccount, nameAndTag, titleOf } from "./directory.js";
import { Invitations } from "./invitations.js";
import { addMember, reissueMany } from "./issuing.js";
import { manage, standing } from "./manage.js";
import { listingSeries, seriesToJoin } from "./series.js";
import { dropUnsent, unsent } from "./unsent.js";

const KINDS = {
  Members: (each) => !each.retired,
  Directors: isDirector,
  Bots: (each) => each.bot && !each.retired,
  "Link revoked": (each) => each.revoked && !each.erased,
  "Retired or erased": (each) => each.retired,
  Everyone: () => true,
};

export async function membersPage({ show, signal, account: director }) {
  const invitations = new Invitations({ director, signal, paint });
  const codes = new SignUpCodes(paint);
  const pager = new Pager("members", 50);
  const filter = { search: "", kind: "Members" };
  let [accounts, byId, series] = [[], new Map(), []];

  async function refresh() {
    const before = new Set(unsent(director).map((each) => each.token));
    [accounts] = await Promise.all([everyAccount(), codes.load()]);
    byId = new Map(accounts.map((each) => [each.id, each]));
    dropUnsent(director, ({ id, token }) => before.has(token) && byId.get(id)?.revoked);
    paint();
    if (!unsent(director).some((each) => each.isNew)) return;
    series = (await attempt(listingSeries())) ?? [];
    paint();
  }

  /** `change` is one of the dialogs, which may have done part of its work even if it was left. */
  const doing = (change) => async () => {
    const tokens = () => JSON.stringify(unsent(director));
    const before = tokens();
    const done = await change();
    if (done) notice(done);
    const hasIssued = tokens() !== before;
    if (signal.aborted || !(done || hasIssued)) return;
    await attempt(refresh());
    if (hasIssued) document.getElementById("invitations")?.focus();
  };

  function filtering({ target }) {
    filter[target.name] = target.value;
    pager.first = 0;
    paint();
  }

  function row(member) {
    const onclick = doing(() => manage(member, director));
    return h(
      "li",
      { key: member.id },
      nameAndTag(member),
      h(
        "div.row",
        h("small.quiet", standing(member, director)),
        h("button.small", { "aria-label": `Manage ${titleOf(member)}`, onclick }, "Manage"),
      ),
    );
  }

  function countWords(found, matches) {
    const others = matches.length - found.length;
    const words = found.length ? counted(found.length, "account") : "No one matches";
    return `${words}${others && filter.search ? `, and ${others} more under “Everyone”` : ""}.`;
  }

  function paint() {
    const waiting = unsent(director)
      .filter(({ id }) => byId.has(id))
      .map((each) => ({ ...byId.get(each.id), ...each }));
    const newcomers = waiting.filter((each) => each.isNew && !each.retired);
    const matches = matching(accounts, filter.search);
    const found = matches.filter(KINDS[filter.kind]);
    const kinds = Object.keys(KINDS).map((kind) => [kind, kind]);

    showInClub(
      show,
      "members",
      "Members",
      accounts.length === 1 &&
        h(
          "p",
          "You are the only member so far. Import your club's list, and each member gets a link to sign in.",
        ),
      h(
        "div.row",
        h("a.button.brass", { href: to.club.import }, "Import a roster"),
        h("button", { onclick: doing(() => addMember(director)) }, "Add a member"),
        h("button", { onclick: () => codes.make() }, "New sign-up code"),
        accounts.length > 1 && h("button", { onclick: doing(() => reissueMany(director)) }, "New links"),
      ),
      invitations.draw(
        waiting,
        seriesToJoin(series, newcomers, () => attempt(refresh())),
      ),
      codes.draw(),
      h(
        "div.fields",
        searchField({ oninput: filtering }),
        choice("Show", { name: "kind", value: filter.kind, onchange: filtering }, kinds),
      ),
      h("p.quiet", { role: "status" }, countWords(found, matches)),
      pager.draw(found, (some) => h("ul.roll.members", { "aria-label": "Members" }, some.map(row)), paint),
    );
  }

  await refresh();
}
