// Signing in, and signing up where the operator allows it.

import { call, Refusal } from "../lib/api.js";
import { copyAndSay } from "../lib/clipboard.js";
import { tell } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { tokenIn } from "../lib/session.js";
import { card } from "../pieces/cards.js";

// A second press while the first is unanswered would be refused the name that the first has taken.
let isAsking = false;

export function doorPage({ show, signIn }, problem = "") {
  const submitting = (task) => async (event) => {
    event.preventDefault();
    if (isAsking) return;
    isAsking = true;
    try {
      await task(event.target.querySelector("input").value);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      doorPage({ show, signIn }, error.message);
    } finally {
      isAsking = false;
    }
  };
  const withToken = submitting(async (typed) => {
    const bearer = tokenIn(typed);
    if (!bearer) throw new Refusal("invalid_argument", "BAD_TOKEN", "That is not a token. Paste it whole.");
    await call("AccountService/GetAccount", {}, { bearer });
    signIn(bearer);
  });
  const withName = submitting(async (name) => {
    const { token } = await call("AccountService/SignUp", { name: name.trim() });
    signIn(token);
    const link = `${location.origin}${location.pathname}#token=${token}`;
    const copy = () => copyAndSay(link, "The link is");
    tell(
      "Keep this link",
      h(
        "p",
        "It is your key to the room, on any device. Whoever has it can play as you, and it is shown only once.",
      ),
      h("p.secret", link),
      h("button", { type: "button", onclick: copy }, "Copy the link"),
    );
  });
  const form = (onsubmit, label, field, verb) =>
    h(
      "form.entry",
      { onsubmit },
      h("label", label, h("input", { required: true, ...field })),
      h("button.brass", verb),
    );
  show(
    "Sign in",
    h("div.fan", { "aria-hidden": true }, ["Ah", "Ks", "Qd", "Jc", "Xx"].map(card)),
    h(
      "section.sheet.narrow.door",
      h("h1", "The Card Room"),
      h("p.quiet", "Paste the token or the invitation link that your director sent you."),
      problem && h("p.problem.typed", { role: "alert" }, problem),
      form(withToken, "Token or invitation link", { type: "password", autocomplete: "off" }, "Sign in"),
      h("h2", "No token?"),
      h("p.quiet", "Ask your director for an invitation. If this room is open to all, a name is enough."),
      form(withName, "Your name", { maxlength: 64, autocomplete: "nickname" }, "Sign up"),
    ),
  );
}
