// A finished hand, step by step, through the same view and the same felt as a live one.

import { isDirector } from "../lib/accounts.js";
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { dayAndTime } from "../lib/time.js";
import { isOver, stakesWords } from "../lib/words.js";
import { felt } from "../table/felt.js";
import { rankingButton } from "../table/ranking.js";
import { listenForKeys } from "../table/room.js";
import { RunOut } from "../table/run-out.js";
import { linesOf, storyBox } from "../table/story.js";
import { after, emptyView } from "../table/view.js";

export async function replayPage({ show, signal, account }, tournamentId, table, hand) {
  const { tournament, entry } = await call("LobbyService/GetTournament", { tournamentId });
  const viewpoint =
    isDirector(account) && isOver(tournament) ? "VIEWPOINT_ORGANISER" : "VIEWPOINT_UNSPECIFIED";
  const history = await call("HistoryService/GetHand", { tournamentId, table, hand, viewpoint });
  const steps = stepsOf(history.events, entry?.number);
  const file = URL.createObjectURL(new Blob([history.phhs], { type: "text/plain" }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(file));
  const title = `Table ${table}, hand ${hand}`;
  const last = steps.length - 1;
  let at = 0;

  function go(step) {
    at = Math.max(0, Math.min(last, step));
    const { view, lines, known } = steps[at];
    // A disabled button would drop the keyboard's focus.
    const button = (text, step) =>
      h("button", { "aria-disabled": step === at, onclick: () => go(step) }, text);
    const slider = {
      type: "range",
      "aria-label": "Step",
      max: last,
      value: at,
      oninput: (event) => go(event.target.valueAsNumber),
    };
    const facts = [title, dayAndTime(history.hand.beginTime), stakesWords(view.hand)];
    show(
      title,
      h(
        "div.room",
        h(
          "header.bar",
          h("h1", h("a", { href: to.tournament(tournamentId, "hands") }, tournament.settings.name)),
          h(
            "p.facts",
            facts.map((fact) => h("span", fact)),
          ),
          rankingButton(view.hand),
        ),
        h("div.floor", felt(view, { me: entry?.number, known })),
        h(
          "div.rail",
          h(
            "div.controls",
            h("div.amount", h("input", slider), h("span", `Step ${at + 1} of ${steps.length}`)),
            h(
              "div.deeds",
              button("First", 0),
              button("Back", Math.max(0, at - 1)),
              button("Forward", Math.min(last, at + 1)),
              button("Last", last),
            ),
          ),
        ),
        h("aside.sheet.side", storyBox(lines), proof(history, file, `table-${table}-hand-${hand}.phhs`)),
      ),
    );
  }

  listenForKeys(signal, (key) => {
    const step = { ARROWLEFT: at - 1, ARROWRIGHT: at + 1, HOME: 0, END: last }[key];
    if (step !== undefined) go(step);
    return step !== undefined;
  });
  go(0);
}

/** A step for each action, each fresh deal of cards or round, and the result. */
function stepsOf(events, me) {
  const steps = [];
  let [view, lines, known] = [emptyView(0), [], {}];
  const runOut = new RunOut();
  events.forEach((event, index) => {
    const before = view.hand;
    if (runOut.pauseBefore(event)) steps.push({ view, lines, known });
    lines = [...lines, ...linesOf(event, view)];
    if (event.cardsReceived) known = { ...known, [event.toEntry]: event.cardsReceived.cards };
    if (!event.cardsReceived || event.toEntry === me) view = after(view, event);
    const state = event.handState;
    const addsNothing =
      events[index - 1]?.acted && state?.round === before.round && state?.phase === before.phase;
    const isDealt = state && state.phase !== "PHASE_SHUFFLE" && state.phase !== "PHASE_SHOWDOWN";
    if (addsNothing) steps.pop();
    if (event.acted || event.handEnded || addsNothing || isDealt) steps.push({ view, lines, known });
  });
  return steps;
}

function proof({ verified, problem }, href, download) {
  return h(
    "div.choices.proof",
    h(
      "strong",
      { class: verified ? "sound" : "problem" },
      verified ? "✓ The proof verifies" : "✗ The proof fails",
    ),
    verified
      ? h("p", "The cards shown are those that the dealer was bound to before the cut.")
      : h("p", problem),
    h(
      "p.quiet",
      "That is the platform's own word. To be sure, run ",
      h("code", "poque verify"),
      " on the history.",
    ),
    h("a.button.small", { href, download }, "Save the history"),
  );
}
