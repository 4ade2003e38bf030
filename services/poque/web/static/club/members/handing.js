// The ways to hand out an invitation `{name, tag, link}`: copied, in a file, as a QR code, or on a card.

import { insist } from "../../lib/api.js";
import { h, render } from "../../lib/dom.js";
import { save } from "../../lib/files.js";

const CODES_A_REQUEST = 20;

/** Text that a spreadsheet would take for a formula gets an apostrophe before it. */
const inert = (text) => (/^\s*[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text);

/** For pasting into a spreadsheet, which reads a leading quotation mark as CSV does. */
export const asColumns = (invitations) => rows(invitations, "\t");

/** Written here and not by the platform, so that links can be saved while it is down. */
export function saveAsCsv(invitations) {
  save("invitations.csv", `\ufeffname,tag,link\r\n${rows(invitations, ",")}`, "text/csv");
}

function rows(invitations, between) {
  const cell = (text) => (/[",;\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const row = ({ name, tag, link }) => [name, tag, link].map(inert).map(cell).join(between);
  return invitations.map((each) => `${row(each)}\r\n`).join("");
}

/** Opens the director's own mail program. Null unless the tag is an email address. */
export function mailAddress({ name, tag, link }) {
  if (!/^[^\s@,;]+@[^\s@,;]+\.[^\s@,;]+$/.test(tag)) return null;
  const body = `${name},\r\n\r\nThis link signs you in. Show it to no one: it is your key.\r\n\r\n${link}\r\n`;
  const whom = tag.split("@").map(encodeURIComponent).join("@");
  return `mailto:${whom}?subject=Your%20key%20to%20the%20card%20room&body=${encodeURIComponent(body)}`;
}

export async function qrCodes(invitations) {
  const { codes } = await insist("RosterService/DrawQrCodes", { links: invitations.map(({ link }) => link) });
  return codes.map(({ size, path }, index) =>
    h(
      "svg.qr-code",
      { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": `QR code for ${invitations[index].name}` },
      h("rect", { width: size, height: size }),
      h("path", { d: path }),
    ),
  );
}

/** `drawn` is told how many cards are ready. The sheet stays until `dropCards`, as a phone prints it later. */
export async function printCards(invitations, signal, drawn) {
  const codes = [];
  while (codes.length < invitations.length) {
    drawn(codes.length);
    codes.push(...(await qrCodes(invitations.slice(codes.length, codes.length + CODES_A_REQUEST))));
    if (signal.aborted) return;
  }
  const card = ({ name, tag }, index) =>
    h(
      "section",
      h("h2", { dir: "auto" }, name),
      h("p", { dir: "auto" }, tag),
      codes[index],
      h("p", "Scan this to sign in. Show it to no one: it is your key."),
    );
  dropCards();
  const sheet = Object.assign(document.createElement("div"), { id: "invitation-cards" });
  render(sheet, invitations.map(card));
  document.body.append(sheet);
  window.print();
}

export function dropCards() {
  document.getElementById("invitation-cards")?.remove();
}
