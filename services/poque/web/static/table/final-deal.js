// A final deal: proposing one, and all its terms before it is accepted.

import { ask } from "../lib/dialogs.js";
import { classes, h } from "../lib/dom.js";
import { named, tellApart } from "../lib/lists.js";
import { counted, figure, isIn, isLive } from "../lib/words.js";

const METHODS = {
  FINAL_DEAL_METHOD_ICM: { name: "ICM", rule: "By each stack's chance of each place (ICM)" },
  FINAL_DEAL_METHOD_CHIPS: { name: "chips", rule: "The lowest prize each, and the rest by chips" },
};

export function dealOnOffer({ tournament, entry }) {
  const deal = tournament.finalDeal;
  return isLive(tournament) && isIn(entry) && deal?.state === "FINAL_DEAL_STATE_PROPOSED" ? deal : null;
}

export function mayProposeDeal(room) {
  const { tournament } = room;
  const isFinalTable = isLive(tournament) && !tournament.entriesOpen && tournament.counts.tables === 1;
  return isFinalTable && !tournament.settings.satellite && !dealOnOffer(room);
}

export async function proposeDeal(own) {
  const method = ([value, { rule }], place) =>
    h("label", h("input", { type: "radio", name: "method", value, checked: place === 0 }), rule);
  const answer = await ask(
    "A final deal",
    "Propose",
    h("p", "If every player agrees, play stops and you share the prizes that are left."),
    Object.entries(METHODS).map(method),
  );
  if (answer) own.request("ProposeFinalDeal", answer);
}

/** Who proposes what. */
export function proposal({ view, entry }, { proposer, method, shares }) {
  const who = shares.find((share) => share.entry === proposer) ??
    view.names[proposer] ?? { name: "A player" };
  const deal = ` a final deal by ${METHODS[method].name}.`;
  return proposer === entry.number ? ["You propose", deal] : [named(who), " proposes", deal];
}

export function declineButton(deal, own, selector = "button") {
  const onclick = () => own.request("AnswerFinalDeal", { number: deal.number, accept: false });
  return h(selector, { guard: deal.number, onclick }, "Play on");
}

/** It lies over the table, where no hand is in play once the shares are known. */
export function dealSheet(room, own, deal) {
  tellApart(deal.shares);
  const mine = deal.shares.find((share) => share.entry === room.entry.number);
  const agreed = deal.shares.filter((share) => share.accepted).length;
  const row = (share) =>
    h(
      "tr",
      { class: classes({ mine: share === mine }) },
      h("th", { scope: "row" }, named(share)),
      h("td.figure", figure(share.chips)),
      h("td.figure", figure(share.prize)),
      h("td.figure", share.accepted && h("span", { role: "img", "aria-label": "agrees" }, "✓")),
    );
  const heading = (text, place) => h("th", { scope: "col", class: place > 0 && "figure" }, text);
  const accept = {
    guard: deal.number,
    disabled: !mine || mine.accepted,
    onclick: () => own.request("AnswerFinalDeal", { number: deal.number, accept: true }),
  };
  return h(
    "section.sheet.final-deal",
    { key: deal.number, "aria-label": "The final deal", tabindex: -1 },
    h("header", h("h2", proposal(room, deal)), h("p", `${METHODS[deal.method].rule}.`)),
    h(
      "table",
      h("thead", h("tr", ["Player", "Chips", "Points", h("span.unseen", "Answer")].map(heading))),
      h("tbody", deal.shares.map(row)),
    ),
    h(
      "footer",
      h(
        "p",
        `${agreed} of ${deal.shares.length} agree. If all do, play ends. `,
        h("span", { role: "timer" }, room.lapseWords(deal.deadline)),
      ),
      h(
        "div.deeds",
        declineButton(deal, own),
        h(
          "button.brass",
          accept,
          mine?.accepted ? "You have accepted" : "Accept the deal",
          mine && h("small", ` for ${counted(mine.prize, "point")}`),
        ),
      ),
    ),
  );
}
