"""No-limit draw and stud, played move for move here and in PokerKit.

The play keeps clear of the rules in which the two differ on purpose: no big blind is short, no one folds with
nothing to call, every amount divides among any number of winners, the stock never runs out, and once an
all-in falls short of a full raise the two need not agree on who may raise.
"""

import random

import pokerkit as pk
import pytest

from poque.rules import events as ev
from poque.rules.actions import CALL, CHECK, FOLD, Action
from poque.rules.cards import ALL_CARDS, spell
from poque.rules.games import named_game
from poque.rules.stakes import Stakes
from tests.rules.playing import LiveHand

UNIT = 60
BY_HAND = (pk.Automation.HOLE_DEALING, pk.Automation.HOLE_CARDS_SHOWING_OR_MUCKING)


def both(rng, form):
    stacks = [UNIT * rng.choice([rng.randint(4, 30), 200]) for _ in range(rng.randint(2, 5))]
    ante, least = UNIT * (form == "stud" or rng.random() < 0.3), 2 * UNIT
    if form == "draw":
        game, stakes = named_game("modern-draw"), Stakes(ante, UNIT, least, least)
        streets = [((False,) * 5, False), ((), True)]
    else:
        game, stakes = named_game("modern-stud", {"limit": "none"}), Stakes(ante, min_bet=least)
        streets = [((False, True), False), *[((True,), False)] * 3]
    opening = pk.Opening.POSITION if form == "draw" else pk.Opening.HIGH_HAND
    theirs = pk.State(
        automations=tuple(each for each in pk.Automation if each not in BY_HAND),
        deck=pk.Deck.STANDARD,
        hand_types=(pk.StandardHighHand,),
        streets=tuple(pk.Street(False, faces, 0, draw, opening, least, None) for faces, draw in streets),  # noqa: FBT003
        betting_structure=pk.BettingStructure.NO_LIMIT,
        ante_trimming_status=True,
        raw_antes=ante,
        raw_blinds_or_straddles=(stakes.blind, stakes.big_blind),
        bring_in=0,
        raw_starting_stacks=stacks,
        player_count=len(stacks),
    )
    return LiveHand(game, stakes, stacks), theirs


def catch_up(ours, theirs, dealt):
    """Deal them our cards, and answer the questions that only they ask."""
    while theirs.status:
        if theirs.can_show_or_muck_hole_cards():
            theirs.show_or_muck_hole_cards(status_or_hole_cards=True)
        elif (
            theirs.actor_index is not None and sum(map(bool, in_stacks(theirs))) == 1 and not to_call(theirs)
        ):
            theirs.check_or_call()
        elif theirs.can_deal_hole():
            event = [event for event in ours.events if isinstance(event, ev.Dealt)][len(dealt)]
            theirs.deal_hole(spell(event.cards), event.player)
            dealt.append(event)
        else:
            return


def in_stacks(theirs):
    return [stack for stack, is_in in zip(theirs.stacks, theirs.statuses, strict=True) if is_in]


def to_call(theirs):
    return theirs.checking_or_calling_amount


def bet(rng, ours, theirs, short_rounds):
    options = ours.options()
    assert (ours.turn, options.call) == (theirs.actor_index, to_call(theirs))
    they_may_raise = theirs.can_complete_bet_or_raise_to()
    if ours.round not in short_rounds:
        assert bool(options.least_to) == they_may_raise
    if options.least_to and they_may_raise:
        assert options.most_to == theirs.max_completion_betting_or_raising_to_amount
        assert options.least_to == theirs.min_completion_betting_or_raising_to_amount
        if rng.random() < 0.25:
            most = min(options.most_to, options.least_to + 10 * UNIT)
            to = options.most_to if rng.random() < 0.15 else rng.randrange(options.least_to, most + 1, UNIT)
            if to == options.least_to == options.most_to:
                short_rounds.add(ours.round)
            theirs.complete_bet_or_raise_to(to)
            return Action("raise", to)
    if options.call and rng.random() < 0.2:
        theirs.fold()
        return FOLD
    theirs.check_or_call()
    return CALL if options.call else CHECK


@pytest.mark.parametrize("form", ["draw", "stud"])
def test_pokerkit_agrees_on_turns_amounts_and_final_stacks(form):
    showdowns = 0
    for number in range(1000):
        rng = random.Random(f"{form} {number}")
        ours, theirs = both(rng, form)
        ours.take_pack(rng.sample(ALL_CARDS, 61))
        dealt, short_rounds = [], set()
        catch_up(ours, theirs, dealt)
        while ours.awaits == "action":
            if ours.stage == "draw":
                assert ours.turn == theirs.stand_patter_or_discarder_index
                cards = tuple(rng.sample(ours.seats[ours.turn].cards, rng.randint(0, 5)))
                theirs.stand_pat_or_discard(spell(cards))
                ours.act(ours.turn, Action("discard", cards=cards))
            else:
                ours.act(ours.turn, bet(rng, ours, theirs, short_rounds))
            catch_up(ours, theirs, dealt)
        if ours.awaits == "showdown":
            ours.settle_in_process()
            showdowns += 1
        assert (theirs.status, theirs.stacks) == (False, ours.stacks), number
    assert showdowns > 500
