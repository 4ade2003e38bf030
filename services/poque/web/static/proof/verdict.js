// What is said of a hand's proof: what this browser checked, and what it did not.

import { h } from "../lib/dom.js";
import { save } from "../lib/files.js";
import { counted } from "../lib/words.js";
import { packsSeen, seenFile } from "./seen.js";

/** `history` is GetHand's answer for `{tournamentId, table, hand}`. `me` is the viewer's entry, if they have one. */
export async function verdictOn(history, { tournamentId, table, hand, me }) {
  // The libraries are large, and most visits to a table need none of them.
  const [checker, seen] = await Promise.all([
    import("./check.js").catch(() => null),
    packsSeen(tournamentId),
  ]);
  const found = checker?.checkProof(history, { table, hand, me }, seen) ?? { isUnchecked: true };
  const ownWord = history.verified ? undefined : `The platform itself says: ${history.problem}`;
  const files = [
    ["Save the history", () => save(`table-${table}-hand-${hand}.phhs`, history.phhs)],
    seen.length > 0 && ["Save what this browser saw", () => save("seen.jsonl", seenFile(seen))],
  ];
  return { ...found, problem: found.problem ?? ownWord, files: files.filter(Boolean) };
}

/** The verdict is undefined until the check is done. */
export function proofBox(verdict) {
  if (!verdict) return h("div.choices.proof", h("strong", { role: "status" }, "Checking the proof…"));
  const { problem, isUnchecked, files } = verdict;
  const [heading, details] = problem
    ? [h("strong.problem", { role: "status" }, "✗ The proof fails"), h("p", problem)]
    : isUnchecked
      ? [
          h("strong", { role: "status" }, "The proof is not checked"),
          h("p", "The checker did not load. Reload to try again."),
        ]
      : [h("strong.sound", { role: "status" }, "✓ The proof verifies in this browser"), findings(verdict)];
  return h(
    "div.choices.proof",
    heading,
    details,
    h(
      "p.quiet",
      "The order of dealing is not checked here. For that, run ",
      h("code", "poque verify"),
      " on the history.",
    ),
    h(
      "div.row",
      files.map(([words, onclick]) => h("button.small", { type: "button", onclick }, words)),
    ),
  );
}

function findings(verdict) {
  const { packs, hasSeeds, promised } = verdict;
  const commitments = packs > 1 ? `all ${packs} of the dealer's commitments` : "the dealer's commitment";
  return h(
    "ul",
    h("li", `${hasSeeds ? "The seed of each pack gives" : "What is opened gives"} ${commitments}.`),
    h("li", cardsWords(verdict)),
    h("li", { class: promised < packs && "unwitnessed" }, seenWords(verdict)),
    verdict.cuts === 0 && h("li.unwitnessed", "No one cut, so the dealer alone chose the order."),
  );
}

function cardsWords({ cards, cuts, hasReshuffle }) {
  if (cards === 0) return "No card is shown, so none is opened.";
  const shown =
    cards > 1 ? `The ${cards} cards shown are opened ones` : "The one card shown is an opened one";
  if (hasReshuffle) return `${shown}, from the deal or its reshuffle.`;
  return `${shown}, from the top of the pack${cuts > 0 ? ` after ${counted(cuts, "cut")}` : ""}.`;
}

function seenWords({ packs, promised, cutByMe }) {
  const [which, them] = packs > 1 ? ["these commitments", "they were"] : ["this commitment", "it was"];
  if (promised === 0) {
    return `This browser did not see ${which} before the deal, so you have only the platform's word that ${them} made then.`;
  }
  const saw = `This browser saw ${promised < packs ? `only ${promised} of ` : ""}${which} before the deal`;
  if (cutByMe === 0) return `${saw}. It made no cut of yours.`;
  return `${saw}, and your own cut is in ${cutByMe < packs ? `${cutByMe} of the packs` : "the proof"}.`;
}
