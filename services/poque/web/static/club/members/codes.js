// The codes with which a class signs up.

import { call, insist } from "../../lib/api.js";
import { copyAndSay } from "../../lib/clipboard.js";
import { attempt, workIn } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { field, tick } from "../../lib/forms.js";
import { dayAndTime } from "../../lib/time.js";
import { figure } from "../../lib/words.js";

const DAY_S = 86_400;
const OPEN = "SIGN_UP_CODE_STATE_OPEN";
const CLOSED = {
  SIGN_UP_CODE_STATE_USED_UP: "used up",
  SIGN_UP_CODE_STATE_EXPIRED: "expired",
  SIGN_UP_CODE_STATE_ENDED: "ended",
};
const CLOSED_SHOWN = 3;

export class SignUpCodes {
  #codes = [];

  constructor(paint) {
    this.paint = paint;
  }

  async load() {
    this.#codes = (await call("AccountService/ListSignUpCodes")).codes;
  }

  async make() {
    const count = (name, value, max) => ({ name, value, max, min: 1, type: "number", required: true });
    const made = await workIn("A sign-up code", {
      draw: () => [
        h("p", "Whoever has the code can make an account, with a name and their student's id."),
        field("Most accounts", count("uses", 200, 20_000)),
        field("Days that it works for", count("days", 14, 366)),
        tick("Every account is a bot's", { name: "bots" }),
      ],
      verb: () => "Make the code",
      act: ({ uses, days, bots }) =>
        call("AccountService/CreateSignUpCode", {
          mostUses: Number(uses),
          lifetime: `${days * DAY_S}s`,
          bots: Boolean(bots),
        }),
    });
    if (!made) return;
    this.#codes = [made.code, ...this.#codes];
    this.paint();
    document.getElementById("sign-up-codes")?.focus();
  }

  async #end({ code }) {
    const ended = await workIn(`End ${code}?`, {
      draw: () => h("p", "No one else can then sign up with it. The accounts that it made stay."),
      verb: () => "End it",
      act: () => insist("AccountService/EndSignUpCode", { code }),
    });
    if (!ended) return;
    await attempt(this.load());
    this.paint();
  }

  #row(each) {
    const { code, state, uses, mostUses, bots, expireTime } = each;
    const facts = [
      `${figure(uses)} of ${figure(mostUses)} used`,
      bots && "for bots",
      CLOSED[state] ?? `until ${dayAndTime(expireTime)}`,
    ];
    const button = (verb, onclick) => h("button.small", { "aria-label": `${verb} ${code}`, onclick }, verb);
    return h(
      "li",
      { key: code },
      h("code", code),
      h(
        "div.row",
        h("small.quiet", facts.filter(Boolean).join(", ")),
        state === OPEN && [
          button("Copy", () => copyAndSay(code, "The code is")),
          button("End", () => this.#end(each)),
        ],
      ),
    );
  }

  draw() {
    const open = this.#codes.filter(({ state }) => state === OPEN);
    const shown = [...open, ...this.#codes.filter((each) => !open.includes(each)).slice(0, CLOSED_SHOWN)];
    if (!shown.length) return null;
    return h(
      "section",
      { "aria-labelledby": "sign-up-codes" },
      h("h2.ruled", { id: "sign-up-codes", tabindex: -1 }, "Sign-up codes"),
      h(
        "ul.roll",
        shown.map((each) => this.#row(each)),
      ),
    );
  }
}
