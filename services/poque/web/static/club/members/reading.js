// How the platform read a roster, the director's answers about it, and then the import.

import { insist } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { choice } from "../../lib/forms.js";
import { counted, figure } from "../../lib/words.js";
import { Pager } from "../../pieces/pager.js";
import { nameAndTag, someNames, titleOf } from "./directory.js";
import { createAccounts } from "./issuing.js";

const is = (row, status) => row.status === `ROSTER_STATUS_${status}`;
const keyOf = ({ player }) => `${player.name}\n${player.tag}`;

export class Reading {
  #pagers = {
    asked: new Pager("questions", 20),
    rows: new Pager("players", 50),
    missing: new Pager("missing", 20),
  };

  /** `answers` holds the chosen account's id, or "" for a new member. It outlasts a second reading. */
  constructor(preview, answers) {
    Object.assign(this, { preview, answers });
  }

  /** The account that a row is taken for, if any. */
  #accountOf(row) {
    if (row.account) return row.account;
    const id = this.answers.get(keyOf(row)) ?? (is(row, "CHANGED") && row.candidates[0].id);
    return row.candidates.find((each) => each.id === id);
  }

  get fresh() {
    return this.preview.rows.filter((row) => !this.#accountOf(row));
  }

  get changed() {
    return this.preview.rows.filter((row) => !is(row, "KNOWN") && this.#accountOf(row));
  }

  /** The ids of accounts that more than one row is taken for. */
  get contested() {
    const [seen, twice] = [new Set(), new Set()];
    for (const { id } of this.changed.map((row) => this.#accountOf(row)))
      (seen.has(id) ? twice : seen).add(id);
    return twice;
  }

  /** The platform leaves out one whom it takes for renamed, and the director may say otherwise. */
  get #missing() {
    const { rows, missing } = this.preview;
    const taken = new Set(this.changed.map((row) => this.#accountOf(row).id));
    const likely = rows.filter((row) => is(row, "CHANGED")).map((row) => row.candidates[0]);
    return [...likely, ...missing].filter(({ id }) => !taken.has(id));
  }

  draw(paint) {
    const { rows, notes, encoding, series } = this.preview;
    const [fresh, changed, missing, contested] = [this.fresh, this.changed, this.#missing, this.contested];
    const asked = rows.filter((row) => row.candidates.length);
    const figures = {
      New: fresh.length,
      Changed: changed.length,
      Unchanged: rows.length - fresh.length - changed.length,
      Missing: missing.length,
    };
    const term = ([words, count]) => h("div", h("dt", words), h("dd", figure(count)));
    const part = (heading, items, pager, line, words) =>
      items.length > 0 &&
      h(
        "section.spaced",
        { "aria-label": heading },
        h("h3", heading),
        words && h("p.quiet", words),
        this.#pagers[pager].draw(items, (some) => h("ul.roll", some.map(line)), paint),
      );
    return [
      h("h2.ruled", { id: "reading", tabindex: -1 }, "How it was read"),
      h("dl.terms.roster-counts", Object.entries(figures).map(term)),
      encodingWords(encoding),
      notes.map((note) => h("p.quiet.typed", note)),
      part(
        "New, or a member already?",
        asked,
        "asked",
        (row, index) => this.#question(row, index, contested, paint),
        "A member keeps their link, points and record, and takes the name and address in the list.",
      ),
      part("In the list", rows, "rows", (row) => h("li", nameAndTag(row.player), this.#outcome(row))),
      part(
        "Not in the list",
        missing,
        "missing",
        (account) => h("li", nameAndTag(account)),
        "They are left as they are. Retire any who have gone, on the page of members.",
      ),
      fresh.length > 0 &&
        series.length > 0 &&
        h(
          "p.typed",
          "New members are not put in ",
          someNames(series),
          ". You can add them in the next step.",
        ),
    ];
  }

  #question(row, index, contested, paint) {
    const value = this.#accountOf(row)?.id ?? "";
    const onchange = ({ target }) => {
      this.answers.set(keyOf(row), target.value);
      paint();
    };
    const options = [
      ["", "A new member"],
      ...row.candidates.map((each) => [each.id, `Was ${titleOf(each)}`]),
    ];
    const notes = {
      error: contested.has(value) && "Another line is taken for that member too.",
      hint: is(row, "DOUBTFUL") && "It is not clear from the list, so check this one.",
    };
    return h(
      "li",
      { key: keyOf(row) },
      choice(titleOf(row.player), { name: `row-${index}`, value, onchange }, options, notes),
    );
  }

  #outcome(row) {
    const account = this.#accountOf(row);
    const retired = account?.retired ? ", and stays retired" : "";
    if (!account) return h("strong", "New");
    if (is(row, "KNOWN")) return h("span.quiet", `Unchanged${retired}`);
    const words = is(row, "ADDRESS_ADDED") ? "Gains this address" : ["Was ", h("bdi", titleOf(account))];
    return h("strong.typed", words, retired);
  }

  /** Changes come first, as one may free a name. `progress` is told each step. Resolves to what was done. */
  async run(director, { areBots }, progress) {
    const { fresh, changed } = this;
    for (const [index, row] of changed.entries()) {
      progress(`Changing ${figure(index + 1)} of ${figure(changed.length)}…`);
      const { name, tag } = row.player;
      const fields = { name: is(row, "ADDRESS_ADDED") ? undefined : name, tag: tag || undefined };
      await insist("AccountService/UpdateAccount", { accountId: this.#accountOf(row).id, ...fields });
    }
    progress(`Making ${counted(fresh.length, "account")}…`);
    const wanted = fresh.map(({ player }) => ({ ...player, bot: areBots || player.bot }));
    const made = (await createAccounts(director, wanted)).filter((each) => each.token);
    const changes = changed.length ? `, and ${figure(changed.length)} changed` : "";
    return `${counted(made.length, "new member")}${changes}.`;
  }
}

function encodingWords(encoding) {
  if (!encoding) return h("p.quiet", "It was read as a workbook.");
  if (encoding.startsWith("utf")) return h("p.quiet", `It was read as ${encoding}.`);
  return h(
    "p.caution",
    `It was read as ${encoding}. If any accented name looks wrong, choose another encoding.`,
  );
}
