// The answer to a turn. It offers what the turn's options allow and nothing else.

import { h } from "../lib/dom.js";
import { drawName } from "../lib/streets.js";
import { counted, figure } from "../lib/words.js";
import { keyed } from "./keys.js";
import { legalAmount, usualSizes } from "./sizes.js";
import { raiseVerb } from "./story.js";

const MOST_TYPED = 24;
const STEPS = { ArrowUp: 1, ArrowDown: -1 };

/** What the player has chosen so far in one turn. `send` takes an Action without its turn id. */
export class Answer {
  discards = new Set();
  isSent = false;
  // Whether what is sent was chosen ahead of the turn, which then needs no attention.
  isAhead = false;

  constructor(turn, send, paint) {
    Object.assign(this, { turn, send, paint });
    this.typed = String(turn.options.leastRaiseTo);
  }

  toggle(card) {
    if (!this.discards.delete(card)) this.discards.add(card);
    this.paint();
  }

  controls() {
    const { options } = this.turn;
    const form = (...content) => {
      const onsubmit = (event) => event.preventDefault();
      return h(
        "form.controls",
        { key: this.turn.id, "aria-label": "Your turn", tabindex: -1, onsubmit },
        content,
      );
    };
    if (options.draw) return form(this.#draw());
    if (options.miscount !== undefined) return form(this.#miscount());
    return form(options.leastRaiseTo < options.mostRaiseTo && this.#amount(), this.#betting());
  }

  #button(label, key, action, attributes = {}, note = "") {
    const press = { guard: this.turn.id, onclick: () => this.send(action) };
    return keyed(label, key, { ...press, ...attributes, disabled: this.isSent || attributes.disabled }, note);
  }

  #draw() {
    const discards = [...this.discards];
    const label = discards.length ? `Draw ${counted(discards.length, "card")}` : "Stand pat";
    return [
      h("p.hint", `${drawName(this.turn.hand)}. Choose the cards to throw away.`),
      h("div.deeds", this.#button(label, "D", { kind: "ACTION_KIND_DRAW", discards }, { class: "brass" })),
    ];
  }

  #miscount() {
    const [look, decline] = [{ kind: "ACTION_KIND_LOOK" }, { kind: "ACTION_KIND_DECLINE" }];
    return [
      h("p.hint", miscountWords(this.turn)),
      h(
        "div.deeds",
        this.#button("Look", "L", look, {}, "You see them, and are out of the hand"),
        this.#button(
          "Decline them",
          "D",
          decline,
          { class: "brass" },
          "The dealer puts it right, and you play on",
        ),
      ),
    ];
  }

  #betting() {
    const { options, hand } = this.turn;
    const me = playerOf(this.turn);
    const raiseTo = this.#legalAmount();
    const allIn = (added) => (added === me.stack ? ", all-in" : "");
    const range = `${figure(options.leastRaiseTo)} to ${figure(options.mostRaiseTo)}`;
    const raise = raiseTo
      ? `${raiseVerb(hand, raiseTo)} ${figure(raiseTo)}${allIn(raiseTo - me.bet)}`
      : `From ${range}`;
    const call = `${options.bringIn ? "Bring it in for" : "Call"} ${figure(options.call)}${allIn(options.call)}`;
    // Enter in the amount's field presses the form's one submit button.
    const submits = { type: "submit", class: "brass", disabled: !raiseTo };
    return h(
      "div.deeds",
      options.fold && this.#button("Fold", "F", { kind: "ACTION_KIND_FOLD" }),
      options.check && this.#button(hand.needsOpeners ? "Pass" : "Check", "C", { kind: "ACTION_KIND_CHECK" }),
      options.call > 0 && this.#button(call, "C", { kind: "ACTION_KIND_CALL" }),
      options.leastRaiseTo > 0 && this.#button(raise, "R", { kind: "ACTION_KIND_RAISE", raiseTo }, submits),
    );
  }

  #amount() {
    const { options, hand } = this.turn;
    const { leastRaiseTo: least, mostRaiseTo: most } = options;
    const within = (amount) => Math.max(least, Math.min(most, amount));
    const choose = (amount) => {
      this.typed = String(amount);
      this.paint();
    };
    // The slider moves in least bets, and its last notch is the most, whatever that is.
    const notch = hand.stakes.minBet;
    const slider = {
      type: "range",
      "aria-label": "Slide the amount",
      "aria-valuetext": this.typed,
      max: Math.ceil((most - least) / notch),
      value: Math.ceil(((this.#legalAmount() || least) - least) / notch),
      oninput: (event) => choose(within(least + event.target.valueAsNumber * notch)),
    };
    const field = {
      inputmode: "numeric",
      autocomplete: "off",
      "aria-label": "Amount",
      "aria-keyshortcuts": "A",
      "aria-invalid": !this.#legalAmount(),
      value: this.typed,
      maxlength: MOST_TYPED,
      "--digits": String(most).length,
      oninput: (event) => choose(event.target.value),
      onkeydown: (event) => {
        if (!(event.key in STEPS)) return;
        event.preventDefault();
        choose(within((this.#legalAmount() || least) + STEPS[event.key] * notch));
      },
    };
    const size = ([label, amount]) => {
      const press = { "aria-pressed": amount === this.#legalAmount(), onclick: () => choose(amount) };
      return h("button.small", { type: "button", title: figure(amount), ...press }, label);
    };
    return h(
      "div.amount",
      h(
        "div.sizes",
        { role: "group", "aria-label": "Usual sizes" },
        usualSizes(this.turn, playerOf(this.turn)).map(size),
      ),
      h("input", slider),
      h("input", field),
    );
  }

  #legalAmount() {
    return legalAmount(this.typed, this.turn.options);
  }
}

const playerOf = ({ hand }) => hand.players.find((player) => player.entry === hand.toAct);

export function miscountWords({ options }) {
  return `You asked for ${options.asked} and were served ${options.miscount}.`;
}
