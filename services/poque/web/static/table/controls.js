// The answer to a turn. It offers what the turn's options allow and nothing else.

import { h } from "../lib/dom.js";
import { drawName } from "../lib/streets.js";
import { counted, figure } from "../lib/words.js";
import { arranged } from "../pieces/cards.js";
import { raiseVerb } from "./story.js";

/** What the player has chosen so far in one turn. `send` takes an Action without its turn id. */
export class Answer {
  discards = new Set();
  isSent = false;

  constructor(turn, send, paint) {
    Object.assign(this, { turn, send, paint });
    this.typed = String(turn.options.leastRaiseTo);
  }

  toggle(card) {
    if (!this.discards.delete(card)) this.discards.add(card);
    this.paint();
  }

  /** The digits choose discards. Other keys press the button that bears them. */
  press(key) {
    const card = this.turn.options.draw && arranged(this.turn.cards)[Number(key) - 1];
    if (card) this.toggle(card);
    const target = document.querySelector(`.controls [aria-keyshortcuts="${CSS.escape(key)}"]`);
    if (target?.select) target.select();
    else target?.click();
    return Boolean(card || target);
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
    if (options.miscount !== undefined) return form(this.#miscount(options.miscount));
    return form(options.leastRaiseTo < options.mostRaiseTo && this.#amount(), this.#betting());
  }

  #button(label, key, action, attributes = {}) {
    const press = { type: "button", "aria-keyshortcuts": key, onclick: () => this.send(action) };
    const disabled = this.isSent || attributes.disabled;
    return h("button", { ...press, ...attributes, disabled }, label, h("kbd", { "aria-hidden": true }, key));
  }

  #draw() {
    const discards = [...this.discards];
    const label = discards.length ? `Draw ${counted(discards.length, "card")}` : "Stand pat";
    return [
      h("p.hint", `${drawName(this.turn.hand)}. Choose the cards to throw away.`),
      h("div.deeds", this.#button(label, "D", { kind: "ACTION_KIND_DRAW", discards }, { class: "brass" })),
    ];
  }

  #miscount(served) {
    return [
      h("p.hint", `The dealer has served you ${counted(served, "card")} in error. If you look, you are out.`),
      h(
        "div.deeds",
        this.#button("Look", "L", { kind: "ACTION_KIND_LOOK" }),
        this.#button("Decline them", "D", { kind: "ACTION_KIND_DECLINE" }, { class: "brass" }),
      ),
    ];
  }

  #betting() {
    const { options, hand } = this.turn;
    const me = this.#me();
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
      oninput: (event) => choose(event.target.value),
    };
    const pot = this.#me().bet + 2 * options.call + hand.pot;
    const preset = (label, amount) =>
      h("button.small", { type: "button", onclick: () => choose(amount) }, label);
    return h(
      "div.amount",
      preset("Least", least),
      least < pot && pot < most && preset("Pot", pot),
      preset("Most", most),
      h("input", slider),
      h("input", field),
    );
  }

  #me() {
    return this.turn.hand.players.find((player) => player.entry === this.turn.hand.toAct);
  }

  /** What is typed, if it is a legal amount, and otherwise 0. Separators may stand only before thousands. */
  #legalAmount() {
    const digits = this.typed.trim().replace(/[\s,.'](?=\d{3}(\D|$))/g, "");
    const amount = /^\d+$/.test(digits) ? Number(digits) : 0;
    return amount >= this.turn.options.leastRaiseTo && amount <= this.turn.options.mostRaiseTo ? amount : 0;
  }
}
