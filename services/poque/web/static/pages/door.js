// Signing in, and signing up with a code or where the operator allows it.

import { call, insist, Refusal, unheeded } from "../lib/api.js";
import { copyAndSay } from "../lib/clipboard.js";
import { tell } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { field, tick } from "../lib/forms.js";
import { tokenIn } from "../lib/session.js";
import { card } from "../pieces/cards.js";

export async function doorPage({ show, signIn }, problem = "") {
  // How one may sign up, once the platform has said.
  let options = null;
  // A second press while the first is unanswered would be refused the name that the first has taken.
  let isAsking = false;

  const submitting = (task) => async (event) => {
    event.preventDefault();
    if (isAsking) return;
    isAsking = true;
    try {
      await task(Object.fromEntries(new FormData(event.target)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = error.message;
      paint();
      document.querySelector(".door .problem")?.scrollIntoView({ block: "nearest" });
    } finally {
      isAsking = false;
    }
  };
  const withToken = submitting(async ({ typed }) => {
    const bearer = tokenIn(typed);
    if (!bearer) throw new Refusal("invalid_argument", "BAD_TOKEN", "That is not a token. Paste it whole.");
    await call("AccountService/GetAccount", {}, { bearer });
    signIn(bearer);
  });
  const withName = submitting(async ({ nickname, code, tag, bot }) => {
    const made = await call("AccountService/SignUp", { name: nickname, code, tag, bot: Boolean(bot) });
    signIn(made.token);
    tellKey(made);
  });

  function paint() {
    const token = { name: "typed", type: "password", autocomplete: "off" };
    show(
      "Sign in",
      h("div.fan", { "aria-hidden": true }, ["Ah", "Ks", "Qd", "Jc", "Xx"].map(card)),
      h(
        "section.sheet.narrow.door",
        h("h1", "The Card Room"),
        h("p.quiet", "Paste the token or the invitation link that your director sent you."),
        problem && h("p.problem.typed", { role: "alert" }, problem),
        oneLineForm(withToken, "Token or invitation link", token, "Sign in"),
        h("h2", "No token?"),
        options && signingUp(options, withName),
      ),
    );
  }

  paint();
  options = (await insist("AccountService/GetSignUpOptions").catch(unheeded)) ?? {};
  paint();
}

function oneLineForm(onsubmit, label, input, verb) {
  return h(
    "form.entry",
    { onsubmit },
    h("label", label, h("input", { required: true, ...input })),
    h("button.brass", verb),
  );
}

function signingUp({ open, byCode }, onsubmit) {
  const name = { name: "nickname", maxlength: 64, autocomplete: "nickname", required: true };
  if (!open && !byCode) return h("p.quiet", "Ask your director for an invitation.");
  if (!byCode) {
    return [
      h("p.quiet", "This room is open to all, so a name is enough."),
      oneLineForm(onsubmit, "Your name", name, "Sign up"),
    ];
  }
  const exact = { required: !open, autocomplete: "off", spellcheck: "false" };
  return [
    h("p.quiet", open ? "A name is enough. If you were given a code, add it." : "Sign up with your code."),
    h(
      "form.spaced.sign-up",
      { onsubmit },
      field("Your name", name, { hint: "Everyone sees it." }),
      field("Sign-up code", { name: "code", maxlength: 40, autocapitalize: "characters", ...exact }),
      field("Your id", { name: "tag", maxlength: 128, ...exact }, { hint: "Such as your student's number." }),
      tick("A program will play for me", { name: "bot" }),
      h("button.brass", "Sign up"),
    ),
  ];
}

function tellKey({ account, token }) {
  const link = `${location.origin}${location.pathname}#token=${token}`;
  const secret = (text, what) => [
    h("p.secret", text),
    h("button", { type: "button", onclick: () => copyAndSay(text, `The ${what} is`) }, `Copy the ${what}`),
  ];
  tell(
    "Keep this link",
    h(
      "p",
      "It is your key to the room, on any device. Whoever has it can play as you, and it is shown only once.",
    ),
    secret(link, "link"),
    account.bot && [h("p", "Your bot needs this token, in POQUE_TOKEN:"), secret(token, "token")],
  );
}
