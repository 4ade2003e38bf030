"""What a pure machine must offer in order to run under the single writer."""

from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from msgspec import Struct

from poque.errors import Refusal
from poque.runtime.redis.writes import Write
from poque.wire.event_batch import EventBatch

Effect = TypeVar("Effect", covariant=True)


class UnknownCommand(Exception):
    """A fault of the sender's, such as a replica of a later release. No machine guesses what was meant."""

    def __init__(self, kind: str | None) -> None:
        super().__init__(f"The machine knows no command of the kind {kind or '(none)'}.")


class Step(Struct, Generic[Effect]):
    """The effect of one command. Nothing in it leaves the process until it is committed."""

    # None makes the caller wait for a later step's `late_reply`.
    reply: bytes | None = b""
    # Whether the command goes into the journal. One that only reads, or was a repeat, does not.
    changed: bool = True
    # For the feed of the tournament whose id is the key, or the key's part before a slash.
    batches: Sequence[EventBatch] = ()
    # Committed together with the command, and not again when the journal is replayed.
    writes: Sequence[Write] = ()
    # Run after the commit. A crash may lose them, so the command that resumes a machine must give them again.
    effects: Sequence[Effect] = ()
    late_reply: bytes | None = None
    # Replaces the journal with a snapshot now, without waiting for it to grow.
    compact: bool = False
    # In place of the reply: the request is refused, and the machine has taken note of that.
    refusal: Refusal | None = None


class Machine(Protocol[Effect]):
    def apply(self, command: bytes, now_ms: int) -> Step[Effect]:
        """The same state, command and time must give the same step. One that raises must change nothing."""

    def snapshot(self) -> bytes | None:
        """The whole state, or None if for now only the journal can tell it."""

    @property
    def deadline_ms(self) -> int | None:
        """When the machine next needs the clock."""

    @property
    def dormant(self) -> bool:
        """Whether it does nothing until it is called, and so may leave memory. A blank machine is dormant."""
