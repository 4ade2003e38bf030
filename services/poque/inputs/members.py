"""The ways in which a person may name a member, in a command or in a spreadsheet."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from poque.errors import BadInput
from poque.inputs.names import address_of, folded, squeezed

_LEAST_ID_CHARS = 3
_CHOICES_SHOWN = 8


class AnyAccount(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def tag(self) -> str: ...
    @property
    def bot(self) -> bool: ...
    @property
    def merged_accounts(self) -> Sequence[str]: ...


class Candidate(NamedTuple):
    """Someone whom a person may mean: an account, an entry, or an entry with its account."""

    names: tuple[str, ...]
    ids: tuple[str, ...]
    tag: str = ""
    entry: int = 0
    bot: bool = False

    @classmethod
    def of(cls, account: AnyAccount) -> "Candidate":
        return cls((account.name,), (account.id, *account.merged_accounts), account.tag, bot=account.bot)

    @property
    def title(self) -> str:
        marks = (f"entry {self.entry}",) if self.entry else (self.tag, self.ids[0])
        return f"{self.names[0]} ({', '.join(filter(None, marks))})"


def position_of(wanted: str, candidates: Sequence[Candidate]) -> int | None:
    """Which is meant, by the surest way that fits any. Raises BadInput if that fits several."""
    for typed in dict.fromkeys((wanted.strip(), wanted.strip().removesuffix("(bot)").strip())):
        by_id, by_tag, by_name, by_number, *others = (
            [at for at, each in enumerate(candidates) if typed and fits(typed, each)] for fits in _WAYS
        )
        own_tag = by_tag if len(by_tag) == 1 else []
        # Among entries a name or a number comes before a tag, and among accounts after it.
        is_entry = any(each.entry for each in candidates)
        surest = (by_name, by_number, own_tag) if is_entry else (own_tag, by_name)
        found = next(filter(None, (by_id, *surest, by_tag, *others)), [])
        if typed != wanted.strip():
            found = [at for at in found if candidates[at].bot] or found
        if len(found) > 1:
            choices = " or ".join(candidates[at].title for at in found[:_CHOICES_SHOWN])
            more = " and more" if found[_CHOICES_SHOWN:] else ""
            raise BadInput(f"{wanted!r} may be {choices}{more}. Give one of those, or its id.")
        if found:
            return found[0]
    return None


def spellings(name: str) -> set[str]:
    last, _, first = name.partition(",")
    return {squeezed(name), squeezed(first + last)}


def _is_id(typed: str, each: Candidate) -> bool:
    return typed in each.ids


def _is_tag(typed: str, each: Candidate) -> bool:
    return squeezed(typed) == squeezed(each.tag) and bool(address_of(each.tag))


def _is_name(typed: str, each: Candidate) -> bool:
    return any(folded(typed).split() == folded(name).split() for name in each.names)


def _is_number(typed: str, each: Candidate) -> bool:
    return bool(each.entry) and typed.lstrip("0") == str(each.entry)


def _is_name_and_more(typed: str, each: Candidate) -> bool:
    """Such as "Ann <ann@x.org>", "Ann #3fa2", "Ann (entry 3)" or "Ann (ann@x.org, 3fa2...)"."""
    text, tag = squeezed(typed), squeezed(each.tag)
    for name in (*map(squeezed, each.names), ""):
        if text.startswith(name) and (rest := text.removeprefix(name)):
            if rest.startswith("#") and _starts_id(rest[1:], each):
                return True
            marks = {tag, f"entry{each.entry}", *each.ids, *(f"{tag},{id}" for id in each.ids)} - {""}
            if not marks.isdisjoint((rest, re.sub(r"^[<(\[,]|[>)\]]$", "", rest))):
                return True
    return False


def _is_name_respelled(typed: str, each: Candidate) -> bool:
    """Such as "AnnAce" or "Ace, Ann"."""
    return not spellings(typed).isdisjoint(map(squeezed, each.names))


def _starts_id(typed: str, each: Candidate) -> bool:
    return len(typed) >= _LEAST_ID_CHARS and any(id.startswith(typed) for id in each.ids)


_WAYS = (_is_id, _is_tag, _is_name, _is_number, _is_name_and_more, _is_name_respelled, _starts_id)
