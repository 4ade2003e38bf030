"""Hands of the pure table as GetHand would answer, and a way to alter answers on their way to a page."""

import io
import json
import struct
from functools import cache
from itertools import chain, cycle
from typing import get_args

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.json_format import MessageToDict

from poque.archive.records import events_of, play_again, summary_of
from poque.rules import events as ev
from poque.rules.game_table import FORMS
from poque.rules.games import GAMES, named_game
from poque.v1.history_pb2 import GetHandResponse
from poque.web.api_fields import answered_fields
from tests.fairness.room import Room
from tests.web.envelopes import ENVELOPED, envelopes

_INT64_FIELDS = answered_fields(FieldDescriptor.TYPE_INT64)
_WANTED = {*FORMS, *get_args(ev.MishapKind), "Reshuffled", "DealPassed", "Looked", "Tabled", "open"}
# Small packs run out in the draw, and jack pots are often passed.
_AWKWARD = [
    named_game("draw-1895", {"pack": "twenty", "ranking": "sets", "mishaps": 0.2}),
    named_game("all-jacks", {"mishaps": 0.2, "joker": True}),
    named_game("holdem"),
]


def plain(message):
    """As the app has it from the bridge."""

    def revive(fields):
        whole = {name for name in _INT64_FIELDS & fields.keys() if str(fields[name]).isdigit()}
        return fields | {name: int(fields[name]) for name in whole}

    text = json.dumps(MessageToDict(message, always_print_fields_with_no_presence=True))
    return json.loads(text, object_hook=revive)


def answer_of(room, hand, reader):
    events = events_of(hand.record, reader.viewer(hand.record))
    phhs = room.export(reader, [hand])
    return plain(GetHandResponse(hand=summary_of(hand.record), events=events, phhs=phhs, verified=True))


def features_of(hand):
    played = play_again(hand.record).hand
    events = played.events
    return {
        played.game.form,
        *(type(event).__name__ for event in events),
        *(event.kind for event in events if isinstance(event, ev.Mishap)),
        *(event.deed for event in events if isinstance(event, ev.Acted)),
    }


@cache
def samples():
    """A room, and few of its hands that between them have every form of game and all of `_WANTED`."""
    room, chosen, met = Room(16), [], set()
    games = chain({game.form: game for game in GAMES.values()}.values(), cycle(_AWKWARD))
    while not met >= _WANTED:
        game = next(games)
        hand = room.play(game, min(4, game.max_seats), short=0.2)
        if (features := features_of(hand)) - met:
            chosen.append(hand)
            met |= features
    return room, chosen


class Tamperer:
    """Stands between a page and GetHand."""

    def __init__(self, page):
        self._page, self._change = page, None
        page.route("**/poque.v1.HistoryService/GetHand", self._answer)

    def reopen(self, change):
        """`change` edits the answer in place."""
        self._change = change
        self._page.evaluate("dispatchEvent(new HashChangeEvent('hashchange'))")

    def _answer(self, route):
        if not self._change:
            return route.continue_()
        (_, answer), end = envelopes(io.BytesIO(route.fetch().body()))
        self._change(answer)
        parts = [(flags, json.dumps(message).encode()) for flags, message in ((0, answer), end)]
        body = b"".join(struct.pack(">BI", flags, len(content)) + content for flags, content in parts)
        return route.fulfill(content_type=ENVELOPED, body=body)
