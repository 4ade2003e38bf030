// The links that are waiting to be handed out.

import { copyAndSay } from "../../lib/clipboard.js";
import { ask, attempt, tell } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { counted, figure } from "../../lib/words.js";
import { Pager } from "../../pieces/pager.js";
import { MembersAddress } from "./address.js";
import { nameAndTag, titleOf } from "./directory.js";
import { asColumns, dropCards, mailAddress, printCards, qrCodes, saveAsCsv } from "./handing.js";
import { dropUnsent, outlastsReload } from "./unsent.js";

export class Invitations {
  #address = new MembersAddress();
  #pager = new Pager("invitations", 10);
  #cardsDrawn = null;

  constructor({ director, signal, paint }) {
    Object.assign(this, { director, signal, paint });
    signal.addEventListener("abort", dropCards);
  }

  /** `waiting` are accounts, each with its `token`. `more` is shown before the last button. */
  draw(waiting, more) {
    if (!waiting.length) return null;
    const { href } = this.#address;
    const all = waiting.map((each) => ({ ...each, link: `${href}#token=${each.token}` }));
    const button = (words, onclick, marks) =>
      h("button.small", { disabled: !href, onclick, ...marks }, words);
    const row = (invitation) => {
      const marks = (words) => ({ "aria-label": `${words} for ${titleOf(invitation)}` });
      const mail = href && mailAddress(invitation);
      return h(
        "li",
        { key: invitation.id },
        nameAndTag(invitation),
        h(
          "div.row",
          mail && h("a.button.small", { href: mail, target: "_blank", ...marks("Email") }, "Email"),
          button("Copy link", () => copy(invitation.link, "The link is"), marks("Copy link")),
          button("QR code", () => this.#show(invitation), marks("QR code")),
        ),
      );
    };
    const isDrawing = this.#cardsDrawn !== null;
    const printing = isDrawing
      ? `Card ${figure(this.#cardsDrawn + 1)} of ${figure(all.length)}…`
      : "Print cards";
    return h(
      "section.invitations.spaced",
      { "aria-labelledby": "invitations" },
      h("h2", { id: "invitations", tabindex: -1 }, `${counted(all.length, "invitation")} to hand out`),
      h(
        "p",
        "Each link signs its member in, so give it to no one else. The platform cannot show it again. ",
        outlastsReload()
          ? "This tab keeps it until you are done, sign out or close the tab."
          : h("strong", "This browser cannot keep it through a reload, so save it now."),
      ),
      this.#address.draw(this.paint),
      h(
        "div.row",
        button("Save as CSV", () => saveAsCsv(all)),
        button(printing, () => isDrawing || this.#print(all)),
        button("Copy all", () => copy(asColumns(all), "The links are")),
      ),
      this.#pager.draw(all, (some) => h("ul.roll", some.map(row)), this.paint),
      more,
      h("div.row.end", h("button", { guard: true, onclick: () => this.#finish(all) }, "Done")),
    );
  }

  async #show(invitation) {
    // The link is worth showing even if the platform cannot draw its code.
    const code = await attempt(qrCodes([invitation]));
    if (this.signal.aborted || document.querySelector("dialog[open]")) return;
    await tell(
      invitation.name,
      code,
      h("p.secret", invitation.link),
      invitation.bot && h("p.quiet", "A program needs only the token, which is what follows #token=."),
      this.#address.warning(),
    );
  }

  async #print(all) {
    const drawn = (count) => {
      this.#cardsDrawn = count;
      this.paint();
    };
    await attempt(printCards(all, this.signal, drawn));
    drawn(null);
  }

  async #finish(all) {
    const warning = h(
      "p",
      `This tab will forget ${counted(all.length, "link")}. Those that you have handed out go on working. ` +
        "A member who has not had theirs will need a new one.",
    );
    if (!(await ask("Has everyone had their link?", "Forget the links", warning))) return;
    dropUnsent(this.director);
    dropCards();
    this.paint();
  }
}

const copy = (text, what) => copyAndSay(text, what, "Save the links as CSV instead.");
