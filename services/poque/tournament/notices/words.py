"""What notices say. Whatever a user typed stays text."""

import re
from zoneinfo import ZoneInfo

from poque.inputs.names import Namesakes
from poque.internal.v1.notices_pb2 import Notice
from poque.internal.v1.tournament_pb2 import Outcome
from poque.plan.fields import HOUR_MS, MINUTE_MS
from poque.plan.schedule import from_ms
from poque.v1.settings_pb2 import TournamentSettings
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED, TOURNAMENT_STATE_REGISTERING, Entry, Tournament
from poque.wire.plan import milliseconds, price_of
from poque.words import counted

FRESH_MS = HOUR_MS
SOON_MS = 30 * MINUTE_MS
_PLACES_TOLD = 10
_MARKUP = "@#<>[]{}*_~`|\\"
# The starts of an entity, and of an emoji's name or the rest of a link.
_OPENERS = re.compile(r"&(?=#?\w+;)|:(?=[^\s\d])")
_TO_FULL_WIDTH = 0xFEE0
# They join the letters of some scripts, and the parts of an emoji.
_JOINERS = "\u200c\u200d"


def one_line(text: str) -> str:
    return " ".join("".join(char if char.isprintable() or char in _JOINERS else " " for char in text).split())


def inert(text: str, markup: str = _MARKUP) -> str:
    """No escape holds in every chat service, so marks give way to their full-width forms."""
    return one_line(text).translate({ord(mark): ord(mark) + _TO_FULL_WIDTH for mark in markup})


def terms(settings: TournamentSettings) -> str:
    return f"The game is {settings.game.name}, for {counted(price_of(settings), 'point')}."


def before_the_start(t: Tournament, now_ms: int) -> Notice | None:
    """That it is open, or later that it starts soon. One that opens just before its start is told of once."""
    if t.state != TOURNAMENT_STATE_REGISTERING or not _is_told_of(t):
        return None
    name, created_ms, due_ms = _text(t.settings.name), milliseconds(t.create_time), milliseconds(t.due_time)
    if created_ms < due_ms - SOON_MS <= now_ms:
        body = f"It starts {_start(t)}, and {t.counts.entrants:,} so far will play."
        notice = Notice(
            id=f"soon {t.id} {due_ms}", title=f"Starting soon: {name}", body=body, stale_ms=due_ms
        )
    else:
        notice = Notice(
            id=f"open {t.id}",
            title=f"Registration is open: {name}",
            body=f"It starts {_start(t)}. {terms(t.settings)}",
            stale_ms=min(created_ms + FRESH_MS, due_ms or created_ms + FRESH_MS),
        )
    notice.open_tournament_id, notice.due_ms = t.id, due_ms
    return notice if notice.stale_ms > now_ms else None


def results(outcome: Outcome) -> Notice | None:
    t = outcome.tournament
    if t.state != TOURNAMENT_STATE_FINISHED or outcome.revision or not _is_told_of(t):
        return None
    lines = [f"{t.counts.entrants:,} played, for a pool of {counted(t.prize_pool, 'point')}."]
    namesakes = Namesakes((entry.name, entry.account_id) for entry in outcome.results)
    lines += (_place(entry, namesakes) for entry in outcome.results[:_PLACES_TOLD])
    return Notice(
        id=f"results {t.id}",
        title=f"Results: {_text(t.settings.name)}",
        body="\n".join(lines),
        stale_ms=milliseconds(t.end_time) + FRESH_MS,
    )


def _is_told_of(t: Tournament) -> bool:
    return t.settings.notices or not t.settings.HasField("notices")


def _text(typed: str) -> str:
    return inert(_OPENERS.sub(lambda mark: chr(ord(mark[0]) + _TO_FULL_WIDTH), typed))


def _place(entry: Entry, namesakes: Namesakes) -> str:
    name = _text(namesakes.marked(entry.name, entry.account_id))
    won = entry.prize + entry.bounties
    prize = f", {counted(won, 'point')}" if won else ""
    return f"Place {entry.place}: {name}{' (bot)' if entry.bot else ''}{prize}"


def _start(t: Tournament) -> str:
    schedule = t.settings.schedule
    if not t.HasField("due_time"):
        return "when it is full" if schedule.when_full else "when the director says so"
    due = from_ms(milliseconds(t.due_time)).astimezone(ZoneInfo(schedule.zone))
    return (
        f"on {due:%A} {due.day} {due:%B %Y at %H:%M %Z}{', or when it is full' if schedule.when_full else ''}"
    )
