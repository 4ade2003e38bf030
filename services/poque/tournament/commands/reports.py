"""What a step makes known: events for the feed, and writes to the record, the ledger and the lobby."""

from collections.abc import Iterable

from poque.internal.v1.tournament_pb2 import Outcome
from poque.runtime.process.credentials import HOUSE
from poque.runtime.redis.writes import Write
from poque.tournament import keys
from poque.tournament.commands import engagements, views
from poque.tournament.machine import prizes
from poque.tournament.machine.outbox import Change, EntryNews, News, Why
from poque.tournament.machine.state import Entry, Phase, Tournament
from poque.v1 import tournament_pb2 as api
from poque.v1.event_pb2 import Event
from poque.v1.season_pb2 import LedgerLine
from poque.wire.event_batch import EventBatch
from poque.wire.plan import timestamp

# Every stream hears a public event. Telling 10,000 players of 10,000 places would cost more than the play.
PUBLIC_PLACES = 100
_LINES_A_WRITE = 1000
_COMINGS_AND_GOINGS = (Change.REGISTERED, Change.WITHDRAWN, Change.DISQUALIFIED)
_OUTCOMES = (News.STARTED, News.FINISHED, News.CANCELLED)


def report(t: Tournament) -> tuple[list[EventBatch], list[Write]]:
    """Events show things as they stand at the end of the step."""
    out = t.out
    writes = _record_writes(t) + _ledger_writes(t) + engagements.news_writes(t)
    if out.correction:
        corrected = views.tournament(t)
        return [], [
            *writes,
            ("HSET", keys.SUMMARIES, t.id, corrected.SerializeToString()),
            *_outcomes(t, corrected),
        ]
    if not out.notices:
        return [], writes
    news = {notice for notice in out.notices if isinstance(notice, News)}
    summary = views.tournament(t) if news else None
    if summary:
        writes.append(("HSET", keys.SUMMARIES, t.id, summary.SerializeToString()))
    if summary and not news.isdisjoint(_OUTCOMES):
        writes += _outcomes(t, summary)

    events: list[Event] = []
    time = timestamp(t.now_ms)
    for notice in _each_once(out.notices):
        if (
            isinstance(notice, EntryNews)
            and notice.change is Change.REGISTERED
            and t.players_left > PUBLIC_PLACES
        ):
            continue  # he has no stream yet, and a roster may have thousands
        events.append(event := Event())
        event.tournament.time.CopyFrom(time)
        if isinstance(notice, EntryNews):
            _tell_of_entry(t, notice, event)
        elif summary:
            _tell_of_tournament(notice, summary, event.tournament)
    return [_batch(events, last=t.over)] if events else [], writes


def _outcomes(t: Tournament, summary: api.Tournament) -> list[Write]:
    """Results, ratings, seasons and notices all follow from an outcome, so a challenge has none."""
    if t.challenge:
        return []
    placed = views.standings(t) if t.phase is Phase.FINISHED and not t.voided else []
    outcome = Outcome(
        tournament=summary, results=[views.entry(t, each) for each in placed], revision=t.revision
    )
    return [("XADD", keys.OUTCOMES, "*", "outcome", outcome.SerializeToString())]


def _batch(events: list[Event], *, last: bool) -> EventBatch:
    changes = {event.tournament.tournament_changed.change for event in events if not event.to_entry}
    return EventBatch(
        events=[event.SerializeToString() for event in events],
        to_entries=[event.to_entry for event in events],
        only_progress=changes <= {api.TOURNAMENT_CHANGE_PROGRESS},
        last=last,
    )


def _each_once(notices: list[News | EntryNews]) -> Iterable[News | EntryNews]:
    """A player moved twice in one step, or placed just as entries close, hears of it once."""
    return {each if isinstance(each, News) else each[:2]: each for each in notices}.values()


def _tell_of_tournament(news: News, summary: api.Tournament, event: api.TournamentEvent) -> None:
    if news is News.FINAL_DEAL:
        event.final_deal.CopyFrom(summary.final_deal)
    elif news is News.ANNOUNCEMENT:
        event.announcement.CopyFrom(summary.announcement)
    else:
        event.tournament_changed.change = api.TournamentChange.Value(f"TOURNAMENT_CHANGE_{news.name}")
        event.tournament_changed.tournament.CopyFrom(summary)


def _tell_of_entry(t: Tournament, news: EntryNews, event: Event) -> None:
    entry = t.entries[news.entry]
    changed = event.tournament.entry_changed
    changed.change = api.EntryChange.Value(f"ENTRY_CHANGE_{news.change.name}")
    changed.reason = news.reason
    changed.entry.CopyFrom(views.own_entry(t, entry))
    if _is_public(t, news.change, entry):
        changed.entry.ClearField("choices")
    else:
        event.to_entry = entry.number


def _is_public(t: Tournament, change: Change, entry: Entry) -> bool:
    if change is Change.PLACED:
        return prizes.place_of(t, entry) <= PUBLIC_PLACES
    return change in _COMINGS_AND_GOINGS and t.players_left <= PUBLIC_PLACES


def _record_writes(t: Tournament) -> list[Write]:
    lines = [
        api.RecordLine(
            number=line.number,
            time=timestamp(t.now_ms),
            kind=line.kind,
            actor=line.why.actor,
            entry=line.entry,
            text=line.text,
            reason=line.why.reason,
            changes=views.setting_changes(line.changes),
        ).SerializeToString()
        for line in t.out.record
    ]
    firsts = range(0, len(lines), _LINES_A_WRITE)
    return [("RPUSH", keys.record(t.id), *lines[first : first + _LINES_A_WRITE]) for first in firsts]


def _ledger_writes(t: Tournament) -> list[Write]:
    writes: list[Write] = []
    why = t.out.correction or Why()
    for account_id, kind, points, reason in t.out.ledger:
        line = LedgerLine(
            time=timestamp(t.now_ms),
            tournament_id=t.id,
            tournament_name=t.plan.name,
            kind=kind,
            points=points,
            reason=why.reason or reason,
            actor=why.actor,
        )
        writes.append(("RPUSH", keys.ledger(account_id or HOUSE), line.SerializeToString()))
        writes.append(("HINCRBY", keys.BALANCES, account_id or HOUSE, points))
    return writes
