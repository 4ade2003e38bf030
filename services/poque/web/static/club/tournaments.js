// The club's tournaments: their titles, their states, and choosing among them.

import { call } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { pickFrom } from "../lib/picker.js";
import { dateWords } from "../lib/time.js";
import { counted, figure } from "../lib/words.js";

const PAGE_SIZE = 200;
const states = (...names) => names.map((name) => `TOURNAMENT_STATE_${name}`);
export const FINISHED = states("FINISHED");
export const OVER = states("FINISHED", "CANCELLED");
export const NOT_OVER = states("REGISTERING", "RUNNING", "ON_BREAK", "PAUSED");

export const tournamentTitle = ({ settings, date }) =>
  [settings.name, dateWords(date)].filter(Boolean).join(", ");

/** Resolves to a list of tournaments in one of the states, of one unless `many`, or to null. */
export async function pickTournaments(title, inStates, { many = false } = {}) {
  const offered = [];
  let next = "";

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
    offered.push(
      ...fresh.map((each) => ({ id: each.id, name: each.settings.name, tag: about(each), tournament: each })),
    );
    next = page.nextPageToken;
    return page;
  }

  const label = ({ name, tag }) => h("span.typed", name, " ", h("small.quiet.aside", tag));
  const more = (paint) =>
    next && [
      h("small.quiet", `Among the latest ${figure(offered.length)}.`),
      h("button.small", { type: "button", onclick: () => attempt(load()).then(paint) }, "Look further back"),
    ];

  if (!(await attempt(load()))) return null;
  const chosen = await pickFrom(title, offered, { noun: "tournament", many, label, more });
  return chosen && chosen.map(({ tournament }) => tournament);
}

function about({ id, date, state, voided, counts }) {
  const words = state.replace("TOURNAMENT_STATE_", "").replace("_", " ").toLowerCase();
  return [dateWords(date), voided ? "void" : words, counted(counts.entrants, "entrant"), id]
    .filter(Boolean)
    .join(" · ");
}
