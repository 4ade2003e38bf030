"""A full table of the longest names, steered to its most crowded moments whatever cards fall."""

import threading

from poque.inputs.names import MOST_NAME_CHARS
from poque.plan.fields import MOST_NAME_CHARS as MOST_TITLE_CHARS
from poque.rules.games import GAMES
from poque.v1 import table_pb2
from tests.web.company import HOUR_MS, stay

LONGEST_NAME = "W" * MOST_NAME_CHARS


def raise_to(turn, amount):
    options = turn.options
    return {
        "kind": "ACTION_KIND_RAISE",
        "raise_to": max(options.least_raise_to, min(amount, options.most_raise_to)),
    }


def staircase(turn, step, *, wins):
    """Each raises once and then folds to the one who `wins`, which leaves no two stacks alike."""
    hand = turn.hand
    has_raised = any(
        move.entry == hand.to_act and move.kind == table_pb2.ACTION_KIND_RAISE for move in hand.moves
    )
    if turn.options.least_raise_to and (wins or not has_raised):
        return raise_to(turn, hand.price + step)
    return {"kind": "ACTION_KIND_FOLD"} if turn.options.fold else stay(turn)


class Crowd:
    """In the second hand play waits for `me`, with a bet before every player. After `go_on`, so many `short`
    stacks are put all-in, and the rest bet on to a showdown."""

    def __init__(self, arrange, game, *, seats, stack, bounty, short):
        betting = {"rules": {"limit": "none"}}
        self._step, self._short = stack // 30, short
        if GAMES[game].opening == "bring-in":
            # Its limit is fixed, so only large bets put anyone all-in.
            self._step = bet = stack // 11
            level = {"ante": bet // 20, "bring_in": bet // 4, "min_bet": bet, "big_bet": bet}
            betting = {"rules": {"raise_cap": "none"}, "levels": [level]}
        self.evening = arrange(
            name="W" * MOST_TITLE_CHARS,
            game=game,
            seats=seats,
            stack=stack,
            prizes={"bounty": bounty, "progressive": True},
            clock={"turn_ms": HOUR_MS // 6, "time_bank_ms": HOUR_MS // 6},
            **betting,
        )
        self.waits, self._goes_on = threading.Event(), threading.Event()
        self.me, *self.others = [self.evening.enter(LONGEST_NAME) for _ in range(seats)]
        self.me.play(self._my_move)
        for person in self.others:
            person.play(self._their_move)
        self.evening.direct("StartTournament")

    def go_on(self):
        self._goes_on.set()

    def _my_move(self, turn):
        if turn.hand.number == 1:
            return staircase(turn, self._step, wins=True)
        if not all(player.bet for player in turn.hand.players):
            return raise_to(turn, 0) if turn.options.least_raise_to else stay(turn)
        return self.waits.set()

    def _their_move(self, turn):
        hand, may_raise = turn.hand, turn.options.least_raise_to > 0
        if hand.number == 1:
            return staircase(turn, self._step, wins=False)
        if hand.number > 2:
            return None
        *rest, biggest, _ = sorted(hand.players, key=lambda player: player.stack + player.put_in)
        goal = rest[self._short - 1].stack + rest[self._short - 1].bet
        if may_raise and hand.to_act == biggest.entry:
            if not self._goes_on.is_set() or not hand.price:
                return raise_to(turn, 0)
            if hand.round == 1 and hand.price < goal:
                return raise_to(turn, goal)
        return stay(turn)
