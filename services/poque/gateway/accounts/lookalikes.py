"""Which names pass for another's, and which tags are claimed (Unicode's TS 39, and a little more)."""

import re
import unicodedata
from collections.abc import Iterable

from disarm import canonicalize, skeleton_key

from poque.errors import Code, Refusal
from poque.inputs.names import address_of
from poque.v1.account_pb2 import Account

# With these, text is shown in another order than it is stored in.
_REORDERING = re.compile("[\u200f\u061c\u202a-\u202e\u2066-\u2069]")
# What lists put after a name, as in "Ann #3fa2", "Ann (entry 3)" and "Ann (bot)".
_MARKS = re.compile(r"(#[0-9a-f]{4,}|\(entry\d+\)|\(bot\))+$", re.IGNORECASE)
# Look-alikes that the skeleton's own normalising would turn into something else.
_BEFORE_NORMALISING = str.maketrans("ſ˛", "fi")
# A number, as a skeleton spells it.
_NUMBER = "[l2-9][ol2-9]*"


def skeletons(name: str) -> set[str]:
    """Names that share one look alike. A Greek capital may look like another letter than its small one."""
    return {_skeleton(name.translate(_BEFORE_NORMALISING)), _skeleton(name.casefold())}


def _skeleton(name: str) -> str:
    key = unicodedata.normalize("NFD", "".join(skeleton_key(name, digit_policy="tr39").split()))
    # "I" is both the capital of "i" and the double of "l", and a dot on any of them hardly shows.
    return re.sub("[il]\u0307*", "l", key).replace("m", "rn")


def _tag_key(tag: str) -> str:
    """Stricter than a skeleton, since "il23" and "ll23" may be two students."""
    return address_of(canonicalize(tag))


class Taken:
    """The names and tags that no one may give themselves."""

    def __init__(self, accounts: Iterable[Account], strategies: Iterable[str]) -> None:
        self._names: set[str] = set()
        self._tags: set[str] = set()
        for account in accounts:
            self.add(account)
        house = "|".join(re.escape(_skeleton(each)) for each in ("house", "the house", *strategies))
        erased = re.escape(_skeleton("erased member"))
        self._reserved = re.compile(f"({house})({_NUMBER})?|house/.*|{erased}.*")

    def add(self, account: Account) -> None:
        self._names |= skeletons(account.name)
        self._tags.add(_tag_key(account.tag))

    def require_free(self, account: Account) -> None:
        """The tag comes first, since one who has lost a token should not be told to try another name."""
        if account.tag:
            self._require_free_tag(account.tag)
        if _REORDERING.search(account.name):
            raise Refusal(Code.INVALID_ARGUMENT, "BAD_NAME", "The name holds a mark that turns text round.")
        if not all(own := skeletons(account.name)):
            raise Refusal(Code.INVALID_ARGUMENT, "BAD_NAME", "Nothing in that name can be seen.")
        own |= skeletons(_MARKS.sub("", "".join(canonicalize(account.name).split())))
        if any(map(self._reserved.fullmatch, own)):
            message = "That name could be taken for one that the house gives. Choose another."
            raise Refusal(Code.ALREADY_EXISTS, "NAME_TAKEN", message)
        if not self._names.isdisjoint(own - {""}):
            message = "That name is taken, or looks like one that is. Choose another."
            raise Refusal(Code.ALREADY_EXISTS, "NAME_TAKEN", message)

    def _require_free_tag(self, tag: str) -> None:
        if not (key := _tag_key(tag)) or _REORDERING.search(tag):
            raise Refusal(Code.INVALID_ARGUMENT, "BAD_NAME", f"{tag!r} is no id. Give your own.")
        if key in self._tags:
            message = (
                "An account has that id already. If it is yours, ask the organiser for a new token."
                " If you did not make it, tell them so."
            )
            raise Refusal(Code.ALREADY_EXISTS, "TAG_TAKEN", message)
