// The address at which members find the web app, which may not be the one in the director's own browser.

import { h } from "../../lib/dom.js";
import { field } from "../../lib/forms.js";
import { read, write } from "../../lib/storage.js";

const KEY = "poque.members-address";
// With its token, a longer one makes a code too dense for a small card.
const MOST_CHARS = 200;
const LOOPBACK = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\]|(.+\.)?localhost\.?)$/;

export class MembersAddress {
  #typed =
    (LOOPBACK.test(location.hostname) && read("localStorage", KEY)) || location.origin + location.pathname;

  get #url() {
    const typed = this.#typed.trim();
    if (!/^https?:\/\/[^\s#?@]+$/i.test(typed)) return null;
    try {
      const url = new URL(typed);
      return url.href.length <= MOST_CHARS ? url : null;
    } catch {
      return null;
    }
  }

  /** With a slash at its end. Empty if what is typed is no address. */
  get href() {
    return this.#url?.href.replace(/\/*$/, "/") ?? "";
  }

  warning() {
    if (!LOOPBACK.test(this.#url?.hostname)) return null;
    const example = `http://192.168.1.20:${this.#url.port || 8895}`;
    return h(
      "p.caution",
      h("strong", "This address works only on this computer, and is useless on a phone. "),
      "For phones on your network, the platform must be started as ",
      h("code", "POQUE_HOST=0.0.0.0 poque up"),
      `. Then give this computer's address, from its network settings, as in ${example}. `,
      "A restart does not spoil the links.",
    );
  }

  draw(paint) {
    const oninput = ({ target }) => {
      this.#typed = target.value;
      if (this.href) write("localStorage", KEY, this.href);
      paint();
    };
    const input = { name: "members-address", inputmode: "url", maxlength: MOST_CHARS, spellcheck: "false" };
    const error = !this.href && "Give a web address such as https://poker.example.org, with no ? or # in it.";
    return [
      field("The address that members open", { ...input, value: this.#typed, oninput }, { error }),
      this.warning(),
    ];
  }
}
