// What changed a tournament's result: a final deal, corrections after the end, or its being void.

import { h } from "../lib/dom.js";
import { recordTime } from "../lib/time.js";
import { counted, dealWords, figure } from "../lib/words.js";

export function outcomeNotes(tournament) {
  const { voided, revision, corrections } = tournament;
  const earlier = corrections.length > 0 && revision - corrections.length;
  const line = ({ time, text, reason, actor }) =>
    h("li", text, " ", h("span.quiet", h("bdi", reason), " (", h("bdi", actor), `, ${recordTime(time)})`));
  return [
    dealWords(tournament) && h("p.centred.deal", dealWords(tournament)),
    revision > 0 &&
      h(
        "section.corrected",
        h(
          "p",
          h("strong", voided ? "This tournament is void. " : "The result was corrected. "),
          voided ? "All its points have gone back, and it counts for nothing." : `There ${were(revision)}.`,
        ),
        h("ul", corrections.map(line)),
        earlier > 0 && h("p.quiet", `The record has ${figure(earlier)} more.`),
      ),
  ];
}

const were = (count) => `${count === 1 ? "was" : "were"} ${counted(count, "change")} after the end`;
