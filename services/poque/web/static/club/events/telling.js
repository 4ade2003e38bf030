// How members hear of events: the calendar's address, and a test of the notices.

import { call, Refusal } from "../../lib/api.js";
import { copyAndSay } from "../../lib/clipboard.js";
import { ask, attempt } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { sentences } from "./file.js";

// The server waits 20 seconds for the addresses.
const SENDING_MS = 30_000;

/** Resolves to a function that draws the section. */
export async function telling(paint) {
  let { calendar } = await call("CalendarService/GetCalendar");
  let [outcome, isTesting] = [[], false];
  // Only a platform with a domain knows better than the browser where it is.
  const address = () => calendar.url || location.origin + calendar.path;

  async function replace() {
    const words = h("p", "The old address stops at once, and every member must subscribe again.");
    if (!(await ask("Give the calendar a new address?", "Replace it", words))) return;
    calendar = (await attempt(call("CalendarService/ReplaceCalendar")))?.calendar ?? calendar;
    paint();
  }

  async function test() {
    if (isTesting) return;
    [outcome, isTesting] = [["Sending…"], true];
    paint();
    try {
      const { deliveries } = await call("NoticeService/SendTestNotice", {}, { patienceMs: SENDING_MS });
      const words = ({ number, scheme, fault }) => `Address ${number} (${scheme}): ${fault || "delivered."}`;
      outcome = deliveries.map(words);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      outcome = [error.message];
    }
    isTesting = false;
    paint();
  }

  const copy = () => copyAndSay(address(), "The address is");

  return () =>
    h(
      "section",
      h("h2.ruled", "Telling members"),
      h("p", "Members can add this address to a calendar program. It shows every event with a set time."),
      h("p.secret", address()),
      h(
        "div.row",
        h("button.small", { onclick: copy }, "Copy the address"),
        h("button.small", { onclick: replace }, "Replace the address"),
        h("button.small", { onclick: test }, "Send a test notice"),
      ),
      h("div", { role: "status" }, sentences(outcome)),
    );
}
