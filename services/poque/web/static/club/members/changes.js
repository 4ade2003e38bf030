// What a director does to one member. Each resolves to a sentence that says what was done, or to null.

import { isDirector } from "../../lib/accounts.js";
import { call, insist } from "../../lib/api.js";
import { workIn } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { field, tick } from "../../lib/forms.js";
import { nameAndTag, titleOf } from "./directory.js";
import { pickMembers } from "./picker.js";
import { dropUnsent } from "./unsent.js";

export function nameAndTagFields({ name, tag } = {}) {
  const hint = "It tells namesakes apart. Only they and directors see it.";
  return [
    field("Name", { name: "name", value: name, required: true, maxlength: 64, autocomplete: "off" }),
    field(
      "Email or member's number",
      { name: "tag", value: tag, maxlength: 128, autocomplete: "off" },
      { hint },
    ),
  ];
}

/** Says what follows from a change, and makes it if the director agrees. */
export function confirmed(member, { title, verb, terms, act }) {
  return workIn(title, { draw: () => [h("p", nameAndTag(member)), h("p", terms)], verb: () => verb, act });
}

async function update({ id }, fields) {
  return (await insist("AccountService/UpdateAccount", { accountId: id, ...fields })).account;
}

export function edit(member) {
  return workIn("Name and address", {
    draw: () => [
      nameAndTagFields(member),
      h("p.quiet", "Their link, points and record stay. Change their line in your own roster too."),
    ],
    verb: () => "Save",
    act: async ({ name, tag }) => `The account is now ${titleOf(await update(member, { name, tag }))}.`,
  });
}

export function changeRole(member) {
  const [role, verb, terms] = isDirector(member)
    ? ["player", "Make a player", "They keep their link and record, and can no longer run the club."]
    : [
        "director",
        "Make a director",
        "They can then do all that you can: see every address and balance, see every card of finished events, " +
          "and change or erase any account, yours too.",
      ];
  const act = async () => {
    await update(member, { role: `ROLE_${role.toUpperCase()}` });
    return `${member.name} is now a ${role}.`;
  };
  return confirmed(member, { title: `${verb}?`, verb, terms, act });
}

export function retire(member) {
  return confirmed(member, {
    title: "Retire this member?",
    verb: "Retire",
    terms:
      "They are taken out of events that have not started, with a refund, and can enter no more. Their record " +
      "stays, and you can bring them back.",
    act: async () => `${(await update(member, { retired: true })).name} has retired.`,
  });
}

export function bringBack(member) {
  return confirmed(member, {
    title: "Bring this member back?",
    verb: "Bring back",
    terms: "They can enter events again. They are not put back into any that is open already.",
    act: async () => `${(await update(member, { retired: false })).name} is a member again.`,
  });
}

export function revoke(member) {
  return confirmed(member, {
    title: "Revoke their link?",
    verb: "Revoke",
    terms: "They are signed out everywhere at once, even at a table, until you give them a new link.",
    async act() {
      await insist("AccountService/RevokeToken", { accountId: member.id });
      return `The link of ${member.name} no longer works.`;
    },
  });
}

export async function merge(member, director) {
  const picked = await pickMembers("Which other account is theirs?", { except: [member.id], retired: true });
  if (!picked) return null;
  const pair = [member, ...picked];
  const option = (account) =>
    h(
      "label",
      h("input", { type: "radio", name: "stays", value: account.id, required: true }),
      nameAndTag(account),
    );
  return workIn("Merge two accounts", {
    draw: () => [
      h("fieldset.picker.short", h("legend", "Which one stays?"), pair.map(option)),
      h(
        "p",
        "It keeps its name, address, role and link, and has the points, results and entries of both. The " +
          "other's link stops. ",
        h("strong", "This cannot be undone."),
      ),
    ],
    verb: () => "Merge",
    async act({ stays }) {
      const [heir, going] = member.id === stays ? pair : [...pair].reverse();
      await call("AccountService/MergeAccounts", { accountId: going.id, intoAccountId: heir.id });
      dropUnsent(director, ({ id }) => id === going.id);
      return `${titleOf(going)} is merged into ${titleOf(heir)}.`;
    },
  });
}

export function erase(member) {
  return workIn("Erase this member?", {
    draw: () => [
      h("p", nameAndTag(member)),
      h(
        "p",
        "Their name and address leave everything that is stored, but for earlier backups, and their link stops. " +
          "Their points and places stay, under a label. Remove their line from your own roster too.",
      ),
      tick("I know that this cannot be undone", { required: true }),
    ],
    verb: () => "Erase",
    async act() {
      const { account } = await insist("AccountService/EraseAccount", { accountId: member.id });
      return `The account is now ${account.name}.`;
    },
  });
}
