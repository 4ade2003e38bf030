// A tournament's chat: what has been said, and a field to say more.

import { classes, h } from "../lib/dom.js";
import { everything, named, tellApart } from "../lib/lists.js";
import { prefer, prefers } from "../lib/session.js";
import { timeOfDay } from "../lib/time.js";
import { figure, isOver } from "../lib/words.js";
import { channelWords } from "./channels.js";
import { Composer } from "./composer.js";
import { chatOptions } from "./options.js";

const KEPT_LINES = 150;

export class Chat {
  #lines = [];
  #heard = 0;
  #seen = 0;
  #isShown = prefers("chat", true);
  #composer;

  constructor({ tournamentId, account, paint }) {
    Object.assign(this, { tournamentId, account, paint });
    this.#composer = new Composer(this);
  }

  /** For a stream's request. Ask again for each attempt, so that no line comes twice. */
  get wanted() {
    return { after: this.#heard };
  }

  /** Takes any event, and says whether it was a line of chat. */
  hear({ chat: line }) {
    if (!line) return false;
    this.#heard = Math.max(this.#heard, line.number);
    this.add([line]);
    return true;
  }

  /** One's own line comes twice: as the answer to saying it, and on the stream. */
  add(lines) {
    const byNumber = new Map([...this.#lines, ...lines].map((line) => [line.number, line]));
    const all = [...byNumber.values()].sort((a, b) => a.number - b.number);
    // Old lines go in batches, since dropping one rewrites all that a screen reader is following.
    this.#lines = all.length > 2 * KEPT_LINES ? all.slice(-KEPT_LINES) : all;
    tellApart(this.#lines.map((line) => line.speaker));
  }

  /** The platform keeps a muted speaker's later lines away. This drops those that are here already. */
  forget(accountId) {
    this.#lines = this.#lines.filter((line) => line.byDirector || line.speaker.accountId !== accountId);
    this.paint();
  }

  /** Every kept line, of every table. A tournament that is over has no stream to tell them. */
  readAll(request) {
    return everything("ChatService/ListChatLines", "lines", { tournamentId: this.tournamentId, ...request });
  }

  /** `room` has the `tournament`, the viewer's `entry` if any, and at a table its `view`. */
  draw(room) {
    if (!this.account) return null;
    const { tournament } = room;
    const speakers = () => this.#lines.map((line) => line.speaker).reverse();
    const unread = !this.#isShown && this.#unread();
    const toggle = { "aria-expanded": this.#isShown, onclick: () => this.#show(!this.#isShown) };
    const options = () => chatOptions(this, tournament, speakers());
    return h(
      "section.chat",
      { "aria-label": "Chat", class: classes({ shown: this.#isShown }) },
      h(
        "header",
        h("h2", "Chat", unread > 0 && ` (${figure(unread)})`),
        this.#isShown && h("button.plain", { "aria-label": "Chat options", onclick: options }, "Options"),
        h("button.plain", { ...toggle, "aria-label": `${this.#verb} chat` }, this.#verb),
      ),
      this.#isShown && [
        h(
          "div.lines",
          { role: "group", "aria-label": "What is said", "aria-live": "polite", tabindex: 0 },
          h(
            "div",
            this.#lines.map((line) => this.#line(line, tournament)),
          ),
          this.#lines.length === 0 && h("p.quiet", "Nothing has been said."),
        ),
        isOver(tournament) ? h("p.quiet", "Chat ended with the tournament.") : this.#composer.draw(room),
      ],
    );
  }

  /** Where the chat lies below the screen, as on a phone, a button that counts new lines and goes to them. */
  shortcut() {
    const panel = document.querySelector(".chat");
    const isInSight =
      this.#isShown && panel?.querySelector(".lines")?.getBoundingClientRect().bottom < innerHeight;
    if (isInSight) this.#seen = this.#heard;
    const unread = this.#isShown && this.#unread();
    const onclick = () => panel.scrollIntoView({ block: "end" });
    return unread > 0 && h("button.small.to-chat", { onclick }, `Chat ${unread > 99 ? "99+" : unread}`);
  }

  get #verb() {
    return this.#isShown ? "Hide" : "Show";
  }

  #unread() {
    return this.#lines.filter((line) => line.number > this.#seen && !this.#isMine(line)).length;
  }

  #isMine(line) {
    return line.speaker.accountId === this.account.id;
  }

  #show(isShown) {
    [this.#isShown, this.#seen] = [isShown, this.#heard];
    prefer("chat", isShown);
    this.paint();
  }

  #line(line, tournament) {
    const { speaker, text, byDirector, time } = line;
    // The keyboard reaches speakers through the options, and need not step over every line.
    const about = { tabindex: -1, onclick: () => chatOptions(this, tournament, [speaker]) };
    return h(
      "p",
      { title: timeOfDay(time), class: classes({ "by-director": byDirector }) },
      h("small.channel", channelWords(line), byDirector && ", director"),
      " ",
      this.#isMine(line) ? h("strong", named(speaker)) : h("button.plain", about, named(speaker)),
      " ",
      h("bdi.said", text),
    );
  }
}
