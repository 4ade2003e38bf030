"""Finished hands and a player's faults, as lines for a person."""

from collections.abc import Sequence

from poque.cli.naming import by_entry
from poque.cli.render.amounts import time_words
from poque.cli.render.output import table
from poque.client.action import choices
from poque.history.faults import fault_words
from poque.v1.history_pb2 import HandSummary, MyFault, Participant
from poque.v1.table_pb2 import Action, ActionKind, FaultKind
from poque.wire.data import enum_word
from poque.words import counted


def hand_lines(hands: Sequence[HandSummary]) -> list[str]:
    if not hands:
        return ["There is no such finished hand."]
    names = by_entry({each.entry: each.name for hand in hands for each in hand.players})
    rows = (
        (
            f"{hand.table}-{hand.number}",
            time_words(hand.begin_time.ToMilliseconds(), seconds=True),
            hand.pot if hand.HasField("pot") else "",
            ", ".join(f"{names[each.entry]} {_gain(each):,}" for each in hand.players if _gain(each) > 0),
            "; ".join(f"{names[each.entry]}: {said}" for each in hand.players if (said := _faults(each))),
        )
        for hand in hands
    )
    return table(("Hand", "Dealt", "Pot", "Gained", "Faults"), rows)


def fault_lines(faults: Sequence[MyFault]) -> list[str]:
    if not faults:
        return ["You have no timeout and no refused action."]
    rows = (
        (
            each.tournament_name or each.tournament_id,
            f"{each.table}-{each.hand}",
            fault_words(enum_word(FaultKind.DESCRIPTOR, each.kind), each.reason),
            " ".join(each.turn.cards),
            " ".join(each.turn.hand.board),
            choices(each.turn.options),
            action_words(each.played),
        )
        for each in faults
    )
    return table(("Tournament", "Hand", "You", "Holding", "Board", "You could", "Played"), rows)


def action_words(action: Action) -> str:
    kind = enum_word(ActionKind.DESCRIPTOR, action.kind)
    if kind == "draw":
        return f"discard {' '.join(action.discards)}" if action.discards else "stand pat"
    return f"raise to {action.raise_to}" if action.raise_to else kind


def _gain(player: Participant) -> int:
    return player.finishing_stack - player.starting_stack


def _faults(player: Participant) -> str:
    counts = (
        (player.timeouts, counted(player.timeouts, "timeout")),
        (player.refused, f"{player.refused} refused"),
    )
    return ", ".join(words for count, words in counts if count)
