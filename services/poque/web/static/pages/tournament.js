// One tournament: how it stands, its terms, its chat, and one of its lists.

import { Chat } from "../chat/panel.js";
import { isDirector } from "../lib/accounts.js";
import { Refusal, unheeded } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { h, isPhone } from "../lib/dom.js";
import { to } from "../lib/links.js";
import { everything, Pages } from "../lib/lists.js";
import { every } from "../lib/time.js";
import * as words from "../lib/words.js";
import { rankingButton } from "../table/ranking.js";
import { LiveTournament } from "../tournament/live.js";
import { outcomeNotes } from "../tournament/outcome.js";
import { TABS } from "../tournament/tabs.js";
import { hasPrizes, levelList, prizeList, prizesTitle, terms } from "../tournament/terms.js";
import { directorButtons } from "./directing.js";
import { enteringButtons, leagueNote } from "./entering.js";

const TICK_MS = 500;
const SHOWN_LEVELS = 10;
const HAS_TWO_COLUMNS = "(min-width: 64rem)";

export async function tournamentPage(visit, tournamentId, chosen = "standings") {
  const page = new TournamentPage(visit, tournamentId, chosen);
  await page.live.read();
  page.lookUp();
  every(TICK_MS, visit.signal, () => words.isLive(page.live.tournament) && page.paint());
  await page.live.keepUp(visit.signal, visit.account ? page.chat : undefined);
}

class TournamentPage {
  #chosen;
  #tab;
  #season;
  #levels;
  #areLevelsOpen = false;
  #isUnfolded;

  constructor({ show, account }, tournamentId, chosen) {
    Object.assign(this, { show, account });
    this.live = new LiveTournament(tournamentId, { paint: this.paint, onRead: () => this.#load() });
    this.chat = new Chat({ tournamentId, account, paint: this.paint });
    this.#levels = new Pages("FormatService/ListLevels", "levels", { tournamentId }, SHOWN_LEVELS);
    this.#chosen = chosen;
  }

  changed = () => attempt(this.live.read());

  /** The list is loaded apart, so that the rest of the page goes on while the archive is slow or down. */
  reload = async () => {
    const tab = this.#tab;
    tab.loading += 1;
    try {
      await tab.list.load();
      Object.assign(tab, { isLoaded: true, problem: "" });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      tab.problem = error.message;
    } finally {
      tab.loading -= 1;
    }
    this.paint();
  };

  /** What is asked for only once. The page does without any of it. */
  async lookUp() {
    const { tournament } = this.live;
    const name = tournament.settings.season?.name;
    if (name) {
      const seasons = await everything("SeasonService/ListSeasons", "seasons").catch(unheeded);
      this.#season = seasons?.find((each) => each.settings.name.toLowerCase() === name.toLowerCase());
    }
    if (this.account && words.isOver(tournament))
      this.chat.add((await this.chat.readAll().catch(unheeded)) ?? []);
    this.paint();
  }

  paint = () => {
    const { tournament, entry, warnings, trouble, tournamentId } = this.live;
    const { settings, seriesId, announcement } = tournament;
    const { account } = this;
    this.show(
      settings.name,
      h(
        "div.sheet.wide.tournament",
        h("h1.centred", settings.name),
        h("p.centred.typed.standing", standingWords(tournament), entry && `. You: ${ownWords(entry)}.`),
        trouble && h("p.centred.problem", { role: "alert" }, trouble),
        outcomeNotes(tournament),
        leagueNote(tournament),
        settings.description && h("p.centred.quiet.typed", settings.description),
        announcement && h("p.centred.typed", h("strong", "The director: "), announcement.text),
        h(
          "div.row.centred",
          enteringButtons(tournament, entry, () => this.live.read()),
          h("a.button", { href: to.clock(tournamentId) }, "Clock"),
          seriesId && h("a.button", { href: to.series(seriesId) }, "Series"),
          account && rankingButton(tournament.clock.level),
        ),
        isDirector(account) && directorButtons(tournament, this.changed, { isBrief: isPhone() }),
        h(
          "div.warnings",
          warnings.map((text) => h("p.problem.typed", text)),
        ),
        h("div.columns", this.#about(), this.#lists(), this.chat.draw(this.live)),
      ),
    );
  };

  #open(name) {
    this.#tab = { name, list: TABS[name].open(this), loading: 0, isLoaded: false, problem: "" };
  }

  #load() {
    // What a list holds depends on the format, so the first is opened once that is known.
    if (!this.#tab) this.#open(this.#chosen);
    if (!this.#tab.loading && !this.#closedWords()) this.reload();
    if (this.#areLevelsOpen) this.#levels.load().then(this.paint, unheeded);
  }

  #closedWords(name = this.#tab.name) {
    const { title, mayOpen } = TABS[name];
    if (!title(this.live.tournament)) return `This tournament has no ${name}.`;
    if (!mayOpen || mayOpen(this)) return "";
    return this.account ? "This list is for the club's directors." : "Sign in to read this list.";
  }

  #about() {
    const { tournament } = this.live;
    const open = (this.#isUnfolded ??= words.isComing(tournament) || matchMedia(HAS_TWO_COLUMNS).matches);
    const part = (title, attributes, ...content) => h("details", attributes, h("summary", title), content);
    const ontoggle = ({ target }) => {
      this.#areLevelsOpen = target.open;
      this.#load();
    };
    return h(
      "div.about",
      hasPrizes(tournament) &&
        part(
          prizesTitle(tournament),
          { open: true },
          h("div.scrolled", { tabindex: 0 }, prizeList(tournament)),
        ),
      part("Terms", { open }, terms(tournament, this.#season)),
      !words.isOver(tournament) &&
        !words.isLeague(tournament) &&
        part(
          "Levels",
          { ontoggle },
          levelList(this.#levels.items, tournament),
          this.#levels.buttons(this.paint),
        ),
    );
  }

  #lists() {
    const { tournament, tournamentId } = this.live;
    const { name: chosen, list, isLoaded, problem } = this.#tab;
    const tab = (name) => {
      const href = to.tournament(tournamentId, name);
      // The page stays where it was scrolled to, and keeps what is typed in the chat.
      const onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        if (name === chosen) return;
        history.pushState(null, "", href);
        this.#open(name);
        this.#load();
        this.paint();
      };
      const attributes = { href, onclick, "aria-current": name === chosen && "page" };
      return !this.#closedWords(name) && h("a", attributes, TABS[name].title(tournament));
    };
    return h(
      "div.lists",
      h("nav.tabs", { "aria-label": "Lists" }, Object.keys(TABS).map(tab)),
      problem && !this.live.isLost && h("p.problem", problem),
      isLoaded ? list.draw() : !problem && h("p.quiet", this.#closedWords() || "Loading…"),
    );
  }
}

function standingWords(tournament) {
  const left =
    tournament.state === "TOURNAMENT_STATE_RUNNING" && !words.isLeague(tournament)
      ? `, ${words.levelLeftWords(tournament)} left`
      : "";
  const round = tournament.round > 0 && words.isLive(tournament) ? `Round ${tournament.round}. ` : "";
  return `${round}${words.stateWords(tournament)}${left}`;
}

function ownWords(entry) {
  const prize = entry.prize > 0 ? `, with ${words.counted(entry.prize, "point")}` : "";
  return words.entryWords(entry).toLowerCase() + prize;
}
