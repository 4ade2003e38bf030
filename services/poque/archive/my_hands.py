"""Pages of one member's hands, out of the index."""

from collections.abc import Callable

from poque.archive.hand_index import HandIndex, Listed, Wanted
from poque.archive.pages import indexed_page
from poque.archive.records import played_if_possible, players_of, summary_of
from poque.errors import BadInput
from poque.internal.v1.table_pb2 import HandRecord
from poque.rules.cards import names
from poque.rules.views import cards_seen
from poque.runtime.redis.members import ids_of
from poque.runtime.rpc.pages import page_size
from poque.v1 import history_pb2 as api
from poque.v1.account_pb2 import Account

# Each is played again for its cards.
MOST_SIZE = 100


def page_of(index: HandIndex, member: Account, request: api.ListMyHandsRequest) -> api.ListMyHandsResponse:
    """Without the tournaments' names."""
    if request.order not in api.HandSort.values():
        raise BadInput(f"There is no order {request.order}.")
    hands, token = records_of(index, member, request, by_pot=request.order == api.HAND_SORT_BIGGEST_POT)
    response = api.ListMyHandsResponse(next_page_token=token)
    for listed, record, player in hands:
        mine = response.hands.add(
            tournament_id=record.tournament_id,
            hand=summary_of(record),
            entry=record.order.players[player].entry,
            pot=listed.pot,
        )
        if hand := played_if_possible(record):
            mine.cards.extend(names(cards_seen(hand.seats[player], player)))
            mine.board.extend(names(hand.board))
    return response


def records_of(
    index: HandIndex,
    member: Account,
    request: api.ListMyHandsRequest | api.ListMyFaultsRequest,
    *,
    by_pot: bool = False,
    listed_as: Callable[[str], str] = str,
) -> tuple[list[tuple[Listed, HandRecord, int]], str]:
    """One page of hands, each with the member's place among its players, and the token of the next."""
    ids = ids_of(member)
    wanted = Wanted(tuple(map(listed_as, ids)), request.tournament_id, by_pot)
    found, token = indexed_page(index, wanted, page_size(request.page_size, MOST_SIZE), request.page_token)
    hands = []
    for listed, record in found:
        # The record says whose cards these are, and not the index.
        if own := [at for at, who in enumerate(players_of(record)) if who.account_id in ids]:
            hands.append((listed, record, own[0]))
    return hands, token
