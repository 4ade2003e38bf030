"""What the installed poque makes of a playthrough's inputs. The recorder and the test both ask here.

An observation is a place, a type and a value. The type is "text", the full name of a serialized message, or
"events" for a list of serialized events, of which only a digest is kept.
"""

import hashlib
import re

from poque.v1 import history_pb2
from poque.v1.event_pb2 import Event
from poque.v1.game_pb2 import GameChoice
from poque.v1.settings_pb2 import TournamentSettings

from . import internals

TOURNAMENT = "playthrough"
LEVELS = 25


def new_dealer():
    return internals.Dealer({1: bytes(range(32))})


def digest(parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def table(inputs):
    machine, dealer, hand = internals.Table(inputs["key"], b""), new_dealer(), 0
    for now_ms, command in inputs["journal"]:
        hand = internals.TableCommand.FromString(command).play.number or hand
        place = f"hand {hand}"
        step = machine.apply(command, now_ms)
        yield from _events(place, step)
        for answer in internals.answers_to(step, dealer):
            yield _message(f"{place}, answer", answer)
        if step.late_reply:
            yield _encoded(f"{place}, result", internals.HandResult, step.late_reply)
        for record in internals.records_in(step):
            yield _encoded(f"{place}, record", internals.HandRecord, record)
        yield f"{place}, time left", "text", str(machine.deadline_ms and machine.deadline_ms - now_ms)


def archive(inputs):
    """Each record as the organiser, one of its players and a spectator get it."""
    dealer = new_dealer()
    for encoded in inputs:
        record = internals.HandRecord.FromString(encoded)
        number, players = record.order.number, record.order.players
        for reader, viewpoint, entry in (
            ("the organiser", history_pb2.VIEWPOINT_ORGANISER, 0),
            ("a player", history_pb2.VIEWPOINT_PLAYER, players[number % len(players)].entry),
            ("a spectator", history_pb2.VIEWPOINT_SPECTATOR, 0),
        ):
            place = f"hand {number} for {reader}"
            try:
                history, events = internals.history_and_events(record, dealer, viewpoint, entry)
            except Exception as error:
                error.add_note(f"In {place}.")
                raise
            for text in re.split(r"\n(?=\w+ = )", history.strip()):
                key = text.partition(" = ")[0]
                # Proofs are hashes, which do not compress.
                kept = digest([text.encode()]) if key == "_packs" else text
                yield f"{place}, history key {key}", "text", kept
            yield f"{place}, replayed events", "events", [event.SerializeToString() for event in events]
            yield f"{place}, story", "text", internals.story_of(history)


def tournament(inputs):
    machine = internals.TournamentMachine(TOURNAMENT, b"")
    for position, (now_ms, command) in enumerate(inputs):
        place = f"command {position}"
        step = machine.apply(command, now_ms)
        for number, order in internals.orders_in(step):
            yield _encoded(f"{place}, order to table {number}", internals.TableCommand, order)
        yield from _events(place, step)
        yield f"{place}, deadline", "text", str(machine.deadline_ms)


def strengths(inputs):
    choice, hands = GameChoice.FromString(inputs["game"]), inputs["hands"]
    for hand, rank in zip(hands, internals.ranks_of(choice, map(str.split, hands)), strict=True):
        yield _message(hand, rank)


def stakes(inputs):
    for level in internals.levels_of(TournamentSettings.FromString(inputs), LEVELS):
        yield _message(f"level {level.number}", level)


OBSERVERS = {observer.__name__: observer for observer in (table, archive, tournament, strengths, stakes)}


def _events(place, step):
    for event, entry, audience in internals.events_in(step):
        hearer = f"entry {entry}" if entry else "all"
        yield _encoded(f"{place}, event to {hearer} of {audience}", Event, event)


def _message(place, message):
    return _encoded(place, type(message), message.SerializeToString(deterministic=True))


def _encoded(place, message_type, encoded):
    return place, message_type.DESCRIPTOR.full_name, encoded
