"""Players' names: their limits, their tidying, and when two are the same."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

MOST_NAME_CHARS = 64
MOST_TAG_CHARS = 128
_LEAST_MARK_CHARS = 4

_ESCAPE_CODE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
# Controls, and marks that cannot be seen or that turn text round. The joiners stay: some scripts need them.
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")

# What people type in the cell of a member who has no address.
_NO_ADDRESS = re.compile(
    r"[\W_]*|0|xx+|\W*(n\W?/?a|n/[kd]|no|none|nil|null|nan|unknown|missing|blank|tb[acd]|keine?|aucune?"
    r"|(no|none|not)\W?(e?-?mail|address|given|known|provided|available|applicable))\W*"
    r"|(none|n/a|no\W?e?-?mail|no\W?reply|unknown)@.*"
)


class Player(NamedTuple):
    name: str
    tag: str = ""  # what tells them from namesakes, such as an email address or a member's number
    bot: bool = False

    @property
    def identity(self) -> tuple[str, str]:
        return folded(self.name), folded(self.tag)


def visible(text: str) -> str:
    """One line with single spaces, and with nothing that a terminal would obey."""
    words = (_UNSEEN.sub("", word) for word in _ESCAPE_CODE.sub("", text).split())
    return unicodedata.normalize("NFC", " ".join(filter(None, words)))


def tidy(cell: str) -> str:
    text = visible(cell)
    # Spreadsheets, and our own exports, guard text that looks like a formula.
    if guarded := re.fullmatch(r"""'([=+@-].*)|="([^"]*)\"""", text):
        return guarded[1] or guarded[2]
    return text


def folded(text: str) -> str:
    """Names are equal if they are the same in this form."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def squeezed(text: str) -> str:
    return "".join(folded(text).split())


def address_of(tag: str) -> str:
    """Tags are equal if they are the same in this form. It is empty for "n/a" and its like."""
    return "" if _NO_ADDRESS.fullmatch(address := squeezed(tag)) else address


class Namesakes:
    """Tells the players of one list apart by the start of their accounts' ids, which anyone may see."""

    def __init__(self, names_and_ids: Iterable[tuple[str, str]]) -> None:
        ids = defaultdict(set)
        for name, account_id in names_and_ids:
            ids[folded(name)].add(account_id)
        self._mark_chars = {name: _chars_to_differ(some) for name, some in ids.items() if len(some) > 1}

    def marked(self, name: str, account_id: str) -> str:
        chars = self._mark_chars.get(folded(name))
        return f"{name} #{account_id[:chars]}" if chars and account_id else name


def _chars_to_differ(ids: set[str]) -> int:
    chars = _LEAST_MARK_CHARS
    while len({each[:chars] for each in ids}) < len(ids):
        chars += 1
    return chars


def account_key(name: str, tag: str) -> str:
    """No two accounts share this. It is stored, so it cannot change to be as lenient as `folded`.

    Equal keys are equal folded too, so a roster never asks for an account that exists.
    """
    return f"{name}\n{tag}".casefold()
