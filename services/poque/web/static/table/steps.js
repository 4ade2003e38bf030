// A finished hand as the steps of a replay, through the same view and the same story as a live one.

import { RunOut } from "./run-out.js";
import { linesOf } from "./story.js";
import { after, emptyView } from "./view.js";

/**
 * A step for each action, each fresh deal of cards or round, and the result. Each is `{view, lines}`, and by entry
 * the cards that are `known` and those of them that are being `thrown` away.
 */
export function stepsOf(events, me) {
  const steps = [];
  let [view, lines, known, thrown] = [emptyView(0), [], {}, {}];
  const runOut = new RunOut();
  const step = () => steps.push({ view, lines, known, thrown });
  events.forEach((event, index) => {
    const { acted, cardsReceived, handState: state, toEntry } = event;
    const before = view.hand;
    if (runOut.pauseBefore(event)) step();
    lines = [...lines, ...linesOf(event, cardsReceived ? { ...view, cards: known[toEntry] ?? [] } : view)];
    if (acted?.move.kind === "ACTION_KIND_DRAW" && acted.move.amount > 0) {
      const { entry } = acted.move;
      thrown = { ...thrown, [entry]: discards(known[entry], entry, events.slice(index)) };
    }
    if (cardsReceived)
      [known, thrown] = [
        { ...known, [toEntry]: cardsReceived.cards },
        { ...thrown, [toEntry]: [] },
      ];
    if (!cardsReceived || toEntry === me) view = after(view, event);
    const addsNothing =
      events[index - 1]?.acted && state?.round === before.round && state?.phase === before.phase;
    const isDealt = state && state.phase !== "PHASE_SHUFFLE" && state.phase !== "PHASE_SHOWDOWN";
    if (addsNothing) steps.pop();
    if (acted || event.handEnded || addsNothing || isDealt) step();
  });
  return steps;
}

/** No event names them: they are the cards that the player is next seen without. */
function discards(held = [], entry, later) {
  const kept =
    later.find((event) => event.cardsReceived && event.toEntry === entry)?.cardsReceived.cards ?? held;
  return held.filter((card) => !kept.includes(card));
}
