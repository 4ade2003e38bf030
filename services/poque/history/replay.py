"""Playing a written hand again under the rules."""

import re

from poque.errors import BadInput, nearest
from poque.history.fields import Table, WrittenMishap, read_fields
from poque.history.told import ToldHand
from poque.rules.actions import FOLD, Action, IllegalAction
from poque.rules.cards import parse_cards
from poque.rules.mishaps import DRAW_KINDS

_PLAYER = re.compile(r"p([1-9][0-9]{0,3})")
_AMOUNT = re.compile(r"([0-9]{1,19})(?:\.0*)?")
_VERBS = ("f", "cc", "cbr", "sd", "sm")
_IN_WORDS = {"fold": "f", "check": "cc", "call": "cc", "pass": "cc", "bet": "cbr", "raise": "cbr"}


class BadHand(BadInput):
    """`action` counts from 1. It is None for a bad field, a cut-off hand or wrong stated stacks."""

    def __init__(self, reason: str, action: int | None = None, so_far: ToldHand | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.action = action
        self.so_far = so_far


def replay(table: Table) -> ToldHand:
    """The finished hand, with its `stacks` and `events`. Raises BadHand."""
    try:
        fields = read_fields(table)
    except BadInput as error:
        raise BadHand(str(error)) from None
    hand = ToldHand(fields)
    mishaps = sorted(fields.mishaps, key=lambda mishap: mishap.after)
    for position, line in enumerate(fields.actions, 1):
        _fumble_deals(hand, mishaps, position - 1)
        try:
            _follow(hand, line, mishaps, position)
        except (BadInput, IllegalAction) as error:
            raise BadHand(f"{line!r:.60}: {error}", position, hand) from None
    _fumble_deals(hand, mishaps, len(fields.actions))
    try:
        hand.finish()
    except BadInput as error:
        raise BadHand(str(error), None, hand) from None
    if mishaps:
        raise BadHand(f"The mishap {mishaps[0].kind} comes after the last action.", None, hand)
    if fields.finishing_stacks not in (None, hand.stacks):
        stated = fields.finishing_stacks
        raise BadHand(f"The finishing_stacks are {stated}, but the play gives {hand.stacks}.", None, hand)
    return hand


def _fumble_deals(hand: ToldHand, mishaps: list[WrittenMishap], actions_done: int) -> None:
    try:
        while mishaps and mishaps[0].after <= actions_done:
            hand.fumble_deal(mishaps.pop(0))
    except BadInput as error:
        raise BadHand(str(error), None, hand) from None


def _follow(hand: ToldHand, line: object, mishaps: list[WrittenMishap], position: int) -> None:
    if not isinstance(line, str):
        raise BadInput('An action is a string, such as "p1 cc".')
    match line.partition("#")[0].split():
        case []:
            pass
        case ["d", "dh", who, *cards]:
            hand.deal(_player(hand, who), parse_cards(" ".join(cards)))
        case ["d", *_]:
            raise BadInput('The dealer\'s only action in these games is "d dh PLAYER CARDS".')
        case [who, "f"]:
            hand.bet(_player(hand, who), FOLD)
        case [who, "cc"]:
            hand.check_or_call(_player(hand, who))
        case [who, "cbr", amount] if chips := _AMOUNT.fullmatch(amount):
            hand.bet(_player(hand, who), Action("raise", int(chips[1])))
        case [_, "cbr", *_]:
            raise BadInput("cbr takes one whole number of chips: the price that it makes.")
        case [who, "sd", *cards]:
            fumbled = mishaps and mishaps[0].after == position and mishaps[0].kind in DRAW_KINDS
            hand.discard(
                _player(hand, who), parse_cards(" ".join(cards)), mishaps.pop(0) if fumbled else None
            )
        case [who, "sm", *cards]:
            hand.show(_player(hand, who), [] if cards == ["-"] else parse_cards(" ".join(cards)))
        case [_, "f" | "cc" as verb, *_]:
            raise BadInput(f"Nothing may follow {verb}, except a comment after #.")
        case [_, verb, *_]:
            raise BadInput(f"There is no action {verb!r:.20}.{nearest(_IN_WORDS.get(verb, verb), _VERBS)}")
        case _:
            raise BadInput('An action is a player and what he does, such as "p1 cc".')


def _player(hand: ToldHand, word: str) -> int:
    match = _PLAYER.fullmatch(word)
    if not match or int(match[1]) > len(hand.seats):
        raise BadInput(f"There is no player {word!r:.20}: they are p1 to p{len(hand.seats)}.")
    return int(match[1]) - 1
