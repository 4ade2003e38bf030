"""Calls that the tests of several services make."""

from contextlib import contextmanager

import pytest

from poque.errors import Refusal
from poque.v1.history_pb2 import ExportHandsRequest


@contextmanager
def refused(reason):
    with pytest.raises(Refusal) as refusal:
        yield
    assert refusal.value.reason == reason


def export(client, tournament_id, **fields):
    request = ExportHandsRequest(tournament_id=tournament_id, **fields)
    return "".join(page.phhs for page in client.pages(client.history.ExportHands, request))
