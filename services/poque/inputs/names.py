"""Players' names: their limits, their tidying, and when two are the same."""

import re
import unicodedata
from typing import NamedTuple

MOST_NAME_CHARS = 64
MOST_TAG_CHARS = 128

_ESCAPE_CODE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
# Controls, and marks that cannot be seen or that turn text round. The joiners stay: some scripts need them.
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


class Player(NamedTuple):
    name: str
    tag: str = ""  # what tells them from namesakes, such as an email address or a member's number
    bot: bool = False

    @property
    def identity(self) -> tuple[str, str]:
        return folded(self.name), folded(self.tag)


def tidy(cell: str) -> str:
    words = (_UNSEEN.sub("", word) for word in _ESCAPE_CODE.sub("", cell).split())
    text = unicodedata.normalize("NFC", " ".join(filter(None, words)))
    # Spreadsheets, and our own exports, guard text that looks like a formula.
    if guarded := re.fullmatch(r"""'([=+@-].*)|="([^"]*)\"""", text):
        return guarded[1] or guarded[2]
    return text


def folded(text: str) -> str:
    """Names are equal if they are the same in this form."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def account_key(name: str, tag: str) -> str:
    """No two accounts share this. It is stored, so it cannot change to be as lenient as `folded`.

    Equal keys are equal folded too, so a roster never asks for an account that exists.
    """
    return f"{name}\n{tag}".casefold()
