"""What accounts' own streams are told of a tournament, and the word to gateways that it has changed."""

from poque.internal.v1.engagements_pb2 import FindEngagementsRequest, FindEngagementsResponse
from poque.runtime.redis.entry_news import news_of
from poque.runtime.redis.writes import Write
from poque.tournament.commands import views
from poque.tournament.machine.outbox import EntryNews, News
from poque.tournament.machine.state import Entry, Tournament
from poque.v1.agenda_pb2 import Challenge
from poque.wire.plan import timestamp
from poque.wire.players import player_id

_FOR_EVERYONE = {
    *(News.STARTED, News.BREAK, News.PAUSED, News.RESUMED),
    *(News.EDITED, News.ENTRIES_CLOSED, News.FINISHED, News.CANCELLED),
}


def find(t: Tournament, request: FindEngagementsRequest) -> bytes:
    response = FindEngagementsResponse()
    for entry in filter(None, map(t.by_account.get, request.account_ids)):
        response.engagements.add(
            tournament_id=t.id,
            name=t.plan.name,
            state=views.state(t),
            state_reason=t.reason,
            due_time=None if t.due_ms is None else timestamp(t.due_ms),
            entry=views.own_entry(t, entry),
            format=t.plan.format,
            challenge=_challenge(t, entry) if t.challenge else None,
            join_time=None if entry.connected_ms is None else timestamp(entry.connected_ms),
        )
    return response.SerializeToString()


def _challenge(t: Tournament, entry: Entry) -> Challenge:
    opponent = next(each for each in t.entries.values() if each is not entry)
    return Challenge(
        opponent_name=opponent.name,
        opponent_id=player_id(opponent.account_id, opponent.strategy),
        made_by_you=entry.number == 1,
    )


def news_writes(t: Tournament) -> list[Write]:
    if not t.by_account or t.out.correction:
        return []
    if not _FOR_EVERYONE.isdisjoint(t.out.notices):
        return [news_of(t.id)]
    # An entry that passes to another account in a merge has only a line in the record.
    numbers = {each.entry for each in t.out.notices if isinstance(each, EntryNews)}
    numbers |= {line.entry for line in t.out.record if line.entry}
    accounts = {t.entries[number].account_id for number in numbers} - {""}
    return [news_of(t.id, accounts)] if accounts else []
