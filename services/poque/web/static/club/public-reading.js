// Whether a visitor with no token may read the lobby, clocks and standings.

import { call, insist } from "../lib/api.js";
import { attempt, workIn } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";

const SHOWN =
  "the lobby, clocks, standings and ratings, with members' names, chips and prizes, and what directors announce";
const HIDDEN = "They see no card, chat, record, address or balance, and can change nothing.";

export class PublicReading {
  #isOn;
  #changes = 0;

  constructor(paint) {
    this.paint = paint;
  }

  async load(signal) {
    const changes = this.#changes;
    const { settings } = await call("PlatformService/GetPlatformSettings", {}, { signal });
    if (changes === this.#changes) this.#isOn = settings.publicReading;
    this.paint();
  }

  async #set(publicReading) {
    const { settings } = await insist("PlatformService/UpdatePlatformSettings", {
      settings: { publicReading },
    });
    this.#isOn = settings.publicReading;
    this.#changes++;
    this.paint();
  }

  #open() {
    return workIn("Let anyone read?", {
      draw: () => h("p", `Anyone who can reach this platform will see ${SHOWN}. ${HIDDEN}`),
      verb: () => "Turn it on",
      act: () => this.#set(true),
    });
  }

  draw() {
    const isOn = this.#isOn;
    if (isOn === undefined) return null;
    const onclick = () => (isOn ? attempt(this.#set(false)) : this.#open());
    return h(
      "section",
      { "aria-labelledby": "public-reading" },
      h("h2.ruled", { id: "public-reading" }, "Reading with no token"),
      isOn
        ? h("p", h("strong", "It is on. "), `Anyone who can reach this platform sees ${SHOWN}. ${HIDDEN}`)
        : h(
            "p",
            h("strong", "It is off. "),
            "Everyone needs a link to see anything, even the clock on a big screen.",
          ),
      h("button", { guard: String(isOn), onclick }, isOn ? "Turn off" : "Turn on"),
    );
  }
}
