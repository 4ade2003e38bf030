"""A correction and the mover, in every order."""

import pytest

from poque.internal.v1.writer_pb2 import Journal
from poque.tournament.commands.dispatch import MOVED
from tests.calls import refused
from tests.tournament.service import Service


@pytest.fixture
def service():
    service = Service()
    service.register(1, 2)
    service.send(time_up=True)
    table, order = next((table, order.play) for table, order in service.orders if order.HasField("play"))
    service.play(table, order, [sum(player.stack for player in order.players), 0])
    service.send(table_closed=table)
    return service


def archived(service):
    return Journal(snapshot=service.machine.snapshot()).SerializeToString()


def adjust(service, request_id, **command):
    request = {"entry": 1, "points": 5, "reason": "Owed", "request_id": request_id}
    return service.send(adjust_entry=request, **command)


def test_a_move_that_a_correction_overtook_is_not_made(service):
    adjust(service, "one")
    assert not service.send(moved=True, edition=0).changed
    assert service.read().revision == 1
    assert service.send(moved=True, edition=1).changed


def test_only_the_latest_edition_comes_back_and_only_for_a_change(service):
    first = archived(service)
    service.send(moved=True)
    with refused("BAD_TEXT"):
        service.send(void_tournament={}, archived=first)
    assert service.machine.tournament is None

    adjust(service, "one", archived=first)
    adjust(service, "two", archived=first)
    assert service.read().revision == 2
    second = archived(service)
    service.send(moved=True, edition=service.machine.edition)
    with refused(MOVED):
        adjust(service, "three", archived=first)
    assert not adjust(service, "two", archived=second).changed
    assert service.machine.tournament is None
