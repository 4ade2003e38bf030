"""What a table says of a hand that has ended, and the check that it adds up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from poque.errors import Code, Refusal
from poque.tournament.machine.state import Entry, Side


class HandResult(NamedTuple):
    """The lists are in the order of the hand's players."""

    table: int
    number: int
    stacks: Sequence[int]
    time_banks_ms: Sequence[int]
    timeouts: Sequence[int]  # in a row
    returns: Sequence[int]
    actions: int
    begin_ms: int
    end_ms: int
    streets_run_out: int = 0
    knockouts: Sequence[tuple[int, Sequence[int]]] = ()  # a player with no chips, and who won them
    acted: Sequence[int] = ()  # the players who acted for themselves
    turns_timed_out: Sequence[int] = ()  # empty if there were none, as is the next
    turns_refused: Sequence[int] = ()
    thinking_ms: Sequence[int] = ()  # what is left, in a league
    luck: float = 0  # the chips that it gave the first player, in a league

    def check(self, stacks_before: Sequence[int]) -> None:
        """Rule 4.4: not even a faulty table may make or lose a chip."""
        players = len(stacks_before)
        lengths = {len(self.stacks), len(self.time_banks_ms), len(self.timeouts), len(self.returns)}
        optional = {len(self.turns_timed_out), len(self.turns_refused), len(self.thinking_ms)}
        if (
            lengths != {players}
            or not optional <= {0, players}
            or sum(self.stacks) != sum(stacks_before)
            or min(self.stacks) < 0
            or max(self.acted, default=0) >= players
            or any(not 0 <= each < players for loser, won in self.knockouts for each in (loser, *won))
            or not math.isfinite(self.luck)
        ):
            message = f"The result of hand {self.number} at table {self.table} does not add up."
            raise Refusal(Code.INTERNAL, "BAD_HAND_RESULT", message)

    def count_faults(self, players: Sequence[Entry | Side]) -> None:
        for player, turns in enumerate(self.turns_timed_out):
            players[player].turns_timed_out += turns
        for player, turns in enumerate(self.turns_refused):
            players[player].turns_refused += turns
