// A draft being edited: what is typed, what the server last said of it, and where each error is shown.

import { h } from "../../lib/dom.js";
import { isWithin, putAt, stepsOf, valueAt } from "./draft.js";
import { FIRST, isLeague, NOT_IN_LEAGUE, SECTIONS } from "./fields.js";
import { apart, together, unfinished } from "./schedule.js";

/** All that must outlast a reload, from a draft that the server gave. */
export function workOn(draft) {
  const { when, schedule } = apart(draft.schedule);
  return { first: draft, draft: structuredClone({ ...draft, schedule }), when, putBy: {} };
}

export class Form {
  /** The sections, and other folded parts, that are open. */
  opened = new Set();
  /** The latest answer of CheckDraft that had no errors. */
  outlook = null;
  /** In play, what may still change. Otherwise empty. */
  amendable = [];
  /** Once drawn: each error with its `label` and the `id` of its control, in the order of the page. */
  problems = [];
  #filled = {};
  #errors = [];
  #unclaimed = [];
  #seen = new Set();
  #settings;

  /** `changed` is called after each edit, and `paint` when only the look has changed. */
  constructor(work, { options, seasons, kinds, changed, paint }) {
    Object.assign(this, { work, seasons, kinds, changed, paint });
    this.ownZone = options.templates[0].draft.schedule.zone;
    this.#settings = new Map(options.settings.map((setting) => [setting.key, setting]));
    if (work.first.levels) this.opened.add("Levels and breaks");
    if (work.first.entries?.invitation_only) this.opened.add("Who plays");
  }

  get draft() {
    const { draft, when } = this.work;
    return { ...draft, schedule: together(when, draft.schedule) };
  }

  get hasErrors() {
    return this.#errors.length > 0;
  }

  stated = (key) => valueAt(this.work.draft, key);
  first = (key) => valueAt(this.work.first, key);
  /** What a setting comes to, as of the last check. */
  usual = (key) => valueAt(this.#filled, key);
  choices = (key) => this.#setting(key)?.choices ?? [];
  limits = (key) => this.#setting(key)?.limits ?? "";

  put(key, value) {
    putAt(this.work.draft, key, value);
    this.changed();
  }

  open(part) {
    this.opened.add(part);
    this.paint();
  }

  /** Takes an answer of CheckDraft. */
  hear({ errors, filled, amendable }) {
    this.#filled = filled ?? this.#filled;
    this.amendable = amendable;
    const missing = amendable.length ? [] : unfinished(this.work.when, this.work.draft.schedule);
    this.#errors = [...missing, ...errors.filter(({ field }) => field !== "entrants")].map(
      ({ field, message }) => ({ key: field.replace(/\[(\d+)\]/g, ".$1"), message }),
    );
  }

  /** A refusal to save begins with its setting, if it has one. */
  refused({ reason, message }) {
    const [, key = "", cause = message] =
      (reason === "BAD_SETTINGS" && /^([a-z_.]+): (.*)/s.exec(message)) || [];
    this.#errors = [{ key, message: cause }];
  }

  /** The errors at or within a key, for the control that is being drawn. No other control then shows them. */
  claim(key, label, { exactly } = {}) {
    const own = this.#unclaimed.filter((error) => (exactly ? error.key === key : isWithin(error.key, key)));
    this.#unclaimed = this.#unclaimed.filter((error) => !own.includes(error));
    this.problems.push(...own.map((error) => ({ ...error, label, id: `field-${key}` })));
    return own.map(({ message }) => message).join(" ");
  }

  /** Opens the way to a problem's control, and puts the focus there. */
  goTo({ id, section }) {
    this.open(section);
    const control = document.getElementById(id) ?? document.getElementById("problems");
    control.focus({ preventScroll: true });
    control.scrollIntoView({ block: control.matches("input, select, textarea") ? "center" : "start" });
  }

  draw() {
    [this.#unclaimed, this.problems] = [this.#errors, []];
    const isEarly = (row) => row.early && this.first(row.early) !== undefined;
    const early = Object.values(SECTIONS).flat().filter(isEarly);
    const parts = [
      h("div.fields", this.#controls([...FIRST.slice(0, -1), ...early, FIRST.at(-1)])),
      Object.entries(SECTIONS).map(([title, rows]) =>
        this.#section(
          title,
          rows.filter((row) => !isEarly(row)),
        ),
      ),
    ];
    this.problems.push(...this.#unclaimed.map((error) => ({ ...error, label: error.key })));
    this.#seen = new Set(this.#errors.map(({ key }) => key));
    return parts;
  }

  #controls(rows) {
    const isBeside = (key) =>
      isLeague(this) && NOT_IN_LEAGUE.some((part) => isWithin(key, part)) && this.stated(key) === undefined;
    const isOffered = ({ key, when }) =>
      (!when || when(this)) &&
      !isBeside(key) &&
      (!this.amendable.length || this.amendable.some((part) => isWithin(key, part)));
    return rows.map((row) => isOffered(row) && row.draw(this, row));
  }

  #section(title, rows) {
    const before = this.problems.length;
    const controls = this.#controls(rows);
    if (!controls.some(Boolean)) return null;
    const problems = this.problems.slice(before);
    for (const problem of problems) problem.section = title;
    if (problems.some(({ key }) => !this.#seen.has(key))) this.opened.add(title);
    const ontoggle = ({ target }) => {
      if (target.open === this.opened.has(title)) return;
      this.opened[target.open ? "add" : "delete"](title);
      this.paint();
    };
    const isSet = ({ key }, index) => controls[index] && isGiven(this.stated(key));
    const count = rows.filter(isSet).length;
    const mark = problems.length
      ? h("small.problem", "to put right")
      : count > 0 && h("small.quiet", `${count} set`);
    return h(
      "details.part",
      { open: this.opened.has(title), ontoggle },
      h("summary", h("span", title), " ", mark),
      h("div.fields", controls),
    );
  }

  /** A level's rules have the choices of the event's. */
  #setting(key) {
    const steps = stepsOf(key).filter((step) => !/^\d+$/.test(step));
    return this.#settings.get(steps.join(".").replace(/^levels\.rules/, "rules"));
  }
}

const isGiven = (value) =>
  value !== undefined && (typeof value !== "object" || Object.keys(value).length > 0);
