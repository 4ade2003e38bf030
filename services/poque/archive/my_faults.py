"""Pages of one member's timeouts and refused turns, out of the index."""

from collections.abc import Iterator

from poque.archive.hand_index import HandIndex, faults_list
from poque.archive.my_hands import records_of
from poque.archive.records import FAULT_KINDS, faults_of, turns_of, views_of
from poque.internal.v1.table_pb2 import HandRecord
from poque.v1 import history_pb2 as api
from poque.v1.account_pb2 import Account


def faults_page(
    index: HandIndex, member: Account, request: api.ListMyFaultsRequest
) -> api.ListMyFaultsResponse:
    """Without the tournaments' names."""
    hands, token = records_of(index, member, request, listed_as=faults_list)
    faults = (fault for _, record, player in hands for fault in reversed([*_faults(record, player)]))
    return api.ListMyFaultsResponse(faults=faults, next_page_token=token)


def _faults(record: HandRecord, player: int) -> Iterator[api.MyFault]:
    own = [fault for fault in faults_of(record) if fault.player == player]
    views = None
    for hand, position in turns_of(record) if own else ():
        views = views or views_of(record, hand)
        views.catch_up()
        for fault in (each for each in own if each.position == position):
            told = api.MyFault(
                tournament_id=record.tournament_id,
                table=record.table,
                hand=record.order.number,
                kind=FAULT_KINDS[fault.kind],
                reason=fault.reason,
                turn=views.turn(),
                played=record.actions[position],
            )
            told.begin_time.FromMilliseconds(record.begin_ms)
            yield told
