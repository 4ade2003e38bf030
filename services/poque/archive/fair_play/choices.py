"""What the report reads from a finished hand: each choice, once for each rival it was made against."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from poque.archive.fair_play.standing import lead, standing
from poque.archive.records import players_of, turns_of
from poque.internal.v1.table_pb2 import HandRecord
from poque.rules.cards import Card
from poque.rules.hand import Hand
from poque.rules.seat import Seat
from poque.v1.table_pb2 import ACTION_KIND_CALL, ACTION_KIND_FOLD, ACTION_KIND_RAISE


class Spot(NamedTuple):
    """What the player could know."""

    standing: float
    odds: float  # the call as a share of the pot with it; 0 with no bet to meet
    stake: float  # the call as a share of the player's chips
    is_first_round: bool
    is_last_round: bool
    # Of the other player who has raised most in the hand.
    their_raises: int
    their_calls: int
    own_raises: int
    own_calls: int
    others_in: int


class Scene(NamedTuple):
    """Where to find a choice, and the cards as they then were."""

    tournament_id: str
    table: int
    hand: int
    round: int
    cards: bytes
    rivals_cards: bytes
    board: bytes


class Choice(NamedTuple):
    player: str
    rival: str
    game: str
    spot: Spot
    weight: float  # its rivals share one
    faced_bet: bool
    could_raise: bool
    folded: bool
    raised: bool
    lead: int  # see `standing.lead`
    lost_to_rival: bool  # in the end
    scene: Scene


@dataclass
class Play:
    """Players are accounts' ids."""

    hands: int = 0
    choices: list[Choice] = field(default_factory=list)
    # What the first lost to the second, in least bets.
    flows: dict[tuple[str, str], float] = field(default_factory=dict)

    def add(self, records: Iterable[HandRecord]) -> None:
        for record in records:
            self.hands += 1
            players = [who.account_id for who in players_of(record)]
            stacks = zip(record.order.players, record.finishing_stacks, strict=True)
            gains = [stack - player.stack for player, stack in stacks]
            self.choices += _choices(record, players, gains)
            self._add_flows(players, gains, record.order.stakes.min_bet)

    def _add_flows(self, players: list[str], gains: list[int], least_bet: int) -> None:
        """Each loss is shared among the winners as their gains are."""
        winners = [(player, gain) for player, gain in zip(players, gains, strict=True) if gain > 0]
        won = sum(gain for _, gain in winners)
        for loser, loss in zip(players, gains, strict=True):
            for winner, gain in winners if loss < 0 else ():
                pair = loser, winner
                self.flows[pair] = self.flows.get(pair, 0) - loss * gain / won / least_bet


def _choices(record: HandRecord, players: list[str], gains: list[int]) -> Iterator[Choice]:
    raises: Counter[int] = Counter()
    calls: Counter[int] = Counter()
    faults = {*record.timed_out, *(turn.position for turn in record.refused)}
    for hand, position in turns_of(record):
        if hand.stage != "betting" or hand.turn is None:
            continue
        seat, kind = hand.seats[hand.turn], record.actions[position].kind
        others = [each for each in hand.still_in if each is not seat]
        came_in = {*raises, *calls}
        # Those who made or called the bet that is to be met, or else everyone.
        facing = [each for each in others if each.bet > seat.bet] or others
        rivals = [each for each in facing if hand.round > 1 or {seat.player, each.player} <= came_in]
        if rivals and position not in faults:
            options = hand.options()
            spot = _spot(hand, seat, others, options.call, raises, calls)
            for rival in rivals:
                yield Choice(
                    players[seat.player],
                    players[rival.player],
                    hand.game.name,
                    spot,
                    weight=1 / len(rivals),
                    faced_bet=options.fold and not options.check,
                    could_raise=options.least_to > 0,
                    folded=kind == ACTION_KIND_FOLD,
                    raised=kind == ACTION_KIND_RAISE,
                    lead=lead(hand, seat, rival),
                    lost_to_rival=gains[seat.player] < 0 < gains[rival.player],
                    scene=_scene(record, hand.round, seat.cards, rival.cards, hand.board),
                )
        if kind in (ACTION_KIND_CALL, ACTION_KIND_RAISE):
            (raises if kind == ACTION_KIND_RAISE else calls)[seat.player] += 1


def _spot(
    hand: Hand, seat: Seat, others: list[Seat], call: int, raises: Counter[int], calls: Counter[int]
) -> Spot:
    pot = call + sum([min(each.put_in, seat.put_in + call) for each in hand.seats])
    boldest = max(others, key=lambda each: (raises[each.player], each.bet))
    return Spot(
        standing(hand, seat, boldest),
        call / max(pot, 1),
        call / max(seat.stack, 1),
        hand.round == 1,
        hand.round == len(hand.variant.form.streets),
        raises[boldest.player],
        calls[boldest.player],
        raises[seat.player],
        calls[seat.player],
        len(others),
    )


def _scene(record: HandRecord, round_: int, own: list[Card], rivals: list[Card], board: list[Card]) -> Scene:
    place = record.tournament_id, record.table, record.order.number, round_
    return Scene(*place, bytes(own), bytes(rivals), bytes(board))
