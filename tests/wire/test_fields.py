"""Bytes that are put together by hand must be protobuf's own. `events_in` holds every event to that too."""

import random

import pytest

from poque.internal.v1.table_pb2 import HandResult, TableCommand
from poque.rules.cards import NAMES
from poque.v1.table_pb2 import HandView, Player, Turn
from poque.wire.fields import CardsField, Fields

EDGES = [0, 1, -1, 2**63 - 1, -(2**63), *(2**bits + step for bits in range(7, 63, 7) for step in (-1, 0))]


def test_a_number_has_the_bytes_that_protobuf_gives_it_however_many_have_been_kept():
    stack, luck = Fields(Player).stack, random.Random(1)
    for chips in [*EDGES, *(luck.getrandbits(luck.randrange(63)) for _ in range(10_000)), *EDGES]:
        assert stack[chips] == Player(stack=chips).SerializeToString()
    assert len(stack) <= 2048


@pytest.mark.parametrize(
    ("message", "name", "value"),
    [
        (Player, "drew", 0),
        (Player, "folded", False),
        (Player, "folded", True),
        (Player, "entry", -5),
        (HandView, "phase", 3),
        (HandView, "dead_button", 9),
        (TableCommand, "thought_ms", 0),
    ],
)
def test_zero_is_written_only_where_it_differs_from_unset(message, name, value):
    assert getattr(Fields(message), name)[value] == message(**{name: value}).SerializeToString()


@pytest.mark.parametrize("text", ["", "1.1", "é" * 63, "é" * 64, "x" * 20_000])
def test_text_and_messages_of_any_length(text):
    turn, hand = Fields(Turn), HandView(board=[text] if text else [])
    made = turn.id.saying(text) + turn.hand.holding(hand) + turn.player_ids.of(text.encode())
    assert made == Turn(id=text, hand=hand, player_ids=[text]).SerializeToString()


def test_every_card():
    assert CardsField(Fields(Turn).cards).of(range(len(NAMES))) == Turn(cards=NAMES).SerializeToString()


@pytest.mark.parametrize("name", ["stacks", "luck"])
def test_a_field_that_it_would_get_wrong_is_not_offered(name):
    assert not hasattr(Fields(HandResult), name)
