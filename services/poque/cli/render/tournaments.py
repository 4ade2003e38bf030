"""A tournament and its entries, as lines for a person."""

from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from poque.cli.find import is_league
from poque.cli.naming import Names, by_entry
from poque.cli.render.amounts import clock_face, stakes_words, time_words
from poque.cli.render.formats import league_words, seats_words
from poque.cli.render.leagues import standing_lines
from poque.cli.render.output import table
from poque.cli.render.prizes import price_words, promise_words
from poque.v1 import tournament_pb2 as api
from poque.v1.league_pb2 import GetCrosstableResponse
from poque.wire.data import enum_word
from poque.wire.states import OVER
from poque.words import counted

Which = Annotated[str, typer.Argument(metavar="TOURNAMENT", help="Its id, the start of its id, or its name.")]
Reason = Annotated[str, typer.Option(help="Why, for the record.", show_default=False)]

_PRIZES_SHOWN = _LEADERS_SHOWN = 10


def state_word(tournament: api.Tournament) -> str:
    if tournament.voided:
        return "void"
    word = enum_word(api.TournamentState.DESCRIPTOR, tournament.state)
    return f"{word} and corrected" if tournament.revision else word


def start_words(tournament: api.Tournament, *, seconds: bool = False) -> str:
    for field in ("start_time", "due_time"):
        if tournament.HasField(field):
            ms = getattr(tournament, field).ToMilliseconds()
            return time_words(ms, tournament.settings.schedule.zone, seconds=seconds)
    if tournament.state in OVER:
        return ""
    return "when full" if tournament.settings.schedule.when_full else "when the director says so"


def night_words(tournament: api.Tournament) -> str:
    """A series' occurrences share a name, so the time tells them apart: the one that it was set for."""
    settings = tournament.settings
    times = [getattr(tournament, field) for field in ("due_time", "start_time") if tournament.HasField(field)]
    when = f", {time_words(times[0].ToMilliseconds(), settings.schedule.zone)}" if times else ""
    return f"{settings.name} ({tournament.id}{when})"


def change_lines(changes: Iterable[api.SettingChange]) -> list[str]:
    rows = [(change.setting, change.before, change.after) for change in changes]
    return table(("Changed", "From", "To"), rows) if rows else ["Nothing is changed."]


def headline(tournament: api.Tournament) -> str:
    why = f": {tournament.state_reason}" if tournament.state_reason else ""
    return f"{night_words(tournament)} is {state_word(tournament).replace('-', ' ')}{why}"


def player_name(player: api.Entry) -> str:
    """For a line that gives the entry's number too. A list takes `Names`."""
    return f"{player.name} (bot)" if player.bot else player.name


def level_words(level: api.Level) -> str:
    return f"{level.game.name}, {stakes_words(level.game, level.stakes)}"


def time_left(tournament: api.Tournament, since_ms: int = 0) -> str:
    """What the clock shows so long after it was read."""
    clock = tournament.clock
    if clock.HasField("break_left"):
        passed_ms = since_ms if tournament.state == api.TOURNAMENT_STATE_ON_BREAK else 0
        return clock_face(clock.break_left.ToMilliseconds() - passed_ms)
    if clock.HasField("hands_left"):
        return counted(clock.hands_left, "hand")
    return clock_face(clock.time_left.ToMilliseconds() - (since_ms if clock.running else 0))


def progress_words(league: api.Tournament) -> str:
    counts, hands = league.counts, league.settings.league.hands
    if not league.HasField("start_time"):
        return f"{counted(counts.entrants, 'entrant')}, for matches of {counted(hands, 'hand')}"
    played = f"{counts.hands:,} of {counted(counts.tables_at_start * hands, 'hand')} played"
    return (
        played
        if league.state in OVER
        else f"{played}; matches in play: {counts.tables:,} of {counts.tables_at_start:,}"
    )


def overview(
    tournament: api.Tournament, since_ms: int = 0, scores: GetCrosstableResponse | None = None
) -> list[str]:
    """A league's leaders are told only with its `scores`."""
    counts = tournament.counts
    by_deal = tournament.final_deal.state == api.FINAL_DEAL_STATE_AGREED
    facts: list[tuple[str, str]] = []
    if tournament.series_id:
        facts.append(("Series", tournament.series_id))
    if start := start_words(tournament, seconds=tournament.HasField("start_time")):
        facts.append(("Start", start))
    if is_league(tournament):
        league = tournament.settings.league
        facts.append(("Game", level_words(tournament.clock.level)))
        facts.append(
            ("Each match", league_words(league.hands, league.stack, league.thinking.ToMilliseconds()))
        )
    if tournament.state == api.TOURNAMENT_STATE_REGISTERING:
        facts += [] if is_league(tournament) else [("Level 1", level_words(tournament.clock.level))]
        facts.append(("Entrants", f"{counts.entrants:,}"))
    elif tournament.state in OVER:
        end = time_words(
            tournament.end_time.ToMilliseconds(), tournament.settings.schedule.zone, seconds=True
        )
        facts.append(("End", f"{end}, by a deal" if by_deal else end))
        facts.append(("Played", f"{counted(counts.entrants, 'entrant')}, {counted(counts.hands, 'hand')}"))
    else:
        if tournament.clock.interrupted:
            facts.append(("Stopped", "A part of the platform is down. The time lost will be given back."))
        facts += (
            [("Progress", progress_words(tournament))]
            if is_league(tournament)
            else _in_play(tournament, since_ms)
        )
    facts.append(("Entry", price_words(tournament.settings.prizes)))
    if promised := promise_words(tournament.settings.prizes):
        facts.append(("Pool", promised))
    if tournament.settings.HasField("satellite"):
        facts.append(("Satellite", seats_words(tournament)))
    if tournament.prizes:
        shown = [f"{prize:,}" for prize in tournament.prizes[:_PRIZES_SHOWN]]
        more = f", ... {tournament.paid_places:,} paid" if tournament.paid_places > len(shown) else ""
        how = " so far" if tournament.entries_open else ", shared by the deal" if by_deal else ""
        facts.append(("Prizes", f"{', '.join(shown)}{more} (a pool of {tournament.prize_pool:,}{how})"))
    if tournament.HasField("announcement"):
        facts.append(("Director", tournament.announcement.text))
    lines = [headline(tournament), *tournament.settings.description.splitlines(), ""]
    lines += (f"{label:<12}{fact}" for label, fact in facts)
    if tournament.final_deal.state in (api.FINAL_DEAL_STATE_PROPOSED, api.FINAL_DEAL_STATE_AGREED):
        lines += ["", *deal_lines(tournament.final_deal)]
    if scores and tournament.HasField("start_time"):
        lines += ["", *standing_lines(scores, tournament.leaders, _LEADERS_SHOWN)]
    elif tournament.leaders and not is_league(tournament):
        lines += ["", *entry_table(tournament.leaders)]
    return lines + correction_lines(tournament)


def correction_lines(tournament: api.Tournament) -> list[str]:
    if not tournament.corrections:
        return []
    rows = (
        (time_words(line.time.ToMilliseconds(), seconds=True), line.actor, line.text, line.reason)
        for line in tournament.corrections
    )
    lines = ["", *table(("Corrected", "By", "What", "Why"), rows)]
    earlier = tournament.revision - len(tournament.corrections)
    return [*lines, f"The record has {counted(earlier, 'earlier correction')}."] if earlier else lines


def _in_play(tournament: api.Tournament, since_ms: int) -> list[tuple[str, str]]:
    clock, counts = tournament.clock, tournament.counts
    in_break = clock.HasField("break_left")
    facts = [
        (f"Level {clock.level.number}", level_words(clock.level) + (", after the break" if in_break else "")),
        ("Break ends" if in_break else "Level ends", f"in {time_left(tournament, since_ms)}"),
        ("Then" if in_break else "Next level", level_words(clock.next_level)),
    ]
    if tournament.round:
        facts.insert(0, ("Round", str(tournament.round)))
    if clock.HasField("time_to_break") and not in_break:
        left_ms = clock.time_to_break.ToMilliseconds() - (since_ms if clock.running else 0)
        facts.append(("Next break", f"in {clock_face(left_ms)}"))
    elif clock.next_break_level:
        facts.append(("Next break", f"after level {clock.next_break_level}"))
    tables = counted(counts.tables, "table") + (", hand for hand" if tournament.hand_for_hand else "")
    return [
        *facts,
        (
            "Players",
            f"{counts.players_left:,} of {counts.entrants:,} at {tables}",
        ),
        ("Average", counted(counts.chips_in_play // max(1, counts.players_left), "chip")),
    ]


def entry_table(entries: Sequence[api.Entry], *, always_faults: bool = False) -> list[str]:
    names = Names(entries)
    with_faults = always_faults or any(entry.timeouts or entry.refused for entry in entries)
    rows = (
        (
            entry.place or "",
            names.of(entry),
            entry.chips or "",
            entry.table or "",
            entry.seat or "",
            entry.prize or "",
            entry.bounties or "",
            entry.knockouts or "",
            entry.bounty or "",
            *((entry.timeouts, entry.refused) if with_faults else ("", "")),
            _remarks(entry),
        )
        for entry in entries
    )
    headings = ("Place", "Player", "Chips", "Table", "Seat", "Prize", "Bounties", "Knockouts", "On head")
    return table((*headings, "Timeouts", "Refused", "Note"), rows)


def entry_words(entry: api.Entry) -> str:
    if entry.no_show:
        leaves = " when this hand ends" if entry.table else ""
        return f"{player_name(entry)}, entry {entry.number}, is taken out as a no-show{leaves}."
    words = (
        f"{player_name(entry)}, entry {entry.number}, is {enum_word(api.EntryState.DESCRIPTOR, entry.state)}"
    )
    if entry.tables:
        return f"{words} at {counted(len(entry.tables), 'table')}."
    if entry.table:
        return f"{words} at table {entry.table}, seat {entry.seat}, with {counted(entry.chips, 'chip')}."
    return f"{words} in place {entry.place:,}." if entry.place else f"{words}."


def deal_lines(deal: api.FinalDeal) -> list[str]:
    method = "ICM" if deal.method == api.FINAL_DEAL_METHOD_ICM else "chips"
    heading = f"Deal {deal.number}, by {method}, is {enum_word(api.FinalDealState.DESCRIPTOR, deal.state)}."
    if not deal.shares:
        is_open = deal.state == api.FINAL_DEAL_STATE_PROPOSED
        return [f"{heading} Its shares are reckoned when the hand ends." if is_open else heading]
    names = by_entry({share.entry: share.name for share in deal.shares})
    rows = (
        (names[share.entry], share.chips, share.prize, "yes" if share.accepted else "")
        for share in deal.shares
    )
    return [heading, *table(("Player", "Chips", "Prize", "Accepted"), rows)]


def _remarks(entry: api.Entry) -> str:
    remarks = {
        "won a seat": entry.won_seat,
        "disqualified": entry.state == api.ENTRY_STATE_DISQUALIFIED,
        "withdrawn": entry.state == api.ENTRY_STATE_WITHDRAWN,
        f"adjusted by {entry.adjustment:+,}": entry.adjustment,
        "may rebuy": entry.state == api.ENTRY_STATE_REBUY_OFFERED,
        "sitting out": entry.sitting_out and not entry.place,
        "absent": entry.absent and not (entry.place or entry.sitting_out),
        "provisional": entry.provisional and entry.place,
    }
    return ", ".join(remark for remark, holds in remarks.items() if holds)
