// A season with its nights and as many of its rows as have been asked for.

import { call, unheeded } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { tellApart } from "../lib/lists.js";
import { showMore } from "../pieces/pager.js";

const ROWS_A_CALL = 600;
const ROWS_A_PRESS = 100;

export class Standings {
  #shown = ROWS_A_PRESS;
  #next = "";

  constructor(seasonId) {
    this.seasonId = seasonId;
  }

  async load() {
    const [{ season }, page] = await Promise.all([
      call("SeasonService/GetSeason", { seasonId: this.seasonId }),
      this.#page(""),
    ]);
    const finalId = season.settings.final?.tournamentId;
    this.final = finalId && (await tournamentIfAny(finalId));
    this.season = season;
    this.#take(page, []);
  }

  /** The rows that a table has on show. */
  get shown() {
    return this.rows.slice(0, this.#shown);
  }

  moreButton(paint) {
    return showMore(this.shown.length, this.totalSize, async () => {
      this.#shown = this.shown.length + ROWS_A_PRESS;
      if (this.#next && this.#shown > this.rows.length) await attempt(this.#loadMore());
      paint();
    });
  }

  async #loadMore() {
    const token = this.#next;
    const page = await this.#page(token);
    if (token !== this.#next) return;
    // After another night has finished, these rows would not fit those that we have.
    if (JSON.stringify(page.nights) === JSON.stringify(this.nights)) this.#take(page, this.rows);
    else await this.load();
  }

  #page(pageToken) {
    return call("SeasonService/ListSeasonStandings", {
      seasonId: this.seasonId,
      pageSize: ROWS_A_CALL,
      pageToken,
    });
  }

  #take({ nights, standings, totalSize, nextPageToken }, before) {
    Object.assign(this, { nights, totalSize, rows: tellApart([...before, ...standings]) });
    this.#next = nextPageToken;
  }
}

/** Undefined for a night that was brought in, or one in an archive that is down. */
export async function tournamentIfAny(tournamentId) {
  return (await call("LobbyService/GetTournament", { tournamentId }).catch(unheeded))?.tournament;
}
