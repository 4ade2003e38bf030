// Choosing tournaments from all that the club has had.

import { call } from "../../lib/api.js";
import { attempt } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { field } from "../../lib/forms.js";
import { counted } from "../../lib/words.js";
import { dateWords } from "../../pieces/figures.js";
import { workIn } from "../members/dialog.js";
import { matching } from "../members/directory.js";

const PAGE_SIZE = 200;
const states = (...names) => names.map((name) => `TOURNAMENT_STATE_${name}`);
export const FINISHED = states("FINISHED");
export const NOT_OVER = states("REGISTERING", "RUNNING", "ON_BREAK", "PAUSED");

export const tournamentTitle = ({ settings, date }) =>
  [settings.name, dateWords(date)].filter(Boolean).join(", ");

/** Resolves to a list of tournaments in one of the states, of one unless `many`, or to null. */
export async function pickTournaments(title, inStates, { many = false } = {}) {
  const [offered, chosen] = [[], new Set()];
  let [typed, next] = ["", ""];

  async function load() {
    const pageToken = next;
    const page = await call("LobbyService/ListTournaments", {
      states: inStates,
      pageSize: PAGE_SIZE,
      pageToken,
    });
    if (pageToken !== next) return page;
    // One that is made between two pages pushes the last of a page onto the next.
    const fresh = page.tournaments.filter(({ id }) => !offered.some((each) => each.id === id));
    offered.push(...fresh.map((each) => ({ id: each.id, name: each.settings.name, tag: about(each), each })));
    next = page.nextPageToken;
    return page;
  }

  function draw(paint) {
    const found = matching(offered, typed);
    const oninput = ({ target }) => {
      typed = target.value;
      if (!many) chosen.clear();
      paint();
    };
    const row = ({ id, name, tag, each }) => {
      const onchange = ({ target }) => {
        if (!many) chosen.clear();
        chosen[target.checked ? "add" : "delete"](each);
        paint();
      };
      const box = {
        type: many ? "checkbox" : "radio",
        name: "tournament",
        checked: chosen.has(each),
        onchange,
      };
      return h(
        "label",
        { key: id },
        h("input", box),
        h("span.typed", name, " ", h("small.quiet.aside", tag)),
      );
    };
    return [
      field("Search", { name: "pick", type: "search", maxlength: 200, autocomplete: "off", oninput }),
      h("fieldset.picker", { "aria-label": "Tournaments" }, found.map(row)),
      h(
        "div.row",
        h(
          "small.quiet",
          { role: "status" },
          counted(found.length, "tournament"),
          next && ` of the latest ${offered.length}`,
        ),
        next &&
          h(
            "button.small",
            { type: "button", onclick: () => attempt(load()).then(paint) },
            "Look further back",
          ),
      ),
    ];
  }

  if (!(await attempt(load()))) return null;
  return workIn(title, {
    draw,
    verb: () => chosen.size && (many ? `Choose ${counted(chosen.size, "tournament")}` : "Choose"),
    act: () => [...chosen],
  });
}

function about({ id, date, state, voided, counts }) {
  const words = state.replace("TOURNAMENT_STATE_", "").replace("_", " ").toLowerCase();
  return [dateWords(date), voided ? "void" : words, counted(counts.entrants, "entrant"), id]
    .filter(Boolean)
    .join(" · ");
}
