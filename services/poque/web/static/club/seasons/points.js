// A season's points and its end, as a director changes them.

import { sender } from "../../lib/api.js";
import { workIn } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { ledger, linkedName, nameWords } from "../../lib/lists.js";
import { counted, figure, priceOf } from "../../lib/words.js";
import { signed } from "../../pieces/figures.js";
import { finalSection } from "../../season/final.js";
import { Amount, publicReason } from "../books/asking.js";
import { pickMembers } from "../members/picker.js";

export function pointsSection(standings, doing, paint) {
  const { season, rows } = standings;
  async function adjustAnyone() {
    const [member] = (await pickMembers("Whose season points?", { retired: true })) ?? [];
    const row = member && rows.find((each) => each.accountId === member.id);
    return member && adjust(season, row ?? { accountId: member.id, name: member.name });
  }
  const columns = {
    "#Rank": (row) => row.rank,
    Player: linkedName,
    "#Points": (row) => [
      figure(row.points),
      row.adjustment !== 0 && h("small.quiet.aside", `with ${signed(row.adjustment)}`),
    ],
    "#Change": (row) =>
      row.accountId &&
      h(
        "button.small",
        { "aria-label": `Adjust ${nameWords(row)}`, onclick: doing(() => adjust(season, row)) },
        "Adjust",
      ),
  };
  return [
    h("div.row", h("button", { onclick: doing(adjustAnyone) }, "Adjust anyone's points")),
    ledger(standings.shown, columns, "No one has points yet."),
    standings.moreButton(paint),
  ];
}

function adjust(season, row) {
  const [amount, send] = [new Amount({ isWhole: false }), sender()];
  const isRanked = row.points !== undefined;
  return workIn("Adjust season points", {
    draw: (paint) => [
      h(
        "p.typed",
        h("bdi", nameWords(row)),
        isRanked && ` has ${counted(row.points, "point")}`,
        ". No balance changes.",
      ),
      amount.fields(paint),
      publicReason({ required: true }),
      h(
        "p",
        { role: "status" },
        isRanked && amount.points !== 0 && `They will have ${figure(row.points + amount.points)}.`,
      ),
    ],
    verb: () => amount.verb,
    act: (typed) =>
      send("SeasonService/AdjustSeasonPoints", {
        seasonId: season.id,
        accountId: row.accountId,
        points: amount.required(),
        reason: typed.reason,
      }),
  });
}

export function endSection(standings, doing) {
  const { season, rows } = standings;
  const { final } = season.settings;
  const called = new Set(season.finalists.map((each) => each.accountId));
  const isStale = called.size > 0 && rows.some((row) => row.inLine && !called.has(row.accountId));
  const verb = season.endTime ? "Call the leaders again" : "End the season";
  return [
    final
      ? finalSection(standings)
      : h("p", "This season has no final. You can give it one in its settings."),
    isStale && h("p.problem", "The leaders have changed since they were called."),
    (final || !season.endTime) &&
      h("div.row", h("button", { onclick: doing(() => end(standings, verb)) }, verb)),
  ];
}

function end({ season, rows, final }, title) {
  const send = sender();
  const leaders =
    rows
      .filter((row) => row.inLine)
      .map(nameWords)
      .join(", ") || "no one";

  const price = final ? counted(priceOf(final.settings), "point") : "the buy-in";
  const how =
    season.settings.final?.entry === "enter"
      ? `entered in the final, and each charged ${price}`
      : "invited to the final";
  return workIn(title, {
    draw: () => [
      season.endTime
        ? h("p", "No one who has had an entry gets another, and no one is taken out.")
        : h(
            "p",
            "No night that starts from now on will count, unless you add it. ",
            h("strong", "It cannot be undone."),
          ),
      season.settings.final &&
        h(
          "p.typed",
          `Once its last night has finished, its leaders are ${how}. As things stand: ${leaders}.`,
        ),
      publicReason(),
    ],
    verb: () => (season.endTime ? "Call them" : "End it for good"),
    act: (typed) => send("SeasonService/EndSeason", { seasonId: season.id, reason: typed.reason }),
  });
}
