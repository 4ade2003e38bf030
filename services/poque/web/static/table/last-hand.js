// The table's finished hands, looked at without leaving it.

import { call, Refusal } from "../lib/api.js";
import { tell } from "../lib/dialogs.js";
import { h, render } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { named, tellApart } from "../lib/lists.js";
import { upCards } from "../lib/streets.js";
import { capital, figure, handWords } from "../lib/words.js";
import { arranged } from "../pieces/cards.js";
import { cardRow, gainOf } from "../pieces/in-small.js";
import { proofBox, verdictOn } from "../proof/verdict.js";
import { stepsOf } from "./steps.js";

let isMyTurn = false;
let repaint = null;

/** `number` is that of the last hand that the table has finished. Without one the button is disabled. */
export function lastHandButton(tournamentId, table, number) {
  const onclick = () => showHands(tournamentId, table, number);
  return h("button.small", { type: "button", disabled: !(number > 0), onclick }, "Last hand");
}

/** A seat says whether its player must act, which the dialog would otherwise hide. */
export function noteTurn(isOpen) {
  if (isOpen === isMyTurn) return;
  isMyTurn = isOpen;
  repaint?.();
}

// A seat that is left does not say that its turn has gone with it.
addEventListener("hashchange", () => noteTurn(false));

async function showHands(tournamentId, table, latest) {
  if (repaint) return;
  const closed = tell("The last hand", h("div.last-hand"));
  const sheet = [...document.querySelectorAll("dialog .last-hand")].at(-1);
  let looking;

  const paint = () => {
    const { hand, history, verdict, problem } = looking;
    const turnTo = (words, number, isThere) =>
      h(
        "button.small",
        { type: "button", "aria-disabled": !isThere, onclick: () => isThere && lookAt(number) },
        words,
      );
    const replayer = { href: to.hand(tournamentId, table, hand), target: "_blank" };
    render(
      sheet,
      h(
        "div.called",
        { role: "alert" },
        isMyTurn && [h("strong", "It is your turn."), h("button.brass", "Back to the table")],
      ),
      h(
        "div.row.turning",
        turnTo("Earlier", hand - 1, hand > 1),
        h("h3", { "aria-live": "polite" }, `Hand ${figure(hand)}`),
        turnTo("Later", hand + 1, hand < latest),
      ),
      history
        ? [...account(looking), h("p", h("a", replayer, "Step through it in a new tab")), proofBox(verdict)]
        : h("p", { class: problem ? "problem" : "quiet" }, problem ?? "Fetching the hand…"),
    );
  };

  async function lookAt(hand) {
    const wanted = (looking = { hand });
    paint();
    try {
      const history = await call("HistoryService/GetHand", { tournamentId, table, hand });
      const me = history.events.find((event) => event.cardsReceived)?.toEntry;
      Object.assign(wanted, { history, me, end: stepsOf(history.events, me).at(-1) });
      paint();
      wanted.verdict = await verdictOn(history, { tournamentId, table, hand, me });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      wanted.problem = error.message;
    }
    paint();
  }

  repaint = paint;
  lookAt(latest);
  await closed;
  repaint = null;
}

function account({ history, me, end: { view, lines } }) {
  const line = (who) => {
    const { entry } = who;
    const shown = view.shown[entry];
    const { showing, folded } = view.hand.players.find((player) => player.entry === entry);
    const cards = entry === me ? view.cards : (shown?.cards ?? (folded ? [] : showing));
    return h(
      "li",
      h("div.who", named(who), gainOf(who)),
      cardRow(upCards(view.hand.game) > 0 ? cards : arranged(cards), `Cards of ${who.name}`),
      h("small.quiet", fateOf(entry, folded, view)),
    );
  };
  const told = lines
    .filter(({ kind }) => kind !== "handBegan")
    .map(({ text, kind }) => h("p", { class: kind }, text));
  return [
    h("div.row.centred", cardRow(view.hand.board, "The board")),
    h("ul.hand-players", tellApart(history.hand.players).map(line)),
    h("details.fold", h("summary", "How it went"), h("div.story", h("div", told))),
  ];
}

function fateOf(entry, hasFolded, { hand, shown, mucked }) {
  if (shown[entry]) return shown[entry].openers ? "Openers" : capital(handWords(shown[entry]));
  if (mucked.includes(entry)) return "Mucked";
  if (hand.moves.some((move) => move.entry === entry && move.kind === "ACTION_KIND_LOOK")) return "Looked";
  return hasFolded && "Folded";
}
