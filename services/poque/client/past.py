"""The moves of a hand in the words of an `Action`, so that the two can be compared."""

from collections.abc import Sequence
from dataclasses import dataclass

from poque.client.action import WIRE_KINDS, Action, Kind
from poque.v1 import table_pb2

_KINDS = {number: kind for kind, number in WIRE_KINDS.items()}


@dataclass(frozen=True, slots=True)
class PastAction:
    """An action as everyone saw it."""

    kind: Kind
    # After a call or a raise, the player's whole bet in the round. After a draw, how many cards they took.
    amount: int
    round: int
    entry: int
    player_id: str
    mine: bool
    timed_out: bool
    refused: bool
    bring_in: bool

    @property
    def action(self) -> Action:
        """Equal to the action that was sent, but that a draw has "??" for each discard."""
        if self.kind == "draw":
            return Action("draw", 0, ("??",) * self.amount)
        return Action(self.kind, self.amount if self.kind == "raise" else 0)


def past_actions(hand: table_pb2.HandView, player_ids: Sequence[str], own_entry: int) -> list[PastAction]:
    """A kind that is newer than this SDK is left out."""
    ids = {player.entry: id for player, id in zip(hand.players, player_ids, strict=False)}
    return [
        PastAction(
            kind=_KINDS[move.kind],
            amount=move.amount,
            round=move.round,
            entry=move.entry,
            player_id=ids.get(move.entry, ""),
            mine=move.entry == own_entry,
            timed_out=move.timed_out,
            refused=move.refused,
            bring_in=move.bring_in,
        )
        for move in hand.moves
        if move.kind in _KINDS
    ]
