// A player's entry, kept as the server has it, and what they ask of the tournament between turns.

import { call, command, unheeded } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { isIn } from "../lib/words.js";

const NEWS = {
  ENTRY_CHANGE_MOVED: ({ entry, reason }) =>
    `You move to table ${entry.table}, seat ${entry.seat}. ${reason}`,
  ENTRY_CHANGE_ADD_ON_OFFERED: () => "The rebuys have ended. You may take the add-on now.",
  ENTRY_CHANGE_CHIPS_BOUGHT: () => "The chips that you bought are in your stack.",
  ENTRY_CHANGE_ADVANCED: () => "You are through. The next round begins when every table has its winner.",
};

export class OwnEntry {
  // Rises with each reading that is asked for or heard, so that a slow answer cannot undo a later one.
  #readings = 0;
  #unanswered = new Set();
  #purchasesTold = 0;
  #wishes = {};
  #wishing = Promise.resolve();

  constructor(room, paint) {
    Object.assign(this, { room, paint });
  }

  /** The entry as it will be once the player's latest choices have been answered. */
  get wished() {
    return { ...this.room.entry, ...this.#wishes };
  }

  /** Takes the events that the room has just heard. */
  hear(events) {
    let isStale = false;
    for (const event of events) {
      const changed = event.tournament?.entryChanged;
      const entry = event.welcome?.entries[0] ?? changed?.entry;
      if (entry?.number !== this.room.entry.number) {
        isStale ||= this.#mayChangeUntold(event);
        continue;
      }
      this.#readings += 1;
      this.#update(entry);
      if (changed?.change === "ENTRY_CHANGE_CHIPS_BOUGHT") this.#purchasesTold += 1;
      if (changed?.change in NEWS) this.room.say(NEWS[changed.change](changed));
    }
    if (isStale) this.refresh();
  }

  async refresh() {
    const reading = ++this.#readings;
    const answer = await call("LobbyService/GetEntry", { tournamentId: this.room.tournament.id }).catch(
      unheeded,
    );
    if (answer && reading === this.#readings) this.#update(answer.entry);
    this.paint();
  }

  /** Calls a method of LobbyService on this tournament, unless the last such call is still unanswered. */
  async request(method, fields) {
    if (this.#unanswered.has(method)) return;
    this.#unanswered.add(method);
    const told = this.#purchasesTold;
    const answer = await this.#send(method, fields);
    this.#unanswered.delete(method);
    // The stream may have told of their arrival before the call was answered.
    if (answer && /^(Rebuy|TakeAddOn)$/.test(method) && told === this.#purchasesTold)
      this.room.note("Your chips will reach you between hands.");
    this.paint();
  }

  choose(change) {
    const choices = { ...this.wished.choices, ...change };
    return this.#wish({ choices }, "SetStandingChoices", { choices });
  }

  sitOut(sittingOut) {
    return this.#wish({ sittingOut }, sittingOut ? "SitOut" : "ComeBack");
  }

  /** Shown at once and sent in order, so that quick changes neither flicker nor overtake each other. */
  async #wish(change, method, fields) {
    const wishes = (this.#wishes = { ...this.#wishes, ...change });
    this.paint();
    await (this.#wishing = this.#wishing.then(() => this.#send(method, fields)));
    if (this.#wishes === wishes) this.#wishes = {};
    this.paint();
  }

  async #send(method, fields) {
    const reading = ++this.#readings;
    const request = { tournamentId: this.room.tournament.id, ...fields };
    const answer = await attempt(command(`LobbyService/${method}`, request));
    // A refusal may mean that the page had offered what was no longer to be had.
    if (answer?.entry && reading === this.#readings) this.#update(answer.entry);
    else await this.refresh();
    return answer;
  }

  /** No event tells a player that their place, their prize, a deadline or what they may buy has changed. */
  #mayChangeUntold({ tournament: news, handBegan, seatingChanged }) {
    const { tournament, entry } = this.room;
    const change = news?.tournamentChanged?.change;
    if (change) return !isIn(entry) || change !== "TOURNAMENT_CHANGE_PROGRESS";
    if (seatingChanged) return !seatingChanged.sitters.some((sitter) => sitter.entry === entry.number);
    return Boolean(handBegan) && tournament.entriesOpen;
  }

  /** Public news of an entry lacks what only its owner is told, so the two are merged. */
  #update(entry) {
    this.room.entry = { ...this.room.entry, ...entry };
  }
}
