// Muting speakers and saving the chat, and for a director, silencing them or all.

import { pickMembers } from "../club/members/picker.js";
import { direct } from "../directing/asking.js";
import { isDirector } from "../lib/accounts.js";
import { insist } from "../lib/api.js";
import { attempt, notice, tell } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { save } from "../lib/files.js";
import { choice } from "../lib/forms.js";
import { named, tellApart } from "../lib/lists.js";
import { isolated, isOver } from "../lib/words.js";
import { channelWords } from "./channels.js";

/** Lists `speakers` and those who are muted. Each button closes the dialog. */
export async function chatOptions(chat, tournament, speakers) {
  const muted = (await attempt(insist("ChatService/ListMutes", {})))?.speakers;
  if (!muted || document.querySelector("dialog")) return;
  const people = new Map([...speakers, ...muted].map((each) => [each.accountId, each]));
  people.delete(chat.account.id);
  const directs = isDirector(chat.account) && !isOver(tournament);
  const button = (text, onclick) => h("button.small", { guard: text, onclick }, text);
  const row = (speaker) => {
    const isMuted = muted.some((each) => each.accountId === speaker.accountId);
    return h(
      "li.row",
      named(speaker),
      button(isMuted ? "Unmute" : "Mute", () => setMute(chat, speaker, !isMuted)),
      directs && button("Silence", () => silence(tournament, speaker)),
    );
  };
  tell(
    "Chat",
    h(
      "p",
      "A mute keeps someone's lines from you in every tournament, and they are not told. It does not hide a director's.",
    ),
    people.size
      ? h("ul.speakers", tellApart([...people.values()]).map(row))
      : h("p.quiet", "No one else has spoken."),
    h(
      "div.row",
      button("Save the chat", () => attempt(saveChat(chat))),
      directs && button("Silence a member", () => silenceMember(tournament)),
      directs && button(`Turn chat ${tournament.chatOff ? "on" : "off"}`, () => switchChat(tournament)),
    ),
  );
}

async function setMute(chat, { accountId, name }, isMuted) {
  if (!(await attempt(insist(`ChatService/${isMuted ? "Mute" : "Unmute"}`, { accountId })))) return;
  if (isMuted) chat.forget(accountId);
  notice(`${isolated(name)} is ${isMuted ? "muted" : "heard again"}.`);
}

async function saveChat(chat) {
  const lines = await chat.readAll({ withMuted: true });
  const written = (line) => `${line.time} [${channelWords(line)}] ${line.speaker.name}: ${line.text}\n`;
  save(`chat-${chat.tournamentId}.txt`, lines.map(written));
}

async function silenceMember(tournament) {
  const [member] = (await pickMembers("Silence a member, or let them speak again")) ?? [];
  if (member) await silence(tournament, { accountId: member.id, name: member.name });
}

async function silence(tournament, { accountId, name }) {
  const ways = [
    ["", "Silence them. They still hear"],
    ["lift", "Let them speak again"],
  ];
  await direct({ tournamentId: tournament.id }, "DirectorService/SilencePlayer", {
    title: `Silence ${name}?`,
    verb: "Confirm",
    content: choice("In this tournament", { name: "lift", value: "" }, ways),
    request: ({ lift }) => ({ member: { accountId }, lift: Boolean(lift) }),
    done: ({ lift }) => `${isolated(name)} ${lift ? "may speak again" : "is silenced"}.`,
  });
}

function switchChat({ id, chatOff }) {
  return direct({ tournamentId: id }, "DirectorService/SetChat", {
    title: `Turn chat ${chatOff ? "on" : "off"}?`,
    verb: `Turn it ${chatOff ? "on" : "off"}`,
    content: !chatOff && h("p", "The lines so far stay, and you can still announce."),
    request: () => ({ off: !chatOff }),
  });
}
