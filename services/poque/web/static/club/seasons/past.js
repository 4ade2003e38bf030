// Bringing past results into a season. The platform reads the spreadsheet, and shows how before anything changes.

import { insist, Refusal, sender } from "../../lib/api.js";
import { notice } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { bytesOf } from "../../lib/files.js";
import { choice, field } from "../../lib/forms.js";
import { to } from "../../lib/links.js";
import { ledger, named, tellApart } from "../../lib/lists.js";
import { dateWords } from "../../lib/time.js";
import { counted, figure } from "../../lib/words.js";
import { dateCell } from "../../pieces/figures.js";
import { showMore } from "../../pieces/pager.js";
import { publicReason } from "../books/asking.js";

const METHOD = "SeasonService/ImportSeasonFile";
const MOST_BYTES = 2 * 1024 * 1024;
const ROWS_A_PRESS = 50;
const CELLS = { "": "As the file shows", places: "Places", points: "Points" };
const DATES = {
  "": "As the file shows",
  "day-first": "3 July: day first",
  "month-first": "March 7: month first",
};
const LAYOUTS = [
  "A row for each result, under the headings date, name, and place or points. It may also have event, knockouts, prize, entrants, buy-in, and email for namesakes.",
  "Members down the side under name, and a date over each night.",
  "Dates down the side under date, and over the columns either members' names or 1st, 2nd and so on.",
];

export class PastResults {
  #options = { cells: "", dates: "", since: "", sheet: "", encoding: "" };
  #reason = "";
  #file = null;
  // The answer for the file and the options as they now are.
  #read = null;
  #problem = "";
  #isBusy = false;
  #turns = 0;
  #shown = ROWS_A_PRESS;
  #send = sender();

  constructor(seasonId, { paint, onImported }) {
    Object.assign(this, { seasonId, paint, onImported });
  }

  draw() {
    const errors = (name) =>
      this.#read?.errors.filter((error) => error.field === name).map((error) => error.message);
    const option = (draw, label, name, ...rest) => {
      const oninput = ({ target }) => this.#change(name, target.value);
      const attributes = { name, value: this.#options[name], oninput, onchange: () => this.preview() };
      return draw(label, attributes, { error: errors(name)?.join("\n") }, ...rest);
    };
    const among = (label, attributes, notes, options) =>
      choice(label, attributes, Object.entries(options), notes);
    const typed = (label, attributes, notes, hint, more) =>
      field(label, { maxlength: 200, autocomplete: "off", ...attributes, ...more }, { ...notes, hint });
    const chooser = {
      name: "file",
      type: "file",
      accept: ".csv,.tsv,.txt,.xlsx",
      // So that the same file can be chosen again once it is mended.
      onclick: ({ target }) => (target.value = ""),
      onchange: (event) => this.#choose(event),
    };
    const hint = this.#file ? `Chosen: ${this.#file.fileName}` : "CSV, TSV or xlsx, of up to 2 MB.";
    return h(
      "div.past.spaced",
      h("p", "Nights that were played elsewhere count in this season only, and touch no ledger or rating."),
      h(
        "details.fold",
        h("summary", "How a spreadsheet may be laid out"),
        h(
          "ul.caveats",
          LAYOUTS.map((each) => h("li", each)),
        ),
      ),
      field("Spreadsheet", chooser, { hint, error: errors("file")?.join("\n") }),
      errors("file")?.length > 0 &&
        h(
          "p.quiet",
          "Put the file right and choose it again. Every name in it must be a ",
          h("a", { href: to.club.members }, "member's"),
          ".",
        ),
      this.#file &&
        h(
          "div.fields",
          option(among, "Its cells hold", "cells", CELLS),
          option(among, "03/07 means", "dates", DATES),
          option(typed, "Results run from", "since", "For dates with no year.", {
            type: "date",
            max: "9999-12-31",
          }),
          option(typed, "Sheet", "sheet", "If a workbook has several."),
          option(typed, "Encoding", "encoding", "Such as windows-1251, if the names look wrong."),
        ),
      h("p", { role: "status" }, this.#isBusy ? "Working on it." : this.#summary()),
      this.#problem && h("p.problem", { role: "alert" }, this.#problem),
      this.#file &&
        !this.#read &&
        !this.#isBusy &&
        h("div.row", h("button", { onclick: () => this.preview() }, "Read it again")),
      this.#read?.outcome && this.#outcome(this.#read),
    );
  }

  async preview() {
    if (!this.#file) return;
    this.#shown = ROWS_A_PRESS;
    this.#read = null;
    await this.#work(() => insist(METHOD, { ...this.#request(), validateOnly: true }));
  }

  #summary() {
    if (!this.#read) return "";
    const { errors, nights, outcome } = this.#read;
    if (errors.length) return "The file cannot be brought in yet. See what is marked above.";
    const results = nights.reduce((sum, night) => sum + night.results.length, 0);
    return `${counted(results, "result")} in ${counted(nights.length, "night")}: ${outcomeWords(outcome)}.`;
  }

  #outcome({ nights, members, notes, outcome }) {
    const byId = new Map(tellApart(members).map((member) => [member.accountId, member]));
    const rows = nights.flatMap((night) => night.results.map((result) => ({ night, ...result })));
    const ifAny = (of) =>
      rows.some((row) => of(row) !== undefined) && ((row) => of(row) !== undefined && figure(of(row)));
    const columns = {
      Night: ({ night }) => [dateCell(night.date), h("small.quiet.aside.title", night.name)],
      Member: (row) => named(byId.get(row.accountId)),
      "#Place": ifAny((row) => row.place || undefined),
      "#Points": ifAny((row) => row.points),
      "#Knockouts": ifAny((row) => row.knockouts || undefined),
      "#Prize": ifAny((row) => row.prize || undefined),
      "#Field": ifAny((row) => row.night.entrants || undefined),
      "#Buy-in": ifAny((row) => row.night.buyIn || undefined),
    };
    const shared = outcome.sharedDates.map(
      (date) =>
        `The season has another night on ${dateWords(date)}. If it is the same one, take one out afterwards.`,
    );
    const changes = outcome.added + outcome.replaced;
    const oninput = ({ target }) => (this.#reason = target.value);
    return [
      h(
        "ul.caveats",
        [...notes, ...shared].map((note) => h("li", note)),
      ),
      changes > 0 && [
        h("div", publicReason({ value: this.#reason, oninput })),
        h(
          "div.row",
          h(
            "button.brass",
            { guard: changes, onclick: () => this.#bringIn() },
            `Bring in ${counted(changes, "night")}`,
          ),
        ),
      ],
      ledger(rows.slice(0, this.#shown), columns),
      showMore(this.#shown, rows.length, () => this.paint((this.#shown += ROWS_A_PRESS))),
    ];
  }

  #change(name, value) {
    this.#options[name] = value;
    // What is on show, or on its way, was read otherwise.
    this.#turns++;
    this.#isBusy = false;
    if (this.#read?.outcome) this.#read = null;
    this.paint();
  }

  async #choose({ target }) {
    const [file] = target.files;
    if (!file) return;
    [this.#file, this.#read] = [null, null];
    await this.#work(async () => {
      this.#file = { file: await bytesOf(file, MOST_BYTES), fileName: file.name };
      return null;
    });
    await this.preview();
  }

  async #bringIn() {
    if (this.#isBusy) return;
    await this.#work(async () => {
      const done = await this.#send(METHOD, { ...this.#request(), reason: this.#reason });
      if (done.errors.length) return done;
      notice(`Brought in: ${outcomeWords(done.outcome)}.`);
      [this.#file, this.#reason] = [null, ""];
      await this.onImported();
      return null;
    });
  }

  #request() {
    return { seasonId: this.seasonId, ...this.#file, ...this.#options };
  }

  /** Shows what `read` resolves to, unless something has changed meanwhile. */
  async #work(read) {
    const turn = ++this.#turns;
    [this.#problem, this.#isBusy] = ["", true];
    this.paint();
    try {
      const answer = await read();
      if (turn === this.#turns) this.#read = answer;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (turn === this.#turns) this.#problem = error.message;
    }
    if (turn === this.#turns) this.#isBusy = false;
    this.paint();
  }
}

function outcomeWords({ added, replaced, unchanged }) {
  return `${figure(added)} new, ${figure(replaced)} replaced and ${figure(unchanged)} unchanged`;
}
