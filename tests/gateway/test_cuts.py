"""The limits on cuts that come on a stream."""

from types import SimpleNamespace

import pytest

from poque.gateway import limits
from poque.gateway.cuts import StreamCuts
from poque.runtime.journal.answers import Answer
from poque.v1.play_pb2 import CutPackRequest, Error

CUT = CutPackRequest(table=1, commitment="ab", text="luck")


def stream_cuts(idle_cuts):
    sent = []

    def send(key, command, deliver):
        sent.append(deliver)
        return len(sent)

    idle = limits.RateLimit(1, saved_s=idle_cuts)
    return StreamCuts(SimpleNamespace(send=send), idle, "t", "ada"), sent


@pytest.mark.parametrize(
    ("answer", "passed_on"), [({}, 20), ({"reply": b"repeat"}, 5), ({"error": Error(reason="BAD_CUT")}, 5)]
)
def test_only_a_cut_that_is_stored_is_free(monkeypatch, answer, passed_on):
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: 0.0))
    cuts, sent = stream_cuts(5)
    for call_id in range(1, 21):
        cuts.take([CUT])
        if len(sent) == call_id:
            sent[-1](Answer(call_id, **answer))
    assert len(sent) == passed_on


def test_no_more_wait_for_their_tables_than_the_limit():
    cuts, sent = stream_cuts(10 * limits.UNANSWERED_CUTS)
    cuts.take([CUT] * 2 * limits.UNANSWERED_CUTS)
    assert len(sent) == limits.UNANSWERED_CUTS
