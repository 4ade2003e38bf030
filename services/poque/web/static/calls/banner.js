// The most pressing call, under the masthead and in the tab's title.

import { h, render } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { clockFace } from "../lib/time.js";
import { preferencesButton } from "./preferences.js";
import { isAtSeat } from "./whereabouts.js";

const VERBS = { turn: "Play", rebuy: "Answer" };
const banner = document.getElementById("calls");
let [pageTitle, lead] = ["", ""];

export function setTitle(title = pageTitle) {
  pageTitle = title;
  const whole = [!title.startsWith(lead) && lead, title, "Poque"].filter(Boolean).join(" · ");
  if (document.title !== whole) document.title = whole;
}

export const callWords = ({ text, leftMs }) => (leftMs === undefined ? text : `${text} ${clockFace(leftMs)}`);

/** With no call, the banner goes. */
export function showCall(call) {
  const leads = {
    turn: call?.text,
    rebuy: call?.text,
    play: "Your seat waits",
    soon: call && callWords(call),
  };
  lead = leads[call?.kind] ?? "";
  setTitle();
  banner.hidden = !call;
  render(banner, call && line(call));
}

function line({ kind, tournamentId, name, text, leftMs }) {
  const href = to.seat(tournamentId);
  // The address may be the seat's already, with a refusal in its place.
  const onclick = () => {
    if (location.hash === href) dispatchEvent(new Event("hashchange"));
  };
  const way = isAtSeat(tournamentId)
    ? preferencesButton("Alerts")
    : h("a.button.brass.small", { href, onclick, guard: tournamentId }, VERBS[kind] ?? "Sit down");
  return h(
    "p.call",
    { "data-kind": kind },
    h("bdi", { title: name }, name),
    h("strong", text, leftMs !== undefined && [" ", h("span", { role: "timer" }, clockFace(leftMs))]),
    way,
  );
}
