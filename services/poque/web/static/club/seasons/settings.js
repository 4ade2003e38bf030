// The form of a season's settings. The platform checks it as it is typed, and says what each place would score.

import { insist, Refusal, sender } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { choice, field, tick } from "../../lib/forms.js";
import { figure, ordinal } from "../../lib/words.js";
import { FORMULAS } from "../../season/words.js";
import { publicReason } from "../books/asking.js";
import { tournamentTitle } from "../tournaments.js";
import { draftOf, requestOf } from "./draft.js";

const TYPING_MS = 300;
const ZONES = Intl.supportedValuesOf("timeZone");
const ENTRIES = { invite: "Invite them", enter: "Enter and charge them" };
const NUMBER = { inputmode: "decimal", maxlength: 20 };
const WHOLE = { inputmode: "numeric", maxlength: 9 };
const DATE = { type: "date", max: "9999-12-31" };

export class SettingsForm {
  #errors = {};
  #points = [];
  #problem = "";
  #isTried = false;
  #isBusy = false;
  #checks = 0;
  #timer;
  #send = sender();

  /** `season` is undefined for a new one, and `finals` are the tournaments that may be its final. */
  constructor(season, finals, { paint, onSaved }) {
    Object.assign(this, { season, finals, paint, onSaved, draft: draftOf(season?.settings) });
  }

  /** Resolves to the settings if nothing is wrong with them. */
  async check() {
    clearTimeout(this.#timer);
    const [turn, { request, unread }] = [++this.#checks, requestOf(this.draft)];
    const answer = await insist("SeasonService/CheckSeason", { ...request, seasonId: this.season?.id });
    const found = answer.errors.map((error) => [error.field.replace(/\[\d+]$/, ""), error.message]);
    const errors = { ...Object.fromEntries(found), ...unread };
    if (turn === this.#checks) {
      this.#errors = errors;
      this.#points = Object.keys(unread).length ? [] : answer.points;
    }
    return !Object.keys(errors).some((path) => path.startsWith("settings")) && request.settings;
  }

  draw() {
    const { draft, season } = this;
    const formula = draft["settings.scoring.formula"];
    const formulas = Object.entries(FORMULAS).map(([value, [words]]) => [value, words]);
    const zones = [...new Set([draft["settings.zone"], "UTC", ...ZONES])].sort().map((zone) => [zone, zone]);
    const bots = "settings.scoring.house_bots";
    return h(
      "form.spaced",
      { novalidate: true, onsubmit: (event) => this.#save(event) },
      h(
        "div.fields",
        this.#field("Name", "settings.name", { maxlength: 100, required: true }),
        this.#field("First date", "settings.first_date", DATE, "Empty for no limit."),
        this.#field(
          "Last date",
          "settings.last_date",
          DATE,
          "It ends with this day. Empty if you will end it.",
        ),
        this.#choice("Time zone", "settings.zone", zones, "Where the last date ends."),
      ),
      h("h2.ruled", "Scoring"),
      h(
        "div.fields",
        this.#choice("Formula", "settings.scoring.formula", formulas, FORMULAS[formula]?.[1]),
        formula === "table" &&
          this.#field(
            "Points from first place down",
            "settings.scoring.points",
            { maxlength: 200_000 },
            "Such as 10, 7, 5, 3.",
          ),
        this.#field("Points for a knockout", "settings.scoring.knockout", NUMBER),
        this.#field("Points for playing", "settings.scoring.attendance", NUMBER),
        this.#field("Best nights that count", "settings.scoring.best", WHOLE, "Empty for all of them."),
      ),
      tick("House bots take places and points", {
        checked: draft[bots],
        onchange: ({ target }) => this.#take(bots, target.checked),
      }),
      this.#preview(),
      h("h2.ruled", "The final"),
      this.#final(),
      h("div", publicReason(this.#bound("reason"))),
      season && h("p.quiet", "New scoring applies to the nights already played too."),
      this.#problem && h("p.problem", { role: "alert" }, this.#problem),
      h(
        "div.row",
        h(
          "button.brass",
          { "aria-disabled": this.#isBusy },
          season ? "Save the settings" : "Make the season",
        ),
      ),
    );
  }

  #preview() {
    const score = (points, index) =>
      h("li", h("small.quiet", ordinal(index + 1)), " ", h("strong", figure(points)));
    return h(
      "div.tryout.spaced",
      h("h3", "What a night would score"),
      h("div.pair", this.#field("Entrants", "entrants", WHOLE), this.#field("Buy-in", "buy_in", WHOLE)),
      h("ol.scores", this.#points.map(score)),
      h("small.quiet.aside", "With no knockouts and no winnings. These two figures are not saved."),
    );
  }

  #final() {
    const { draft, finals, season } = this;
    const id = draft["settings.final.tournament_id"];
    const chosen = finals.find((each) => each.id === id);
    const options = [["", "No final"], ...finals.map((each) => [each.id, tournamentTitle(each)])];
    if (id && !chosen) options.push([id, id]);
    const isOpen = chosen && !chosen.settings.entries?.invitationOnly;
    const hint = isOpen
      ? "Anyone may enter this one. For leaders alone, make it by invitation only."
      : "Make it first, under Events.";
    return [
      h(
        "div.fields",
        this.#choice("Tournament", "settings.final.tournament_id", options, (isOpen || !id) && hint),
        id &&
          this.#field(
            "Leaders who are called",
            "settings.final.places",
            WHOLE,
            "All who tie for the last place are.",
          ),
        id && this.#choice("How they are called", "settings.final.entry", Object.entries(ENTRIES)),
      ),
      Boolean(id && season?.endTime) &&
        h("p", "The season has ended, so a change to its final calls the leaders at once."),
    ];
  }

  #bound(path) {
    return { name: path, value: this.draft[path], oninput: ({ target }) => this.#take(path, target.value) };
  }

  #notes(path, hint) {
    // What has not been typed yet is no mistake.
    return { hint, error: (this.#isTried || this.draft[path] !== "") && this.#errors[path] };
  }

  #field(label, path, attributes, hint) {
    return field(
      label,
      { autocomplete: "off", ...attributes, ...this.#bound(path) },
      this.#notes(path, hint),
    );
  }

  #choice(label, path, options, hint) {
    return choice(label, this.#bound(path), options, this.#notes(path, hint));
  }

  #take(path, value) {
    this.draft[path] = value;
    this.#problem = "";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#showing(this.check()), TYPING_MS);
    this.paint();
  }

  async #save(event) {
    event.preventDefault();
    if (this.#isBusy) return;
    // A date that is half typed has no value, and would be saved as none.
    const halfTyped = [...event.target.elements].find((each) => each.validity?.badInput);
    if (halfTyped) return halfTyped.reportValidity();
    [this.#isTried, this.#isBusy, this.#problem] = [true, true, ""];
    this.paint();
    await this.#showing(this.#commit());
    this.#isBusy = false;
    this.paint();
    event.target.querySelector('[aria-invalid="true"]')?.focus();
  }

  async #commit() {
    const settings = await this.check();
    if (!settings) {
      this.#problem = "Nothing is saved yet. Put right what is marked above.";
      return;
    }
    const method = `SeasonService/${this.season ? "Update" : "Create"}Season`;
    const { season } = await this.#send(method, {
      seasonId: this.season?.id,
      settings,
      reason: this.draft.reason,
    });
    this.draft.reason = "";
    await this.onSaved(season);
  }

  async #showing(work) {
    try {
      await work;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#problem = error.message;
    }
    this.paint();
  }
}
