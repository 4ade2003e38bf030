"""Puts a label in place of one member's names and addresses, in texts and in any message.

A name that comes with an account or an entry is known for theirs. One in a sentence must be told from other
words and other people: see docs/corrections.md.
"""

import re
from collections.abc import Iterable
from typing import Any

from google.protobuf.message import Message

from poque.internal.v1.erasure_pb2 import Cast, Erasure
from poque.plan.fields import MOST_DESCRIPTION_CHARS, MOST_NAME_CHARS

# Fields that hold a sentence, in whatever message.
_TEXTS = frozenset(("text", "reason", "refusal", "state_reason", "tournament_name", "before", "after"))
# These too. Settings are checked again whenever a series uses them, so they must keep within their limits.
_LIMITED_TEXTS = {
    "poque.v1.SatelliteSettings.target_name": MOST_NAME_CHARS,
    "poque.internal.v1.Result.name": MOST_NAME_CHARS,
    "poque.v1.TournamentSettings.name": MOST_NAME_CHARS,
    "poque.v1.TournamentSettings.description": MOST_DESCRIPTION_CHARS,
}
# It is part of a proof.
_CUT = "poque.v1.Cut"
# A shorter tag, or a shorter name with no letter, cannot be told from a figure such as a place.
_LEAST_CODE_CHARS = 6
# From here on, scripts put no space between words.
_UNSPACED = "\u2e80"


class Eraser:
    def __init__(self, erasure: Erasure, cast: Cast | None = None) -> None:
        self.account_id, self.label = erasure.account_id, erasure.label
        self._cast, self._is_director = cast or Cast(), erasure.director
        self._names = set(erasure.names)
        tags = {tag for tag in erasure.tags if "@" in tag or len(tag) >= _LEAST_CODE_CHARS}
        self._clues = set(map(_clue, self._names)) | {max(tag.casefold().split(), key=len) for tag in tags}

        others = {*erasure.others, *self._cast.others.values()}
        self._namesakes = set(map(_key, others)) & set(map(_key, self._names))
        names = {name for name in self._names if len(name) >= _LEAST_CODE_CHARS or _has_letter(name)}
        if not self._cast.present:
            names = {name for name in names if _key(name) not in self._namesakes}
        self._kept = {_key(other) for other in others} - self._namesakes | {_key(self.label)}
        patterns = {name: _pattern(name, any_case=" " in name) for name in names}
        patterns |= {tag: rf"(?<![.+-]){_pattern(tag, any_case=True)}" for tag in tags}
        patterns |= {
            other: _pattern(other, any_case=True)
            for other in (*others, self.label)
            if _key(other) in self._kept
        }
        # Longest first, so that "Ann Lee" is not taken for "Ann".
        self._found = re.compile("|".join(patterns[each] for each in sorted(patterns, key=len, reverse=True)))

    def may_be_in(self, stored: bytes) -> bool:
        """A quick look, which spares decoding what holds nothing of theirs."""
        return self._has_clue(stored.decode(errors="replace"))

    def alike(self, names: Iterable[str]) -> set[str]:
        """Those of other people's names that might be taken for theirs."""
        return set(filter(self._has_clue, names))

    def text(self, text: str, about: int = 0) -> str:
        """`about` is the entry that it concerns. If that is a namesake's, the first mention is of them."""
        spared = {_key(self._cast.others.get(about, ""))}

        def replace(match: re.Match[str]) -> str:
            if (key := _key(match[0])) in self._kept or key in spared:
                spared.discard(key)
                return match[0]
            return self.label

        text = self._found.sub(replace, text)
        if about and about == self._cast.entry:
            for name in self._names:
                if text.startswith(f"{name} ") and not _has_letter(name):
                    return self.label + text.removeprefix(name)
        return text

    def actor(self, actor: str, about: int = 0) -> str:
        """A player acts only on their own entry, and a director on any."""
        if actor not in self._names:
            return actor
        if _key(actor) not in self._namesakes:
            return self.label
        is_about_namesake = self._cast.others.get(about) == actor
        is_theirs = (about and about == self._cast.entry) or (self._is_director and not is_about_namesake)
        return self.label if is_theirs else actor

    def message(self, message: Any) -> bool:
        """Changes it in place, and says whether it did."""
        if message.DESCRIPTOR.full_name == _CUT:
            return False
        changed, about = False, getattr(message, "entry", 0)
        about = about if isinstance(about, int) else 0
        for field, value in message.ListFields():
            if field.message_type:
                changed |= any([self.message(part) for part in _parts(field, value)])  # noqa: C419
                continue
            if not isinstance(value, str):
                continue
            if field.full_name in _LIMITED_TEXTS:
                new = self.text(value)[: _LIMITED_TEXTS[field.full_name]]
            elif field.name == "name":
                new = self.label if self._is_about_them(message, about) else value
            elif field.name == "actor":
                new = self.actor(value, about)
            else:
                new = self.text(value, about) if field.name in _TEXTS else value
            if new != value:
                setattr(message, field.name, new)
                changed = True
        return changed

    def encoded(self, kind: type[Message], stored: bytes) -> bytes:
        """The very same bytes, if they hold nothing of theirs."""
        if self.may_be_in(stored) and self.message(message := kind.FromString(stored)):
            return message.SerializeToString()
        return stored

    def _is_about_them(self, message: Any, entry: int) -> bool:
        if hasattr(message, "account_id"):
            return bool(message.account_id == self.account_id)
        return entry != 0 and entry == self._cast.entry

    def _has_clue(self, text: str) -> bool:
        folded = text.casefold()
        return any(clue in folded for clue in self._clues)


def _parts(field: Any, value: Any) -> Iterable[Message]:
    if field.message_type.GetOptions().map_entry:
        return [part for part in value.values() if isinstance(part, Message)]
    return value if field.is_repeated else [value]


def _clue(name: str) -> str:
    """Its longest run of letters, which outlasts any change of spaces or escaping of marks."""
    return max(re.findall(r"[^\W_]+", name.casefold()) or name.casefold().split(), key=len)


def _key(words: str) -> str:
    return " ".join(words.casefold().split())


def _has_letter(name: str) -> bool:
    return any(map(str.isalpha, name))


def _pattern(words: str, *, any_case: bool) -> str:
    """As whole words. A name of one word counts only as it is written, so that Will is not "will"."""
    body = r"\s+".join(map(re.escape, words.split()))
    letter = rf"[^\W_{_UNSPACED}-\U0010ffff]"
    before = f"(?<!{letter})" if words[0] < _UNSPACED else ""
    after = f"(?!{letter})" if words[-1] < _UNSPACED else ""
    return f"{before}(?{'i' if any_case else ''}:{body}){after}"
