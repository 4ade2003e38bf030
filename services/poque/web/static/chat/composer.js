// The field in which a line is typed. What is typed stays there until the platform has taken it.

import { command, Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { channelsOpen, channelWords } from "./channels.js";

const LINE_CHARS = 300;

export class Composer {
  #draft = "";
  #chosen = "";
  #problem = "";
  #isSending = false;

  constructor(chat) {
    this.chat = chat;
  }

  draw(room) {
    const open = channelsOpen(this.chat.account, room);
    const place = open.find(({ channel }) => channel === this.#chosen) ?? open[0];
    const length = [...this.#draft].length;
    const { chatOff } = room.tournament;
    const onsubmit = (event) => {
      event.preventDefault();
      // Outside the field, the next letters typed would be the table's keys.
      event.target.querySelector("input").focus();
      if (!chatOff) this.#send(place);
    };
    const oninput = ({ target }) => {
      [this.#draft, this.#problem] = [target.value, ""];
      this.chat.paint();
    };
    const onchange = ({ target }) => {
      this.#chosen = target.value;
      this.chat.paint();
    };
    const option = (each) =>
      h(
        "option",
        { key: `${each.channel} ${each === place}`, value: each.channel, selected: each === place },
        channelWords(each),
      );
    return h(
      "form.composer",
      { onsubmit },
      h("input", {
        "aria-label": "Say",
        "aria-keyshortcuts": "T",
        "aria-describedby": "chat-note",
        placeholder: "Say something",
        autocomplete: "off",
        enterkeyhint: "send",
        // The field stays when chat is turned off, so that one who is typing does not fold by it.
        readonly: chatOff,
        value: this.#draft,
        oninput,
      }),
      h("button.small", { disabled: chatOff }, "Send"),
      h(
        "small.quiet",
        { id: "chat-note" },
        open.length > 1
          ? h("select", { "aria-label": "Channel", onchange }, open.map(option))
          : h("strong", channelWords(place)),
        h("span", chatOff ? "Chat is turned off." : place.hearers),
        h("span", { class: length > LINE_CHARS && "problem" }, `${length}/${LINE_CHARS}`),
      ),
      this.#problem && h("p.problem", { role: "alert" }, this.#problem),
    );
  }

  async #send({ channel, table }) {
    const { chat } = this;
    const text = this.#draft;
    if (this.#isSending || !text.trim()) return;
    this.#isSending = true;
    try {
      const { tournamentId } = chat;
      const { line } = await command("ChatService/Say", { tournamentId, channel, table, text });
      if (line) chat.add([line]);
      // More may have been typed meanwhile.
      if (this.#draft.startsWith(text)) this.#draft = this.#draft.slice(text.length);
      this.#problem = "";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#problem = error.message;
    } finally {
      this.#isSending = false;
      chat.paint();
    }
  }
}
