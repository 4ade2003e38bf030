"""The ACPC's lines: a hand as `MATCHSTATE:position:hand:betting:cards`, and an agent's answer to one."""

import re
from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from poque.client import Action, Turn
from poque.rules.cards import BY_NAME, names
from poque.rules.games import variant_of
from poque.rules.strength.judges import judges_of
from poque.v1 import table_pb2 as api
from poque.wire.game import game_from_proto

Mending: TypeAlias = Literal["resized", "invalid"]

# An agent holds 64 actions a round. After so many, a raise, the other player's and a call would not fit.
_ACTIONS_TO_STOP_RAISING = 62
_RAISE = re.compile(r"[rb]\s*([+-]?[0-9]+)")
_SYNONYMS = str.maketrans("bk", "rc", "/")
_MARKS = str.maketrans("", "", "/|")


class Terms(NamedTuple):
    """How the hands of a league are told."""

    stack: int
    scale: int = 1  # the agent's chips to one of the league's
    stands_in_for_mucked: bool = True


class State:
    """The betting of a hand as the ACPC counts it."""

    def __init__(self, hand: api.HandView, terms: Terms) -> None:
        self._hand, self._stack, self.scale = hand, terms.stack, terms.scale
        game = game_from_proto(hand.game)
        self.no_limit = game.limit == "none"
        self._board_sizes = [street.board for street in variant_of(game).form.streets]
        self.rounds: list[list[str]] = [[]]
        self.gathered = 0  # from each player, in earlier rounds
        self._price = hand.stakes.big_blind
        self._is_faced = hand.stakes.blind < hand.stakes.big_blind  # whether there is anything to call
        self.is_over = False
        for move in hand.moves:
            self._follow(move)

    @property
    def to_act(self) -> int:
        return (len(self.rounds[-1]) + (len(self.rounds) == 1)) % 2

    @property
    def has_its_board(self) -> bool:
        """The call that ends a round is told only with the next round's cards."""
        return len(self._hand.board) == sum(self._board_sizes[: len(self.rounds)])

    def line(self, position: int, holes: Sequence[Sequence[str]]) -> str:
        ends = pairwise(accumulate(self._board_sizes[: len(self.rounds)], initial=0))
        board = "/".join("".join(self._hand.board[start:end]) for start, end in ends)
        betting = "/".join(map("".join, self.rounds))
        return (
            f"MATCHSTATE:{position}:{self._hand.number - 1}:{betting}:{'|'.join(map(''.join, holes))}{board}"
        )

    def _follow(self, move: api.Move) -> None:
        actions = self.rounds[-1]
        if move.kind == api.ACTION_KIND_RAISE:
            actions.append(self._raise(move.amount))
            self._price, self._is_faced = move.amount, True
        elif move.kind == api.ACTION_KIND_FOLD:
            if not self._is_faced:
                # The ACPC has no fold with nothing to call. A fold to the least bet costs the same.
                least = min(self._price + self._hand.stakes.big_blind, self._stack - self.gathered)
                actions[:] = [self._raise(least)] if actions else ["c", self._raise(least)]
            actions.append("f")
            self.is_over = True
        else:
            actions.append("c")
            self._is_faced = False
            if len(actions) > 1:
                self._end_round()

    def _raise(self, price: int) -> str:
        return f"r{(self.gathered + price) * self.scale}" if self.no_limit else "r"

    def _end_round(self) -> None:
        self.gathered, self._price = self.gathered + self._price, 0
        left = len(self._board_sizes) - len(self.rounds)
        self.is_over = not left or self.gathered >= self._stack
        self.rounds += [[] for _ in range(left if self.is_over else 1)]


def answer_in(line: str, asked: str) -> str | None:
    """The action's text, if the line repeats the asked state in any spelling that the ACPC takes."""
    fields = line.strip().lower().split(":", 5)
    if len(fields) < 5 or _plain(fields) != _plain(asked.lower().split(":")):
        return None
    return "".join(fields[5:])


def _plain(fields: list[str]) -> list[str]:
    return [*fields[:3], fields[3].translate(_SYNONYMS), fields[4].translate(_MARKS)]


class Answer(NamedTuple):
    action: Action
    mending: Mending | None = None


def mended(text: str, state: State, turn: Turn) -> Answer:
    """As the ACPC's dealer has it: a raise takes the nearest legal size, and what is invalid is a call."""
    options, call, kind = turn.options, Action("call" if turn.options.call else "check"), text[:1]
    if kind in ("c", "k"):
        return Answer(call)
    if kind == "f" and options.call:
        return Answer(Action("fold"))
    sized = _RAISE.match(text)
    if kind not in ("r", "b") or not options.least_raise_to or (state.no_limit and not sized):
        return Answer(call, "invalid")
    if len(state.rounds[-1]) >= _ACTIONS_TO_STOP_RAISING:
        return Answer(call, "resized")
    if not state.no_limit or not sized:
        return Answer(Action("raise", options.least_raise_to))
    wanted = (2 * int(sized[1]) + state.scale) // (2 * state.scale) - state.gathered
    to = min(max(wanted, options.least_raise_to), options.most_raise_to)
    return Answer(Action("raise", to), None if to == wanted else "resized")


def beaten_by(cards: Sequence[str], hand: api.HandView) -> list[str]:
    """Any cards that lose to these on the hand's board, to stand in for some that were mucked."""
    game = game_from_proto(hand.game)
    strength = judges_of(game)[0].strength
    own, board = ([BY_NAME[card] for card in each] for each in (cards, hand.board))
    unseen = sorted(game.cards.difference(own, board))
    Random(bytes(own + board)).shuffle(unseen)
    to_beat = strength(own, board) or 0
    return names(
        next(other for other in combinations(unseen, len(own)) if (strength(other, board) or 0) < to_beat)
    )
