"""The questions about levels, rounds and seats. Each is named after its field of TournamentCommand."""

from itertools import islice

from google.protobuf.message import Message

from poque.plan.rounds import BRACKET_SEATS, RoundSize, round_sizes
from poque.runtime.rpc.pages import USUAL_SIZE, Page, page_of, page_size
from poque.tournament.machine.director import HIGHEST_LEVEL
from poque.tournament.machine.state import Match, Phase, Round, Tournament
from poque.v1 import formats_pb2 as api
from poque.v1.account_pb2 import Account
from poque.wire.plan import level_to_proto


def list_levels(t: Tournament, request: api.ListLevelsRequest, caller: Account) -> Message:
    if t.over:
        return api.ListLevelsResponse()
    start = max(page_of(request).start, t.level.number - 1)
    last = 1 if t.plan.league else HIGHEST_LEVEL
    page = Page(start, min(start + page_size(request.page_size, USUAL_SIZE), last))
    return api.ListLevelsResponse(
        levels=[level_to_proto(t.plan.level(at + 1)) for at in range(*page)],
        next_page_token=page.next_token(last),
    )


def list_rounds(t: Tournament, request: api.ListRoundsRequest, caller: Account) -> Message:
    page, total = page_of(request), sum(len(each.matches) for each in t.rounds)
    matches = (
        (number, position, table, match)
        for number, each in enumerate(t.rounds, 1)
        for position, (table, match) in enumerate(each.matches.items(), 1)
    )
    sizes = [_size(each, is_first=each is t.rounds[0]) for each in t.rounds] + _to_come(t)
    return api.ListRoundsResponse(
        rounds=[
            api.Round(number=number, begun=number <= len(t.rounds), **size._asdict())
            for number, size in enumerate(sizes, 1)
        ],
        matches=[_match(t, *each) for each in islice(matches, *page)],
        next_page_token=page.next_token(total),
        total_size=total,
    )


def list_seats(t: Tournament, request: api.ListSeatsRequest, caller: Account) -> Message:
    page = page_of(request)
    won = [(t.entries[number], seat) for number, seat in islice(t.seats_won.items(), *page)]
    return api.ListSeatsResponse(
        seats=[
            api.WonSeat(
                entry=entry.number,
                account_id=entry.account_id,
                name=entry.name,
                bot=entry.bot,
                state=api.WonSeatState.Value(f"WON_SEAT_STATE_{seat.state.name}"),
                reason=seat.reason,
            )
            for entry, seat in won
        ],
        target_id=t.seat_target,
        next_page_token=page.next_token(len(t.seats_won)),
        total_size=len(t.seats_won),
    )


def _size(begun: Round, *, is_first: bool) -> RoundSize:
    sizes = [len(match.players) for match in begun.matches.values()]
    return RoundSize(sum(sizes), sum(size > 1 for size in sizes), sizes.count(1) if is_first else 0)


def _to_come(t: Tournament) -> list[RoundSize]:
    if t.plan.format != "shootout" or t.over:
        return []
    if t.phase is Phase.REGISTERING:
        players = t.counts.entrants + len(t.plan.house_bots.strategies(t.counts.entrants))
    elif t.plan.seats == BRACKET_SEATS:
        players = len(t.tables)
    else:
        players = t.tables_with_players
    return round_sizes(players, t.plan.seats)


def _match(t: Tournament, number: int, position: int, table: int, match: Match) -> api.Match:
    players = [t.entries[entry] for entry in match.players]
    return api.Match(
        round=number,
        position=position,
        table=table,
        players=[
            api.MatchPlayer(
                entry=each.number,
                name=each.name,
                bot=each.bot,
                chips=each.chips if each.table == table else 0,
            )
            for each in players
        ],
        winner=match.winner,
        bye=len(players) == 1 and number == 1,
        walkover=len(players) == 1 and number > 1,
    )
