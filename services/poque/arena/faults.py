"""What went wrong for one bot in a match."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MOST_KINDS = 20
MOST_TURNS = 100


class Example(NamedTuple):
    hand: int
    # For an error, its traceback.
    text: str


class FaultyTurn(NamedTuple):
    kind: Literal["raised", "illegal"]
    message: bytes


@dataclass
class Faults:
    # Each of these cost the bot its turn, which was played by the timeout rule.
    errors: int = 0
    illegal: int = 0
    # This cost it nothing.
    hook_errors: int = 0
    # In one line.
    first: str = ""
    # The first fault of each kind: an error's type and line, or the kind of action that was illegal.
    examples: dict[str, Example] = field(default_factory=dict)
    turns: list[FaultyTurn] = field(default_factory=list)

    def is_new(self, kind: str) -> bool:
        return kind not in self.examples and len(self.examples) < MOST_KINDS

    def keep(self, turn: FaultyTurn) -> None:
        if len(self.turns) < MOST_TURNS:
            self.turns.append(turn)

    def add(self, later: "Faults") -> None:
        self.errors += later.errors
        self.illegal += later.illegal
        self.hook_errors += later.hook_errors
        self.first = self.first or later.first
        for kind, example in later.examples.items():
            if self.is_new(kind):
                self.examples[kind] = example
        for turn in later.turns:
            self.keep(turn)
