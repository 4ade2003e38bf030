// A finished hand, step by step, through the same view and the same felt as a live one.

import { isDirector } from "../lib/accounts.js";
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { dayAndTime } from "../lib/time.js";
import { isOver, stakesWords } from "../lib/words.js";
import { proofBox, verdictOn } from "../proof/verdict.js";
import { felt } from "../table/felt.js";
import { listenForKeys } from "../table/keys.js";
import { rankingButton } from "../table/ranking.js";
import { stepsOf } from "../table/steps.js";
import { storyBox } from "../table/story.js";

export async function replayPage({ show, signal, account }, tournamentId, table, hand) {
  const { tournament, entry } = await call("LobbyService/GetTournament", { tournamentId });
  const viewpoint =
    isDirector(account) && isOver(tournament) ? "VIEWPOINT_ORGANISER" : "VIEWPOINT_UNSPECIFIED";
  const history = await call("HistoryService/GetHand", { tournamentId, table, hand, viewpoint });
  const steps = stepsOf(history.events, entry?.number);
  const title = `Table ${table}, hand ${hand}`;
  const last = steps.length - 1;
  let [at, verdict] = [0];

  function go(step) {
    at = Math.max(0, Math.min(last, step));
    const { view, lines, known, thrown } = steps[at];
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
        h("div.floor", felt(view, { me: entry?.number, known, thrown })),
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
        h("aside.sheet.side", storyBox(lines), proofBox(verdict)),
      ),
    );
  }

  listenForKeys(signal, (key) => {
    const step = { ARROWLEFT: at - 1, ARROWRIGHT: at + 1, HOME: 0, END: last }[key];
    if (step !== undefined) go(step);
    return step !== undefined;
  });
  go(0);
  verdict = await verdictOn(history, {
    tournamentId,
    table: Number(table),
    hand: Number(hand),
    me: entry?.number,
  });
  go(at);
}
