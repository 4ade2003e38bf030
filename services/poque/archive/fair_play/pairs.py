"""Weighs every pair of members, and says what there is to look at."""

import math
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import get_args

import numpy as np

from poque.archive.fair_play import gifts, habits
from poque.archive.fair_play.choices import Choice, Play
from poque.archive.fair_play.findings import Deed, Findings, Look, Pair, Tally
from poque.archive.fair_play.gifts import Judged, Pot

HANDS_A_PAIR = 10
MOST_SET_ASIDE = 5
# All house bots count as one player.
_HOUSE = ""

# By the two accounts, in order.
_Pots = dict[tuple[str, str], list[Pot]]


def weigh(play: Play, members: Mapping[str, str], most: int) -> Findings:
    """The oddest pairs first. `members` gives each account's present id. House bots have none."""
    choices = [
        each._replace(player=members.get(each.player, _HOUSE), rival=members.get(each.rival, _HOUSE))
        for each in play.choices
    ]
    net: defaultdict[tuple[str, str], float] = defaultdict(float)
    for (loser, winner), bets in play.flows.items():
        way = members.get(loser, _HOUSE), members.get(winner, _HOUSE)
        net[way] += bets
        net[way[::-1]] -= bets

    pots = _pots(choices)
    compared, rest = len(pots), _oddest(pots, _known(choices), len(pots), net, most)
    set_aside: list[Pair] = []
    # Gifts would pass for the two players' habits, and make their honest play against others look odd.
    while rest and rest[0].flagged and len(set_aside) < MOST_SET_ASIDE:
        set_aside.append(first := rest[0])
        two = {first.giver, first.taker}
        theirs = {each.scene[:3] for each in choices if {each.player, each.rival} == two}
        choices = [each for each in choices if each.scene[:3] not in theirs]
        rest = _oddest(_pots(choices), _known(choices), compared, net, most)
    return Findings(compared, (set_aside + rest)[:most])


def _oddest(
    pots: _Pots, known: Container[str], compared: int, net: Mapping[tuple[str, str], float], most: int
) -> list[Pair]:
    """Each pair is tried both ways, and is listed under the odder."""
    odder = [
        max(
            ((gifts.evidence(some, way[0]), way) for way in (two, two[::-1]) if way[0] in known),
            default=(0, two),
        )
        for two, some in pots.items()
    ]
    pairs = []
    for evidence, (giver, taker) in sorted(odder, reverse=True)[:most]:
        if evidence > 0:
            some = pots[min(giver, taker), max(giver, taker)]
            chance = math.exp(min(0.0, math.log(2 * compared) - evidence))
            tallies, looks = _tallies(some, giver), _looks(some, giver)
            pairs.append(Pair(giver, taker, evidence, chance, len(some), net[giver, taker], tallies, looks))
    return pairs


def _known(choices: Sequence[Choice]) -> set[str]:
    """Those whose habits can be told. With only two rivals, either might be the one who is treated oddly."""
    rivals: defaultdict[str, set[str]] = defaultdict(set)
    for each in choices:
        rivals[each.player].add(each.rival)
    return {player for player, met in rivals.items() if len(met) > 2 or _HOUSE in met}


def _pots(choices: Sequence[Choice]) -> _Pots:
    folds = _chances(choices, {at: c.folded for at, c in enumerate(choices) if c.faced_bet})
    raises = _chances(
        choices, {at: c.raised for at, c in enumerate(choices) if c.could_raise and not c.folded}
    )
    pots: defaultdict[tuple[str, str], dict[object, list[Judged]]] = defaultdict(dict)
    for at, choice in enumerate(choices):
        first, second = sorted((choice.player, choice.rival))
        if first not in (_HOUSE, second):
            pot = pots[first, second].setdefault(choice.scene[:3], [])
            pot.append(Judged(choice, folds.get(at), raises.get(at)))
    return {two: list(by_hand.values()) for two, by_hand in pots.items()}


def _chances(choices: Sequence[Choice], did: Mapping[int, bool]) -> dict[int, float]:
    """By position, of those choices at which the deed was possible."""
    some = [choices[at] for at in did]
    chances = habits.chances(some, np.array(list(did.values()), dtype=int)) if some else ()
    return dict(zip(did, map(float, chances), strict=True))


def _occasions(pot: Pot, giver: str) -> Iterator[Look]:
    for choice, folds, raises in pot:
        if choice.player != giver or not choice.lead:
            continue
        if folds is not None:
            yield Look(
                "folded-better" if choice.lead > 0 else "folded-worse", choice.folded, folds, choice.scene
            )
        if folds is not None and choice.lead < 0:
            yield Look("called-worse", not choice.folded, 1 - folds, choice.scene)
        if raises is not None and choice.lead < 0:
            yield Look("raised-worse", choice.raised, raises, choice.scene)


def _tallies(pots: Sequence[Pot], giver: str) -> list[Tally]:
    occasions = [each for pot in pots for each in _occasions(pot, giver)]
    return [
        Tally(deed, len(some), sum(each.was_done for each in some), sum(each.usual for each in some))
        for deed in get_args(Deed)
        if (some := [each for each in occasions if each.deed == deed])
    ]


def _looks(pots: Sequence[Pot], giver: str) -> list[Look]:
    """The giver's least usual deed in each of the oddest pots."""
    looks = []
    for pot in sorted(pots, key=lambda pot: -gifts.oddness(pot, giver)):
        done = [each for each in _occasions(pot, giver) if each.was_done]
        if done and gifts.oddness(pot, giver) > 1:
            looks.append(min(done, key=lambda each: each.usual))
    return looks[:HANDS_A_PAIR]
