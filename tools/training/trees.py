"""The betting and drawing of a two-handed game, with a few sizes of bet. `Betting` says what is legal.

Each round is a tree. Between rounds all is forgotten but a `Situation`, so that the trees are few.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from math import log
from typing import NamedTuple

from poque.plan.stakes import stakes_for
from poque.rules import lead
from poque.rules.actions import CALL, CHECK, Action, Options
from poque.rules.betting import Betting
from poque.rules.games import Game, variant_of
from poque.rules.hand import MOST_PASSED_DEALS
from poque.rules.opening import forced_bets, post_antes, post_blinds
from poque.rules.seat import Seat
from poque.strategies.sharp.blueprint import FOLD, STAY
from poque.strategies.sharp.draws import COUNTS
from poque.strategies.sharp.spots import MINE, NONE, NOT_DRAWN, THEIRS, Choice, Spot, pot_before
from tools.training.buckets import UP_CARD_LEVELS

UNIT = 100  # chips in a least bet
MOST = 1e9
# As shares of the pot, by the count of raises so far. The limit cuts them down, and like ones are dropped.
SIZES = ((0.33, 0.75, 1.8, MOST), (0.45, 1.1, MOST), (1.0, MOST), (MOST,), (MOST,), (MOST,))
TOO_ALIKE = 1.45
STAKE_STEP = 1.5  # between the pots with which a round may begin
ANTES_OF_JACK_POTS = (1, 2, 4)
NOBODY = -1
ANY_HAND, WITH_OPENERS, WITHOUT_OPENERS = 0, 1, 2


class Situation(NamedTuple):
    """What is remembered as a round begins. In the first, `stake` counts the antes of passed deals."""

    stake: int  # of each player
    jack_pot: bool = False
    opener: int | None = None
    last_raiser: int = NOBODY
    drew: tuple[int, int] = NOT_DRAWN, NOT_DRAWN


@dataclass
class Node:
    move: float = STAY  # that led here
    needs: int = ANY_HAND  # to make it
    actor: int = NOBODY
    spot: Spot | None = None
    children: list["Node"] = field(default_factory=list)
    # At a leaf: where play goes on, and by what to multiply its worth there; or else the first seat's gain.
    then: Situation | None = None
    worth: float = 0.0


SHOWDOWN = Situation(UNIT)


def first_situations(game: Game, depth: int) -> list[Situation]:
    if not game.needs_openers:
        return [Situation(1)]
    jack_pots = [Situation(antes, jack_pot=True) for antes in ANTES_OF_JACK_POTS]
    return [*jack_pots, Situation(MOST_PASSED_DEALS + 1)]


def draw_tree(round_: int, before: Situation) -> Node:
    """Of the draw that follows this round."""

    def node(move: int, taken: tuple[int, ...]) -> Node:
        if len(taken) == 2:
            return Node(move, then=before._replace(drew=(taken[0], taken[1])), worth=1.0)
        actor = len(taken)
        spot = _spot(before, actor, round_, Choice.DRAW, leads=not taken)._replace(
            they_draw=taken[0] if taken else NOT_DRAWN, began=before.stake / UNIT, matched=before.stake / UNIT
        )
        return Node(
            move, actor=actor, spot=spot, children=[node(count, (*taken, count)) for count in range(COUNTS)]
        )

    return node(0, ())


def betting_tree(game: Game, depth: int, round_: int, before: Situation, texture: int) -> Node:
    leader, up_cards = divmod(texture, UP_CARD_LEVELS)

    def placed(node: Node) -> Node:
        spot = node.spot and _spot(
            before, node.actor, round_, node.spot.choice, leads=node.spot.leads
        )._replace(
            raises=node.spot.raises,
            up_cards=up_cards,
            began=node.spot.began,
            matched=node.spot.matched,
            size=node.spot.size,
        )
        then = node.then if node.then in (None, SHOWDOWN) else node.then._replace(drew=before.drew)
        return replace(node, spot=spot, then=then, children=[placed(child) for child in node.children])

    return placed(_tree(game, depth, round_, Situation(*before[:3]), leader))


def _spot(before: Situation, actor: int, round_: int, choice: int, *, leads: int) -> Spot:
    raiser = NONE if before.last_raiser == NOBODY else MINE if before.last_raiser == actor else THEIRS
    drew = before.drew[actor], before.drew[1 - actor]
    return Spot(round_, choice, leads, 0, raiser, before.jack_pot, 0, *drew, NOT_DRAWN, 0, 0, 0)


@cache
def _tree(game: Game, depth: int, round_: int, before: Situation, leader: int) -> Node:
    return _Round(game, depth, round_, before, leader).grow(())


@dataclass
class _Round:
    game: Game
    depth: int
    number: int
    before: Situation
    best_showing: int

    def grow(self, path: tuple[Action, ...]) -> Node:
        betting, seats, turn, raisers = self._played(path)
        if turn is None:
            return self._called(betting, seats, raisers)
        options = betting.options(turn)
        pot = sum(seat.put_in for seat in seats) + options.call
        began, matched = sum(seat.put_in - seat.bet for seat in seats), pot_before(pot, options.call, UNIT)
        spot = _spot(
            self.before, turn.player, self.number, _choice(options), leads=len(path) % 2 == 0
        )._replace(
            raises=len(raisers),
            began=began / (2 * UNIT),
            matched=matched / (2 * UNIT),
            size=options.call / matched,
        )
        children = []
        if options.fold and not options.check:
            loss = 0 if betting.unopened else _stake(seats) / UNIT
            children.append(
                Node(FOLD, WITHOUT_OPENERS * betting.unopened, worth=loss if turn.player else -loss)
            )
        if options.check or options.call:
            children.append(self.grow((*path, CHECK if options.check else CALL)))
        for price, move in self._raises(options, betting.price, pot, len(raisers)):
            child = self.grow((*path, Action("raise", price)))
            children.append(replace(child, move=move, needs=WITH_OPENERS * betting.unopened))
        return Node(actor=turn.player, spot=spot, children=children)

    def _played(self, path: tuple[Action, ...]) -> tuple[Betting, list[Seat], Seat | None, list[int]]:
        game, before, is_first = self.game, self.before, self.number == 1
        stakes, street = stakes_for(game, UNIT), variant_of(game).form.streets[self.number - 1]
        seats = [Seat(player, self.depth * UNIT) for player in range(2)]
        forced = forced_bets(game, stakes, [seat.stack for seat in seats])
        if is_first:
            for _ in range(before.stake):
                post_antes(forced, seats)
            post_blinds(forced, seats)
        else:
            for seat in seats:
                seat.pay(before.stake)
        if is_first and (forced.blinds or before.jack_pot):
            leader = forced.first_to_speak
        else:
            leader = (
                lead.by_position(game, before.opener) if street.led_by == "position" else self.best_showing
            )
        betting = Betting(
            game,
            stakes,
            seats,
            street,
            forced.price if is_first else 0,
            leader=leader,
            unopened=is_first and before.jack_pot,
            has_bring_in=is_first and stakes.bring_in > 0,
            from_elsewhere=False,
        )
        turn, raisers = betting.next_to_speak(leader), []
        for action in path:
            assert turn is not None
            betting.take(turn, action)
            raisers += [turn.player] * (action.kind == "raise")
            turn = betting.next_to_speak(turn.player + 1)
        return betting, seats, turn, raisers

    def _raises(self, options: Options, price: int, pot: int, raises: int) -> Iterator[tuple[int, float]]:
        """Each price, and its move. That of the most is too large, so as to be the most in a like pot."""
        least, most = options.least_to, options.most_to
        if not least or raises >= len(SIZES):
            return
        prices = {min(max(price + round(size * pot), least), most) for size in SIZES[raises]}
        # Under a spread limit the least bet costs little to make, and with no check it is the way to stay in.
        if self.game.limit == "spread" and not raises:
            prices.add(least)
        larger = MOST
        for to in sorted(prices, reverse=True):
            if (to - price) * TOO_ALIKE <= larger or (to == least and not (options.check or options.call)):
                larger = to - price
                yield to, 2 * larger / pot if to == most else 0.0 if to == least else larger / pot

    def _called(self, betting: Betting, seats: list[Seat], raisers: list[int]) -> Node:
        if betting.unopened:
            return Node()  # a new deal is worth about nothing to either
        stake = _stake(seats)
        if self.number == len(variant_of(self.game).form.streets):
            return Node(then=SHOWDOWN, worth=stake / UNIT)
        all_in = self.depth * UNIT
        near = round(UNIT * STAKE_STEP ** round(log(stake / UNIT, STAKE_STEP)))
        if not all(seat.stack for seat in seats) or near > 0.85 * all_in:
            then = Situation(all_in, last_raiser=NOBODY)
        else:
            opener = raisers[0] if self.number == 1 and self.before.jack_pot else self.before.opener
            then = Situation(near, self.before.jack_pot, opener, raisers[-1] if raisers else NOBODY)
        return Node(then=then, worth=stake / then.stake)


def _stake(seats: list[Seat]) -> float:
    """Half of the matched pot. A dead ante is not shared evenly, but that shifts every ending alike."""
    return (sum(seat.put_in for seat in seats) - abs(seats[0].bet - seats[1].bet)) / 2


def _choice(options: Options) -> Choice:
    if options.bring_in:
        return Choice.BRING_IN
    return Choice.FREE if options.check else Choice.FACING if options.call else Choice.BET_OR_FOLD
