// What a director does with one account's books.

import { sender } from "../../lib/api.js";
import { attempt, notice, workIn } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { counted, figure } from "../../lib/words.js";
import { titleOf } from "../members/directory.js";
import { Amount, reason } from "./asking.js";
import { saveFile } from "./files.js";

export const THE_HOUSE = { id: "house", name: "The house" };

/** Resolves to the answer of AdjustBalance, or to null. */
export async function adjustBalance(member, balance) {
  const [amount, send] = [new Amount(), sender()];
  const done = await workIn("Adjust a balance", {
    draw: (paint) => [
      h("p.typed", h("bdi", titleOf(member)), ` has ${counted(balance, "point")}.`),
      amount.fields(paint),
      reason("The member and the directors can read it.", { required: true }),
      h(
        "p",
        { role: "status" },
        amount.points !== 0 &&
          `They will have ${figure(balance + amount.points)}. The house takes the other side.`,
      ),
    ],
    verb: () => amount.verb,
    act: (typed) =>
      send("CorrectionService/AdjustBalance", {
        accountId: member.id,
        points: amount.required(),
        reason: typed.reason,
      }),
  });
  if (done) notice(`${member.name} now has ${counted(done.balance, "point")}.`);
  return done;
}

/** `lines` are the member's ledger, which is loaded again after a change. */
export function accountButtons(member, lines, paint) {
  async function adjust() {
    if (!(await adjustBalance(member, lines.answer.balance))) return;
    await attempt(lines.load());
    paint();
  }
  const isMember = member !== THE_HOUSE;
  const saving = (kind, words) =>
    h("button", { onclick: () => saveFile(kind, member.id, member.name) }, words);
  return h(
    "div.row",
    isMember && h("button", { onclick: adjust }, "Adjust the balance"),
    saving("ledger", "Save the ledger"),
    isMember && saving("record", "Save the results"),
  );
}
