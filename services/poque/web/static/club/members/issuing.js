// What gives a member a new token. Each resolves to a sentence that says what was done, or to null.

import { call, Refusal } from "../../lib/api.js";
import { workIn } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { tick } from "../../lib/forms.js";
import { token } from "../../lib/session.js";
import { counted, figure } from "../../lib/words.js";
import { confirmed, nameAndTagFields } from "./changes.js";
import { someNames, titleOf } from "./directory.js";
import { pickMembers } from "./picker.js";
import { keepUnsent, whileIssuing } from "./unsent.js";

const OLD_ONE_STOPS = "The old link stops at once, even at a table.";
// The gateway makes 20,000 accounts in one call, and a line may be slow.
export const PATIENT = { patienceMs: 120_000 };

/** Those that had accounts already come back with no token. */
export function createAccounts(director, accounts) {
  return whileIssuing(async () => {
    const made = (await call("AccountService/CreateAccounts", { accounts }, PATIENT)).accounts;
    keepUnsent(director, made, { isNew: true });
    return made;
  });
}

export function addMember(director) {
  return workIn("Add a member", {
    draw: () => [
      nameAndTagFields(),
      tick("A director, who can do all that you can", { name: "director" }),
      tick("A bot: a program plays for it", { name: "bot" }),
    ],
    verb: () => "Add",
    async act(fields) {
      const role = fields.director ? "ROLE_DIRECTOR" : "ROLE_PLAYER";
      const wanted = { name: fields.name, tag: fields.tag, bot: Boolean(fields.bot), role };
      const [made] = await createAccounts(director, [wanted]);
      if (made.token) return `${made.account.name} is a member.`;
      const advice = made.account.retired ? "Bring them back" : "Give them a new link";
      const message = `${titleOf(made.account)} has an account already. ${advice}, or give a namesake another address.`;
      throw new Refusal("already_exists", "ACCOUNT_EXISTS", message);
    },
  });
}

function reissueTo(director, { id }) {
  return whileIssuing(async () => {
    const issued = await call("AccountService/ReissueToken", { accountId: id });
    keepUnsent(director, [issued]);
    return issued.token;
  });
}

export function reissue(member, director) {
  return confirmed(member, {
    title: "Give them a new link?",
    verb: "Make a new link",
    terms: member.revoked ? "They can sign in again with it." : OLD_ONE_STOPS,
    async act() {
      await reissueTo(director, member);
      return `${member.name} has a new link.`;
    },
  });
}

export function reissueOwn(member, director) {
  return confirmed(member, {
    title: "Replace your own link?",
    verb: "Make a new link",
    terms:
      "This tab stays signed in, and your other devices are signed out. If you signed in by the link that the " +
      "platform printed, that stops too, and so does its director.token. Save the new link before you go.",
    async act() {
      location.hash = `#token=${await reissueTo(director, member)}&club=members`;
      return null;
    },
  });
}

/** For signing in on another device. The tab has the token, so none need be issued. */
export function showOwn(member, director) {
  keepUnsent(director, [{ account: member, token: token() }]);
  return "Your own link is with the invitations.";
}

export async function reissueMany(director) {
  const left = await pickMembers("Who needs a new link?", { many: true, except: [director.id] });
  if (!left) return null;
  const { length } = left;
  let repaint;
  return workIn("New links", {
    draw(paint) {
      repaint = paint;
      return [
        h("p.typed", "For ", someNames(left), ". ", OLD_ONE_STOPS),
        left.length < length && h("p.quiet", `${figure(length - left.length)} of ${figure(length)} done.`),
      ];
    },
    verb: () => `Make ${counted(left.length, "new link")}`,
    // After a refusal, the next press goes on from where this stopped.
    async act() {
      while (left.length) {
        await reissueTo(director, left[0]);
        left.shift();
        repaint();
      }
      return `${counted(length, "new link")} made.`;
    },
  });
}
