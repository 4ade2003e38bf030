// A season's race. A few players' lines stand out from the field's, and a board gives the order after any night.

import { h } from "../lib/dom.js";
import { choice } from "../lib/forms.js";
import { named, nameWords } from "../lib/lists.js";
import { dateWords } from "../lib/time.js";
import { counted, figure } from "../lib/words.js";
import { lineChart, penSample, stepSlider } from "../pieces/chart.js";
import { switcher } from "../pieces/switcher.js";
import { nightTitle } from "./words.js";

const PENS = [0, 1, 2, 3, 4];
const FIRST_FOLLOWED = 3;
const ON_THE_BOARD = 8;
const MOST_LINES = 100;
const PLAYING_MS = 12_000;
const LONGEST_NIGHT_MS = 700;

export class Race {
  #measure = "points";
  // Each followed row's pen, the longest followed first.
  #pens = new Map();
  #timer = null;

  constructor({ nights, rows, totalSize }, ownId, { paint, signal }) {
    Object.assign(this, { nights, rows, totalSize, paint });
    this.at = nights.length - 1;
    this.ranks = ranksByNight(rows, nights.length);
    const own = rows.filter((row) => row.accountId && row.accountId === ownId);
    for (const row of new Set([...rows.slice(0, FIRST_FOLLOWED), ...own])) this.#toggle(row);
    signal.addEventListener("abort", () => clearInterval(this.#timer));
  }

  draw() {
    const { nights, rows, at, totalSize } = this;
    const isRank = this.#measure === "rank";
    const onPoint = this.#then((night) => {
      this.#stop();
      this.at = night;
    });
    const drawn = rows.filter((row, index) => this.#pens.has(row) || (!isRank && index < MOST_LINES));
    const lines = drawn.map((row) => ({
      pen: this.#pens.get(row),
      values: isRank ? this.ranks.get(row) : row.totals,
    }));
    const words = `After night ${at + 1} of ${nights.length}: ${nightTitle(nights[at])}`;
    const label = `${isRank ? "Ranks" : "Points"} over ${counted(nights.length, "night")}. The board and the standings give the figures.`;
    const steps = nights.map((night) => dateWords(night.date));
    const onMeasure = this.#then((measure) => (this.#measure = measure));
    return h(
      "div.race",
      h(
        "div.course",
        switcher("The race by", { points: "By points", rank: "By rank" }, this.#measure, onMeasure),
        lineChart({ label, steps, lines, at, onPoint, isRank, stopsThere: true }),
        h(
          "div.entry",
          h("button.small.play", { onclick: this.#then(() => this.#play()) }, this.#timer ? "Pause" : "Play"),
          stepSlider("Night", { count: nights.length, at, words, onPoint }),
        ),
        h("p.reading", words),
      ),
      h(
        "div",
        this.#board(),
        this.#chooser(),
        totalSize > rows.length && h("small.quiet", `Among the ${figure(rows.length)} who now lead.`),
      ),
    );
  }

  #board() {
    const { at, ranks } = this;
    const order = this.rows.toSorted((one, other) => other.totals[at] - one.totals[at]);
    const most = Math.max(order[0].totals[at], 1);
    const line = (row) => {
      const [rank, before = rank] = [ranks.get(row)[at], ranks.get(row)[at - 1]];
      return h(
        "li",
        h(
          "button.plain",
          {
            "aria-pressed": this.#pens.has(row),
            "--share": `${Math.max(0, (100 * row.totals[at]) / most)}%`,
            onclick: this.#then(() => this.#toggle(row)),
          },
          h("span.rank", rank),
          " ",
          penSample(this.#pens.get(row)),
          named(row),
          " ",
          move(before - rank),
          " ",
          h("strong", figure(row.totals[at])),
        ),
      );
    };
    const listed = order.filter((row, index) => index < ON_THE_BOARD || this.#pens.has(row));
    return h(
      "ol.race-board",
      { "aria-label": "The order. Press a player to follow their line." },
      listed.map(line),
    );
  }

  #chooser() {
    const { rows } = this;
    if (rows.length <= ON_THE_BOARD) return null;
    const options = rows
      .map((row, index) => [String(index), nameWords(row)])
      .sort((one, other) => one[1].localeCompare(other[1]));
    const onchange = this.#then(({ target }) => {
      // The arrow keys pass over many names, so each takes the place of the one that was chosen before.
      this.#pens.delete(this.chosen);
      const row = rows[target.value];
      this.chosen = row && !this.#pens.has(row) ? row : null;
      if (this.chosen) this.#toggle(row);
    });
    return choice("Find a player", { name: "follow", onchange }, [["", "No one"], ...options]);
  }

  #toggle(row) {
    if (this.#pens.delete(row)) return;
    if (this.#pens.size === PENS.length) this.#pens.delete(this.#pens.keys().next().value);
    const taken = [...this.#pens.values()];
    this.#pens.set(
      row,
      PENS.find((pen) => !taken.includes(pen)),
    );
  }

  #play() {
    if (this.#timer) return this.#stop();
    const last = this.nights.length - 1;
    if (this.at === last) this.at = 0;
    const next = this.#then(() => ++this.at === last && this.#stop());
    this.#timer = setInterval(next, Math.min(LONGEST_NIGHT_MS, PLAYING_MS / last));
  }

  #stop() {
    clearInterval(this.#timer);
    this.#timer = null;
  }

  /** A handler that makes a change and shows it. */
  #then(change) {
    return (value) => {
      change(value);
      this.paint();
    };
  }
}

function move(places) {
  if (!places) return h("small.move");
  const [way, sign] = places > 0 ? ["up", "▲"] : ["down", "▼"];
  const count = Math.abs(places);
  return h(`small.move.${way}`, { role: "img", "aria-label": `${way} ${count}` }, sign, count);
}

/** Equal points share a rank, as in the standings. */
function ranksByNight(rows, nights) {
  const ranks = new Map(rows.map((row) => [row, []]));
  for (let night = 0; night < nights; night++) {
    const firstWith = new Map();
    const order = rows.map((row) => row.totals[night]).sort((one, other) => other - one);
    order.forEach((points, index) => firstWith.has(points) || firstWith.set(points, index + 1));
    for (const row of rows) ranks.get(row).push(firstWith.get(row.totals[night]));
  }
  return ranks;
}
