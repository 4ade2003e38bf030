"""A finished hand's record, played again: as a hand, a summary, a history or a stream of events."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, NamedTuple

from poque.fairness.pack import Cut
from poque.fairness.proof import Proof, write_proof
from poque.history.faults import TIMEOUT, Fault
from poque.history.write import ORGANISER, Viewer, hand_table
from poque.inputs.names import Namesakes
from poque.internal.v1.table_pb2 import HandRecord, Occupant, Pack
from poque.narration.event_buffer import EVENT, EventBuffer
from poque.narration.hand_views import HandViews
from poque.narration.narrator import Narrator, pack_opened
from poque.rules.hand import Hand
from poque.rules.stock import Stock
from poque.rules.versions import FIRST
from poque.runtime.process.credentials import HOUSE
from poque.runtime.process.telemetry import log
from poque.v1.event_pb2 import Event
from poque.v1.history_pb2 import HandSummary
from poque.v1.table_pb2 import FaultKind, Sitter, TableView
from poque.wire.data import enum_word
from poque.wire.hand import action_from_proto, hand_from_order

FAULT_KINDS = {enum_word(FaultKind.DESCRIPTOR, kind): kind for kind in FaultKind.values()}


class _Step(NamedTuple):
    pack: Pack | None = None
    timed_out: bool = False
    refused: bool = False


def play_again(record: HandRecord) -> Stock:
    """The stock, with its finished hand and its packs."""
    stock = Stock(hand_from_order(record.order))
    for _ in _steps(stock, record):
        pass
    return stock


def played_if_possible(record: HandRecord) -> Hand | None:
    with _unless_spoilt(record):
        return play_again(record).hand
    return None


@contextmanager
def _unless_spoilt(record: HandRecord) -> Iterator[None]:
    """For a list, from which one spoilt record must not keep all the others."""
    try:
        yield
    except Exception as error:
        # Its message might name a card.
        log.warning(
            "a hand cannot be played again", tournament=record.tournament_id, cause=type(error).__name__
        )


def turns_of(record: HandRecord) -> Iterator[tuple[Hand, int]]:
    """The hand as it stood before each action, with that action's position in the record."""
    stock = Stock(hand := hand_from_order(record.order))
    for _ in _steps(stock, record):
        if hand.turn is not None:
            yield hand, hand.actions


def faults_of(record: HandRecord) -> list[Fault]:
    """In order. A tournament under the first rules counted none, and its histories stay as they were."""
    faults: list[Fault] = []
    if record.order.rules_version <= FIRST or not (record.timed_out or record.refused):
        return faults
    refused, players = {each.position: each for each in record.refused}, players_of(record)
    with _unless_spoilt(record):
        for hand, position in turns_of(record):
            assert hand.turn is not None
            if turn := refused.get(position):
                kind = enum_word(FaultKind.DESCRIPTOR, turn.kind)
                faults.append(Fault(hand.turn, kind, turn.reason, position, len(hand.events)))
            # To sit out is no fault.
            if position in record.timed_out and not players[hand.turn].sitting_out:
                faults.append(Fault(hand.turn, TIMEOUT, "", position, len(hand.events)))
        return faults
    return []


def is_of_league(record: HandRecord) -> bool:
    return any(player.HasField("thinking_ms") for player in record.order.players)


def _steps(stock: Stock, record: HandRecord) -> Iterator[_Step]:
    hand, refused = stock.hand, {each.position for each in record.refused}
    while hand.awaits != "nothing":
        if hand.turn is not None:
            position = hand.actions
            hand.act(hand.turn, action_from_proto(record.actions[position]))
            stock.deal()
            yield _Step(timed_out=position in record.timed_out, refused=position in refused)
        elif hand.awaits == "cards":
            pack = record.packs[len(stock.packs)]
            stock.take_pack(pack.order, pack.luck)
            yield _Step(pack)
        else:
            hand.settle_in_process()
            yield _Step()
    if hand.stacks != list(record.finishing_stacks):
        raise ValueError("A recorded hand ends otherwise under today's rules.")


def players_of(record: HandRecord) -> list[Occupant]:
    """From the dealer's left."""
    occupants = {occupant.entry: occupant for occupant in record.order.seating.occupants}
    return [occupants[player.entry] for player in record.order.players]


def promises_of(record: HandRecord) -> list[Proof]:
    """What the table was told of each pack, with nothing opened."""
    return [
        Proof(pack.commitment, tuple(Cut(cut.entry, cut.text) for cut in pack.cuts)) for pack in record.packs
    ]


def summary_of(record: HandRecord) -> HandSummary:
    order = record.order
    summary = HandSummary(
        table=record.table, number=order.number, level=order.level, game=order.game.name, stakes=order.stakes
    )
    summary.begin_time.FromMilliseconds(record.begin_ms)
    for who, player, stack in zip(players_of(record), order.players, record.finishing_stacks, strict=True):
        summary.players.add(
            entry=who.entry,
            seat=who.seat,
            name=who.name,
            bot=who.bot,
            starting_stack=player.stack,
            finishing_stack=stack,
        )
    for fault in faults_of(record):
        summary.players[fault.player].timeouts += fault.kind == TIMEOUT
        summary.players[fault.player].refused += fault.kind != TIMEOUT
    return summary


def history_of(
    record: HandRecord,
    hand: Hand,
    viewer: Viewer,
    proofs: Sequence[Proof],
    tournament_name: str,
    tags: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """`tags`, by accounts' ids, are for a director."""
    order, players = record.order, players_of(record)
    namesakes = Namesakes((player.name, player.account_id) for player in players)
    began = datetime.fromtimestamp(record.begin_ms // 1000, UTC)
    extra = {
        "event": tournament_name,
        "_tournament": record.tournament_id,
        "table": record.table,
        "hand": order.number,
        "level": order.level,
        "year": began.year,
        "month": began.month,
        "day": began.day,
        "time": began.time(),
        "time_zone": "UTC",
        "seat_count": order.seating.seat_count,
        "seats": [player.seat for player in players],
        "players": [namesakes.marked(player.name, player.account_id) for player in players],
        "_entries": [player.entry for player in players],
        "_viewer": f"p{viewer + 1}" if isinstance(viewer, int) else viewer or "spectator",
        "_packs": [write_proof(proof) for proof in proofs],
    }
    if tags is not None:
        ids = ["" if player.account_id == HOUSE else player.account_id for player in players]
        extra |= {"_accounts": ids, "_tags": [tags.get(id, "") for id in ids]}
    return hand_table(hand, viewer, extra, faults_of(record))


def views_of(record: HandRecord, hand: Hand) -> HandViews:
    order, players = record.order, players_of(record)
    entries, seats = [player.entry for player in players], [player.seat for player in players]
    return HandViews(hand, order.number, entries, seats, order.game, dead_button=order.dead_button)


def events_of(record: HandRecord, viewer: Viewer) -> list[Event]:
    """The hand as the viewer's stream told it, without its turns, and with a `hand_state` after each step."""
    order, players = record.order, players_of(record)
    entries = [player.entry for player in players]
    hand, buffer = hand_from_order(order), EventBuffer(record.table)
    narrator = Narrator(views_of(record, hand), buffer)

    sitters = [
        Sitter(
            entry=who.entry,
            seat=who.seat,
            name=who.name,
            bot=who.bot,
            stack=player.stack,
            bounty=who.bounty,
            sitting_out=who.sitting_out,
        )
        for who, player in zip(players, order.players, strict=True)
    ]
    buffer.add_public(
        EVENT.table_state.holding(TableView(seat_count=order.seating.seat_count, sitters=sitters))
    )
    narrator.tell_beginning(order.level)
    stock = Stock(hand)
    for pack, timed_out, refused in _steps(stock, record):
        if pack:
            buffer.add_public(pack_opened(pack, reshuffle=stock.packs[-1].is_reshuffle))
        narrator.tell_step(timed_out=timed_out, refused=refused)
        if Event.FromString(buffer.events[-1]).WhichOneof("kind") not in ("hand_state", "hand_ended"):
            narrator.tell_state()

    confided = entries if viewer == ORGANISER else [] if viewer is None else [entries[viewer]]
    told = map(Event.FromString, buffer.events)
    events = [event for event in told if not event.to_entry or event.to_entry in confided]
    for event in events:
        event.number = 0
    return events
