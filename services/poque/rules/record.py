"""The base of the small values of which a hand makes a hundred or so."""

from msgspec import Struct


class Record(Struct, gc=False):
    """It is made several times faster than a dataclass. The collector skips it, so keep it out of cycles."""


class FrozenRecord(Struct, gc=False, frozen=True):
    """The same, for one that is shared."""
