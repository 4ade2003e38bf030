"""A turn in the few public terms by which the tables go. Any table is seen as two-handed, against a rival."""

from enum import IntEnum
from typing import NamedTuple

from poque.client import Turn
from poque.strategies.sharp.draws import COUNTS
from poque.v1 import table_pb2 as api

NONE, MINE, THEIRS = 0, 1, 2
NOT_DRAWN = -1


class Choice(IntEnum):
    FREE = 0  # there is a check
    FACING = 1  # a bet, or a blind
    BRING_IN = 2
    BET_OR_FOLD = 3
    DRAW = 4


class Spot(NamedTuple):
    round: int
    choice: int
    leads: int  # whether the player speaks before the rival in this round
    raises: int  # in this round
    last_raiser: int  # of the round before: NONE, MINE or THEIRS
    jack_pot: int
    up_cards: int  # in stud, how good the leader's are beside the other's
    drew: int
    they_drew: int
    they_draw: int  # in this draw, if they have
    # What each of two would have in the pot, in least bets: as the round began, and before the bet faced.
    began: float
    matched: float
    size: float  # of the bet faced, as a share of the pot before it


class Reading(NamedTuple):
    spot: Spot
    rival: api.Player
    depth: float  # the most that can be lost in this hand, in least bets
    pot: int  # once the player has called, without chips that they cannot match
    opponents: int
    # How many opponents the first player who chose to come in had, or 0 if no one has yet.
    opponents_of_first: int
    opponents_heard: int  # who have spoken in this round


def read(turn: Turn) -> Reading:
    """`up_cards` is left at 0, since it takes the tables to judge them."""
    hand, options, me, opponents = turn.hand, turn.options, turn.me, turn.opponents
    story = _Story(hand, drawing=options.draw)
    rival = _rival(opponents, story.raisers)
    unit, call = hand.stakes.min_bet, options.call
    bets = [player.bet for player in hand.players]
    pot = hand.pot + call - sum([bet - me.bet - call for bet in bets if bet > me.bet + call])
    before = pot_before(pot, call, unit)
    spot = Spot(
        hand.round,
        _choice(options),
        _leads(me, rival, opponents, story),
        story.raises,
        NONE if not story.last_raiser else MINE if story.last_raiser == me.entry else THEIRS,
        hand.needs_openers or hand.opener != 0,
        0,
        story.drew.get(me.entry, NOT_DRAWN),
        story.drew.get(rival.entry, NOT_DRAWN),
        story.draw.get(rival.entry, NOT_DRAWN),
        (hand.pot - sum(bets)) / (2 * unit),
        before / (2 * unit),
        call / before,
    )
    depth = min(me.stack + me.put_in, max([player.stack + player.put_in for player in opponents])) / unit
    heard = sum([player.entry in story.spoke for player in opponents])
    return Reading(spot, rival, depth, pot, len(opponents), story.opponents_of_first, heard)


def pot_before(pot: int, call: int, unit: int) -> float:
    """The pot before the bet that is called. Against the age's half bet it would be less than nothing."""
    return max(pot - 2 * call, unit / 4)


class _Story:
    """What the moves tell. A draw counts as a round of its own."""

    def __init__(self, hand: api.HandView, *, drawing: bool) -> None:
        self.spoke: list[int] = []  # entries, in this round
        self.raisers: list[int] = []  # in the whole hand
        self.raises = self.last_raiser = self.opponents_of_first = 0
        self.drew: dict[int, int] = {}
        self.draw: dict[int, int] = {}
        now, opponents = hand.round + drawing, len(hand.players) - 1
        for move in hand.moves:
            kind, entry, round_ = move.kind, move.entry, move.round
            if kind == api.ACTION_KIND_DRAW:
                is_now = drawing and round_ == hand.round
                (self.draw if is_now else self.drew)[entry] = min(move.amount, COUNTS - 1)
                self.spoke += [entry] * is_now
            elif round_ == now:
                self.spoke.append(entry)
            if kind == api.ACTION_KIND_FOLD:
                opponents -= 1
            elif kind == api.ACTION_KIND_RAISE:
                self.raisers.append(entry)
                self.raises += round_ == now
                self.last_raiser = entry if round_ == now - 1 else self.last_raiser
            if kind in (api.ACTION_KIND_RAISE, api.ACTION_KIND_CALL) and not move.bring_in:
                self.opponents_of_first = self.opponents_of_first or opponents


def _choice(options: api.Options) -> Choice:
    if options.draw:
        return Choice.DRAW
    if options.bring_in:
        return Choice.BRING_IN
    return Choice.FREE if options.check else Choice.FACING if options.call else Choice.BET_OR_FOLD


def _rival(opponents: list[api.Player], raisers: list[int]) -> api.Player:
    """The last to have raised, or else the one with most in the pot and behind."""
    if len(opponents) == 1:
        return opponents[0]
    latest = {entry: at for at, entry in enumerate(raisers)}
    return max(opponents, key=lambda player: (latest.get(player.entry, -1), player.put_in, player.stack))


def _leads(me: api.Player, rival: api.Player, opponents: list[api.Player], story: _Story) -> bool:
    spoke = story.spoke
    if not story.raises:
        return not spoke or any(player.entry not in spoke and player.stack for player in opponents)
    return me.entry in spoke and rival.entry not in spoke[: spoke.index(me.entry)]
