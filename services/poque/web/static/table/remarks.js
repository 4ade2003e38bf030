// What is said under a player's plate, and the clock of the one whose turn it is.

import { classes, h } from "../lib/dom.js";
import { clockFace, msUntil } from "../lib/time.js";
import { capital } from "../lib/words.js";
import { mishapRemark } from "./mishaps.js";
import { completes } from "./story.js";

const HURRY_MS = 8000;
const SAID = {
  ACTION_KIND_CHECK: "Checks",
  ACTION_KIND_CALL: "Calls",
  ACTION_KIND_RAISE: "Raises",
};

/** At most two short parts, since a seat has room for two lines. */
export function remarkOn(view, person) {
  const [first, second] = partsOf(view, person).filter(Boolean);
  return first && h("span.remark", h("span", first), second && [" ", second]);
}

function partsOf(view, person) {
  const { hand, shown, result, turnClock } = view;
  if (!person.isDealtIn) return [person.sittingOut ? "Sitting out" : hand && !result && "Next hand"];
  if (shown[person.entry]?.openers) return ["Openers"];
  if (shown[person.entry]?.description) return handName(shown[person.entry]);
  if (hand.toAct === person.entry) return turnClock ? timeLeft(turnClock) : ["To act"];
  return [standing(view, person), !result && mishapRemark(hand, person.entry)];
}

/** Beside a low, the high hand is given by its kind alone. */
function handName({ description, lowDescription }) {
  if (!lowDescription) return [capital(description)];
  const kind = h("span", { title: capital(description) }, capital(description.split(",")[0]));
  return [kind, h("span.low", capital(lowDescription))];
}

function standing({ hand, mucked, said, result }, { entry, drew, folded, stack, sittingOut }) {
  if (hand.moves.some((move) => move.entry === entry && move.kind === "ACTION_KIND_LOOK"))
    return "Looked, is out";
  if (mucked.includes(entry)) return "Mucked";
  if (folded) return sittingOut ? "Sitting out" : "Folded";
  const draw = drew !== undefined && (drew ? `Drew ${drew}` : "Stood pat");
  const deeds = result ? [] : [draw, stack === 0 ? "All-in" : saying(said[entry], hand)];
  return deeds.filter(Boolean).join(" · ") || (sittingOut && "Sitting out");
}

function saying(move, hand) {
  if (move?.kind === "ACTION_KIND_CHECK" && (hand.needsOpeners || (hand.opener && hand.round === 1)))
    return "Passes";
  if (move?.bringIn) return "Brings it in";
  if (move?.kind === "ACTION_KIND_RAISE" && completes(hand, move.amount)) return "Completes";
  const first = hand.moves.find((each) => each.round === hand.round && each.kind === "ACTION_KIND_RAISE");
  const isFirstBet = move && move.entry === first?.entry && move.amount === first.amount;
  if (isFirstBet && (hand.round > 1 || !hand.stakes.blind)) return "Bets";
  return SAID[move?.kind];
}

/** The turn's own time runs first, and after it the time bank. */
function readTurn({ deadline, bankTime = deadline }) {
  const bankMs = Date.parse(deadline) - Date.parse(bankTime);
  const isInBank = bankMs > 0 && msUntil(bankTime) <= 0;
  return { leftMs: msUntil(isInBank ? deadline : bankTime), bankMs, isInBank };
}

function timeLeft(turnClock) {
  const { leftMs, bankMs, isInBank } = readTurn(turnClock);
  return [
    h("span", { role: "timer" }, isInBank ? "Time bank " : "To act ", clockFace(leftMs)),
    !isInBank && bankMs > 0 && h("span.bank", `Bank ${clockFace(bankMs)}`),
  ];
}

export function fuse(turnClock, turnMs) {
  const { leftMs, bankMs, isInBank } = readTurn(turnClock);
  const share = Math.max(0, Math.min(1, leftMs / (isInBank ? bankMs : turnMs)));
  return h("span.fuse", {
    "--left": share.toFixed(3),
    class: classes({ hurried: isInBank || leftMs < HURRY_MS }),
  });
}
