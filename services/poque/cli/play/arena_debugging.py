"""What the arena shows an author of a match: its hands, and the bots' faults."""

from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TextIO

from poque.arena.faults import Faults
from poque.arena.table import Played
from poque.cli.play.bot_faults import FaultTeller
from poque.cli.render.arena import told_apart
from poque.cli.render.output import note, say
from poque.client import Turn
from poque.history.commentary import tell
from poque.history.faults import tell_faults
from poque.history.write import ORGANISER, hand_table, to_toml
from poque.v1 import table_pb2
from poque.words import plain


class HandLog:
    def __init__(self, event: str, shown_on: TextIO | None, saved_in: TextIO | None) -> None:
        self._event, self._shown_on, self._saved_in = plain(event), shown_on, saved_in

    def see(self, played: Played) -> None:
        hand, number = played.hand, played.views.number
        names = told_apart([plain(player.name) for player in played.players], played.views.entries)
        extra = {"event": self._event, "hand": number, "players": names}
        table = hand_table(hand, ORGANISER, extra, played.faults)
        if self._saved_in:
            self._saved_in.write(to_toml(number, table))
        if self._shown_on:
            faults = [f"  {line}" for line in tell_faults(table, names)]
            with redirect_stdout(self._shown_on):
                heading = f"Hand {number}: {names[-1]} deals"
                say(heading, *tell(hand, names), *(["Faults", *faults] if faults else []), "")


class FaultLog:
    """It tells of faults as the match goes on, so that one that is cut short loses none."""

    def __init__(self, names: Sequence[str], folder: Path | None) -> None:
        self._names = told_apart(names, range(1, len(names) + 1))
        self._recorders = [FaultTeller(Path(name), folder) for name in names]
        self._examples_told, self._turns_saved = [0] * len(names), [0] * len(names)

    def tell_news(self, by_bot: Sequence[Faults]) -> None:
        for seat, (name, faults) in enumerate(zip(self._names, by_bot, strict=True)):
            for example in [*faults.examples.values()][self._examples_told[seat] :]:
                for line in f"{name}, hand {example.hand}: {example.text}".split("\n"):
                    note(line)
            self._examples_told[seat] = len(faults.examples)
            for turn in faults.turns[self._turns_saved[seat] :]:
                self._recorders[seat].record(Turn(table_pb2.Turn.FromString(turn.message)), turn.kind)
            self._turns_saved[seat] = len(faults.turns)

    def sum_up(self, by_bot: Sequence[Faults]) -> None:
        for name, faults in zip(self._names, by_bot, strict=True):
            if faults.errors or faults.illegal:
                note(
                    f"{name} lost {faults.errors + faults.illegal:,} turns to the timeout rule "
                    f"(errors: {faults.errors:,}, illegal actions: {faults.illegal:,})."
                )
            if faults.hook_errors:
                note(f"{name}'s `hand_ended` failed after {faults.hook_errors:,} hands.")
            if faults.first:
                note(f"  The first: {faults.first}")
