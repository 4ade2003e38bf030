// A dialog for choosing from a list, with a search.
import { workIn } from "./dialogs.js";
import { h } from "./dom.js";
import { matching, searchField } from "./search.js";
import { capital, counted, figure } from "./words.js";

/**
 * Resolves to a list of those `offered`, of one unless `many`, or to null if the viewer goes back. Each has an
 * `id`, a `name` and a `tag` to be found by, and `label` draws it. `more(paint)` draws a way to add to `offered`.
 */
export function pickFrom(title, offered, { noun, many, label, more, mostShown = Infinity }) {
  const chosen = new Set();
  let typed = "";

  function foundWords({ length }) {
    if (!length) return typed ? `No ${noun} matches.` : `There is no ${noun} to choose.`;
    if (length <= mostShown) return counted(length, noun);
    return `The first ${mostShown} of ${figure(length)}. Search for the others.`;
  }

  function draw(paint) {
    const found = matching(offered, typed);
    const change = (edit) => (event) => {
      edit(event.target);
      paint();
    };
    const oninput = change(({ value }) => {
      typed = value;
      // One that is chosen out of sight would be a surprise.
      if (!many && !matching([...chosen], typed).length) chosen.clear();
    });
    const row = (item) => {
      const onchange = change(({ checked }) => {
        if (!many) chosen.clear();
        chosen[checked ? "add" : "delete"](item);
      });
      const box = { type: many ? "checkbox" : "radio", name: noun, checked: chosen.has(item), onchange };
      return h("label", { key: item.id }, h("input", box), label(item));
    };
    const hasAll = found.every((each) => chosen.has(each));
    const onclick = change(() => found.forEach((each) => chosen[hasAll ? "delete" : "add"](each)));
    const all = `${hasAll ? "Clear" : "Tick"} all ${figure(found.length)}`;
    return [
      searchField({ name: "pick", oninput }),
      h("fieldset.picker", { "aria-label": `${capital(noun)}s` }, found.slice(0, mostShown).map(row)),
      h(
        "div.row",
        many && found.length > 1 && h("button.small", { type: "button", onclick }, all),
        h("small.quiet", { role: "status" }, foundWords(found)),
        more?.(paint),
      ),
    ];
  }

  return workIn(title, {
    draw,
    verb: () => chosen.size && (many ? `Choose ${counted(chosen.size, noun)}` : "Choose"),
    act: () => offered.filter((each) => chosen.has(each)),
  });
}
