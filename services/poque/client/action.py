"""What a strategy answers, and whether it may."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from poque.v1 import table_pb2

Kind: TypeAlias = Literal["fold", "check", "call", "raise", "draw", "decline", "look"]


class Action(NamedTuple):
    """Make one with a method of `Turn`."""

    kind: Kind
    to: int = 0  # a raise's new price: the whole bet in this round
    discards: tuple[str, ...] = ()


FOLD, CHECK, CALL = Action("fold"), Action("check"), Action("call")
STAND_PAT, DECLINE, LOOK = Action("draw"), Action("decline"), Action("look")

WIRE_KINDS: dict[Kind, "table_pb2.ActionKind.ValueType"] = {
    "fold": table_pb2.ACTION_KIND_FOLD,
    "check": table_pb2.ACTION_KIND_CHECK,
    "call": table_pb2.ACTION_KIND_CALL,
    "raise": table_pb2.ACTION_KIND_RAISE,
    "draw": table_pb2.ACTION_KIND_DRAW,
    "decline": table_pb2.ACTION_KIND_DECLINE,
    "look": table_pb2.ACTION_KIND_LOOK,
}


def is_legal(action: object, options: table_pb2.Options, cards: Sequence[str]) -> bool:
    if not isinstance(action, Action):
        return False
    kind, to, discards = action
    if kind == "raise":
        return type(to) is int and not discards and 0 < options.least_raise_to <= to <= options.most_raise_to
    if to != 0 or type(discards) is not tuple:
        return False
    if kind == "draw":
        return options.draw and (not discards or sum(card in discards for card in cards) == len(discards))
    if discards:
        return False
    if kind == "call":
        return options.call > 0
    if kind == "check":
        return options.check
    if kind == "fold":
        return options.fold
    return kind in ("decline", "look") and options.HasField("miscount")


def choices(options: table_pb2.Options) -> str:
    """The legal actions in words, such as "fold, call 20 or raise to 40-100"."""
    if options.draw:
        return "draw to any of the cards held, or stand pat"
    if options.HasField("miscount"):
        return "decline or look"
    least, most = options.least_raise_to, options.most_raise_to
    call, raise_ = ("bring it in for", "complete") if options.bring_in else ("call", "raise")
    offered = {
        "fold": options.fold,
        "check": options.check,
        f"{call} {options.call}": options.call,
        f"{raise_} to {least}" + (f"-{most}" if most > least else ""): least,
    }
    *others, last = [words for words, legal in offered.items() if legal] or ["do nothing"]
    return f"{', '.join(others)} or {last}" if others else last
