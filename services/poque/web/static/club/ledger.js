// The ledger: everyone's balance, and the lines of any one account or of the house.

import { attempt } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { choice } from "../lib/forms.js";
import { to } from "../lib/links.js";
import { ledger, linkedName, pagesOf, tellApart } from "../lib/lists.js";
import { matching, searchField } from "../lib/search.js";
import { counted, figure } from "../lib/words.js";
import { termList } from "../pieces/figures.js";
import { ledgerLines, ledgerOf } from "../pieces/ledger-lines.js";
import { showMore } from "../pieces/pager.js";
import { accountButtons, adjustBalance, THE_HOUSE } from "./books/account.js";
import { saveFile } from "./books/files.js";
import { showInClub } from "./frame.js";
import { titleOf } from "./members/directory.js";
import { FINISHED, pickTournaments } from "./tournaments.js";

const ROWS_A_PRESS = 50;
const ORDERS = {
  name: ["By name", () => 0],
  owing: ["Lowest balance first", (one, other) => one.balance - other.balance],
  ahead: ["Highest balance first", (one, other) => other.balance - one.balance],
};

export async function ledgerPage({ show }) {
  let [typed, order, shown] = ["", "name", ROWS_A_PRESS];
  // The books, and the account that is open with its lines.
  let [books, opened] = [await readBooks(), null];

  async function open(member) {
    const lines = ledgerOf(member.id);
    if (!(await attempt(lines.load().then(() => true)))) return;
    opened = { member, lines };
    turn();
  }

  async function reread() {
    books = (await attempt(readBooks())) ?? books;
    paint();
  }

  function close() {
    opened = null;
    turn();
    reread();
  }

  function turn() {
    paint();
    scrollTo(0, 0);
    document.querySelector(".club [data-first]")?.focus();
  }

  function oneAccount({ member, lines }) {
    const memberOf = (id) => {
      const found = books.members.find((each) => each.id === id || each.mergedAccounts.includes(id));
      return found && linkedName(found);
    };
    return h(
      "section",
      { key: member.id },
      h("button.small", { onclick: close, "data-first": true }, "All balances"),
      h("h2", h("bdi", titleOf(member))),
      h("p", h("strong", `Balance: ${counted(lines.answer.balance, "point")}`)),
      accountButtons(member, lines, paint),
      ledgerLines(lines, paint, memberOf),
    );
  }

  function allAccounts() {
    const { members, houseBalance, inPlay } = books;
    const found = matching(members, typed).toSorted(ORDERS[order][1]);
    const change = (take) => (event) => {
      take(event.target.value);
      shown = ROWS_A_PRESS;
      paint();
    };
    const orders = Object.entries(ORDERS).map(([key, [words]]) => [key, words]);

    return h(
      "section",
      termList([
        ["All members", figure(members.reduce((sum, each) => sum + each.balance, 0))],
        ["The house", figure(houseBalance)],
        ["In events not yet over", figure(inPlay)],
      ]),
      h(
        "p.quiet",
        "These sum to zero. A balance includes the buy-ins for coming nights, which are charged on entering.",
      ),
      h(
        "div.row",
        h("button.small", { onclick: () => open(THE_HOUSE), "data-first": true }, "The house's ledger"),
        h("button.small", { onclick: correct }, "Correct a tournament"),
        h("button.small", { onclick: () => saveFile("balances", "", "club") }, "Save the balances"),
      ),
      h(
        "div.fields",
        searchField({ value: typed, oninput: change((value) => (typed = value)) }),
        choice(
          "Order",
          { name: "order", value: order, onchange: change((value) => (order = value)) },
          orders,
        ),
      ),
      ledger(found.slice(0, shown), columns, "No member matches."),
      showMore(shown, found.length, () => paint((shown += ROWS_A_PRESS))),
    );
  }

  const button = (words, member, onclick) =>
    h("button.small", { "aria-label": `${words}: ${titleOf(member)}`, onclick }, words);
  const columns = {
    Member: (member) => [
      linkedName(member),
      h("small.quiet.aside.title", [member.tag, member.retired && "retired"].filter(Boolean).join(" · ")),
    ],
    "#Balance": (member) => figure(member.balance),
    "#Ledger": (member) =>
      h(
        "div.row.acts",
        button("Lines", member, () => open(member)),
        button("Adjust", member, async () => (await adjustBalance(member, member.balance)) && reread()),
      ),
  };

  function paint() {
    showInClub(show, "ledger", "Ledger", opened ? oneAccount(opened) : allAccounts());
  }

  paint();
}

async function readBooks() {
  const members = [];
  let page;
  for await (page of pagesOf("BooksService/ListBalances")) {
    members.push(...page.balances.map(({ account, balance }) => ({ ...account, balance })));
  }
  return { members: tellApart(members), houseBalance: page.houseBalance, inPlay: page.inPlay };
}

async function correct() {
  const [tournament] = (await pickTournaments("Which tournament is to be corrected?", FINISHED)) ?? [];
  if (tournament) location.hash = to.club.corrections(tournament.id);
}
