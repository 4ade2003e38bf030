// A chart of lines over evenly spaced steps. It is placed in shares of its box, so it fits any screen and its
// lettering keeps its size. It is a picture: whoever shows one gives its figures in a table too.

import { h } from "../lib/dom.js";

const SIDE = 1000;
const TICKS = 4;

/**
 * Each of `lines` has `values`, one for each of `steps`, which are the steps' labels. One with a `pen`, from 0,
 * stands out, and may have `margins`, which are shaded to either side of its values.
 * `at` is the marked step, where the lines stop if `stopsThere`, and `onPoint(step)` hears a press.
 * Ranks run from 1 at the top.
 */
export function lineChart({ label, steps, lines, at, onPoint, stopsThere = false, isRank = false }) {
  const ticks = ticksFor(lines, isRank);
  const [least, most] = [ticks[0], ticks.at(-1)];
  const last = steps.length - 1;
  const x = (step) => step / Math.max(last, 1);
  const y = (value) => (isRank ? value - least : most - value) / (most - least);
  const percent = (share) => `${(share * 100).toFixed(2)}%`;
  const point = (value, step) => `${(x(step) * SIDE).toFixed(1)} ${(y(value) * SIDE).toFixed(1)}`;
  const path = ({ values }) =>
    `M${values
      .slice(0, stopsThere ? at + 1 : undefined)
      .map(point)
      .join("L")}`;
  const band = (line) => {
    const [upper, lower] = edgesOf(line).map((edge) => edge.map(point));
    return h(`path.margin.pen-${line.pen}`, { d: `M${[...upper, ...lower.reverse()].join("L")}Z` });
  };
  const marked = lines.filter((line) => line.pen !== undefined);
  const words = ticks.map((tick) => tickWords(tick, Math.max(-least, most)));

  const rule = (tick, index) => [
    h("line.rule", {
      class: tick === 0 && least < 0 && "zero",
      x1: 0,
      x2: "100%",
      y1: percent(y(tick)),
      y2: percent(y(tick)),
    }),
    h("text", { x: 0, y: percent(y(tick)), dx: "-0.5em", dy: "0.35em", "text-anchor": "end" }, words[index]),
  ];
  const stepLabel = (step, anchor, rest) =>
    h("text", { x: percent(x(step)), y: "100%", dy: "1.5em", "text-anchor": anchor, ...rest }, steps[step]);
  const press = ({ buttons, clientX, currentTarget }) => {
    if (!buttons) return;
    const box = currentTarget.parentNode.querySelector(".plot").getBoundingClientRect();
    onPoint(Math.min(last, Math.max(0, Math.round(((clientX - box.left) / box.width) * last))));
  };

  return h(
    "div.line-chart",
    { "--digits": Math.max(...words.map((each) => each.length)) },
    h(
      "svg",
      { role: "img", "aria-label": label, onpointerdown: press, onpointermove: press },
      h("rect.plot", { width: "100%", height: "100%" }),
      ticks.map(rule),
      stepLabel(0, "start"),
      last > 3 && stepLabel(Math.round(last / 2), "middle", { class: "halfway" }),
      stepLabel(last, "end"),
      h("line.cursor", { x1: percent(x(at)), x2: percent(x(at)), y1: 0, y2: "100%" }),
      h(
        "svg",
        { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none" },
        lines.filter((line) => line.pen === undefined).map((line) => h("path.others", { d: path(line) })),
        marked.filter((line) => line.margins).map(band),
        marked.map((line) => h(`path.pen.pen-${line.pen}`, { d: path(line) })),
      ),
      marked.map(({ pen, values }) =>
        h(`circle.pen-${pen}`, { cx: percent(x(at)), cy: percent(y(values[at])), r: 4.5 }),
      ),
    ),
  );
}

/** The same step by keyboard. `words` say what stands there. */
export function stepSlider(label, { count, at, words, onPoint }) {
  return h("input.step-slider", {
    type: "range",
    "aria-label": label,
    "aria-valuetext": words,
    min: 0,
    max: count - 1,
    value: at,
    oninput: ({ target }) => onPoint(target.valueAsNumber),
  });
}

/** A short stretch of a pen's line, for a key. */
export function penSample(pen) {
  const line = pen !== undefined && h(`path.pen.pen-${pen}`, { d: "M0 4H28" });
  return h("svg.sample", { viewBox: "0 0 28 8", "aria-hidden": true }, line);
}

function edgesOf({ values, margins }) {
  return [1, -1].map((way) => values.map((value, step) => value + way * margins[step]));
}

/** Round figures that take in every value. */
function ticksFor(lines, isRank) {
  let [least, most] = [0, isRank ? 2 : 1];
  for (const value of lines.flatMap((line) => (line.margins ? edgesOf(line).flat() : line.values))) {
    [least, most] = [Math.min(least, value), Math.max(most, value)];
  }
  const rough = (most - least) / TICKS;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const round = unit * [1, 2, 5, 10].find((times) => unit * times >= rough);
  const gap = isRank ? Math.max(round, 1) : round;
  const [first, last] = [Math.floor(least / gap), Math.ceil(most / gap)];
  const ticks = Array.from({ length: last - first + 1 }, (_, index) => (first + index) * gap);
  return isRank ? [1, ...ticks.filter((tick) => tick > 1)] : ticks;
}

function tickWords(tick, largest) {
  const notation = largest >= 100_000 ? "compact" : "standard";
  return tick.toLocaleString(undefined, { notation, maximumFractionDigits: 2 });
}
