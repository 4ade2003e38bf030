// Putting a finished tournament right. The platform says what each correction will change before it is made.

import { call, insist, Refusal, sender } from "../lib/api.js";
import { attempt, notice, workIn } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { ledger, linkedName, named, nameWords, Pages } from "../lib/lists.js";
import { figure, isOver, ordinal } from "../lib/words.js";
import { momentCell, signed } from "../pieces/figures.js";
import { Amount, publicReason } from "./books/asking.js";
import { showInClub } from "./frame.js";
import { tournamentTitle } from "./tournaments.js";

const isDisqualified = (entry) => entry.state === "ENTRY_STATE_DISQUALIFIED";
const placeWords = (entry) => (isDisqualified(entry) ? "Disqualified" : ordinal(entry.place));

export async function correctionsPage({ show }, tournamentId) {
  const entries = new Pages("LobbyService/ListEntries", "entries", { tournamentId });
  let tournament;

  async function refresh() {
    [{ tournament }] = await Promise.all([
      call("LobbyService/GetTournament", { tournamentId }),
      entries.load(),
    ]);
    paint();
  }

  const doing = (correct, subject) => async () => {
    if (!(await attempt(correct(subject)))) return;
    notice("The correction is made.");
    await attempt(refresh());
  };

  function paint() {
    const why = whyNot(tournament);
    const button = (words, correct, entry) =>
      h(
        "button.small",
        { "aria-label": `${words} ${nameWords(entry)}`, onclick: doing(correct, entry) },
        words,
      );
    const columns = {
      Player: (entry) => [linkedName(entry), entry.place > 0 && h("small.quiet.aside", placeWords(entry))],
      "#Prize": (entry) => entry.prize > 0 && figure(entry.prize),
      "#Adjusted":
        entries.items.some((entry) => entry.adjustment) &&
        ((entry) => entry.adjustment !== 0 && signed(entry.adjustment)),
      "#Correct":
        !why &&
        ((entry) =>
          h(
            "div.row.end.acts",
            entry.accountId && button("Adjust", adjust, entry),
            !isDisqualified(entry) && button("Disqualify", disqualify, entry),
          )),
    };
    showInClub(
      show,
      "ledger",
      "Corrections",
      h("h2", h("a", { href: to.tournament(tournamentId) }, tournamentTitle(tournament))),
      h(
        "p",
        why || "A correction adds lines to the record and the ledger. Seasons and ratings then follow it.",
      ),
      ledger(entries.items, columns, "No one entered."),
      entries.buttons(paint),
      !why && h("div.row", h("button", { onclick: doing(makeVoid, tournament) }, "Void the tournament")),
      h("h2.ruled", "Corrections so far"),
      madeSoFar(tournament),
    );
  }

  await refresh();
}

function whyNot(tournament) {
  if (tournament.voided)
    return "This tournament is void. All its points have gone back, and it takes no more corrections.";
  if (!isOver(tournament))
    return "Only a tournament that has finished can be corrected. Until then, direct it from its page.";
  return (
    /CANCELLED/.test(tournament.state) && "This tournament was cancelled, and all its points have gone back."
  );
}

function madeSoFar({ id, corrections, revision }) {
  const columns = {
    What: (line) => h("span.sentence", line.text, h("small.quiet.aside", line.reason)),
    By: (line) => h("bdi.title", line.actor),
    When: (line) => momentCell(line.time),
  };
  return [
    ledger(corrections.toReversed(), columns, "There has been none."),
    revision > corrections.length &&
      h("p", h("a", { href: to.tournament(id, "record") }, "The record has the earlier ones.")),
  ];
}

function makeVoid({ id, settings }) {
  return confirmForGood({
    title: "Void the tournament",
    words: `${settings.name} will count for no season or rating. Its places stay on show, and every point goes back.`,
    verb: "Void it for good",
    kind: "void",
    method: "VoidTournament",
    request: { tournamentId: id },
  });
}

function disqualify(entry) {
  return confirmForGood({
    title: "Disqualify a player",
    words: `${nameWords(entry)} goes to last place with no prize, and is not refunded.`,
    verb: "Disqualify for good",
    kind: "disqualify",
    method: "DisqualifyAfterEnd",
    request: { tournamentId: entry.tournamentId, entry: entry.number },
  });
}

async function confirmForGood({ title, words, verb, kind, method, request }) {
  const preview = () => insist("CorrectionService/PreviewCorrection", { ...request, kind });
  const send = sender();
  let [shown, isSent] = [await preview(), false];
  return workIn(title, {
    draw: () => [
      h("p.typed", words, " ", h("strong", "It cannot be undone.")),
      publicReason({ required: true }),
      changesTable(shown),
    ],
    verb: () => verb,
    async act(typed) {
      // Another director may have been at it. Once it is sent, the difference may be our own doing.
      const [before, now] = [shown, isSent ? shown : await preview()];
      shown = now;
      if (JSON.stringify(before) !== JSON.stringify(now)) {
        throw new Refusal(
          "aborted",
          "CHANGED",
          "The tournament was corrected meanwhile. Look at the changes again.",
        );
      }
      isSent = true;
      return send(`CorrectionService/${method}`, { ...request, reason: typed.reason });
    },
  });
}

function changesTable({ changes, totalSize, housePoints }) {
  const rows = changes.map((change) => ({ ...change.before, change }));
  const from = (words) => (row) => {
    const [before, after] = [row.change.before, row.change.after].map(words);
    return before === after ? before : [h("span.unbroken", `${before} →`), " ", h("strong", after)];
  };
  const columns = {
    Player: (row) => [named(row), h("small.aside", from(placeWords)(row))],
    Prize: from((entry) => figure(entry.prize)),
    "#Balance": ({ change }) => change.points !== 0 && signed(change.points),
  };
  return [
    ledger(rows, columns, "No place or balance changes."),
    totalSize > rows.length &&
      h("p.quiet", `It changes ${figure(totalSize - rows.length)} more players too.`),
    housePoints !== 0 && h("p", `The house's balance: ${signed(housePoints)}`),
  ];
}

function adjust(entry) {
  const [amount, send] = [new Amount(), sender()];
  const request = { tournamentId: entry.tournamentId, entry: entry.number };
  return workIn("Adjust a player's points", {
    draw: (paint) => [
      h(
        "p.typed",
        `For ${nameWords(entry)}. Places, prizes and season points stay. To undo it, make its opposite.`,
      ),
      amount.fields(paint),
      publicReason({ required: true }),
      h(
        "p",
        { role: "status" },
        amount.points !== 0 &&
          `Their balance: ${signed(amount.points)}. The house's: ${signed(-amount.points)}.`,
      ),
    ],
    verb: () => amount.verb,
    act: (typed) =>
      send("CorrectionService/AdjustEntry", { ...request, points: amount.required(), reason: typed.reason }),
  });
}
