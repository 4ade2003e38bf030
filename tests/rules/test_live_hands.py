"""What only a live hand has: standing choices, timeouts, the order of the pack, and mishaps."""

import random
from collections import Counter
from itertools import count

import pytest

from poque.rules import events as ev
from poque.rules.actions import CALL, CHECK, DECLINE, FOLD, LOOK, STAND_PAT, Action
from poque.rules.cards import ALL_CARDS, UNKNOWN, parse_cards, spell
from poque.rules.games import GAMES, named_game
from poque.rules.mishaps import DEAL_KINDS, DRAW_KINDS, fumble_deal, fumble_draw
from poque.rules.views import cards_seen, origins_seen_by
from tests.rules.playing import LiveHand, stacked, stakes_for

ACES, KINGS, RAGS = "AsAd7c4h2s", "KhKd9h3h8c", "Qs9c7d5c3s"
CLUMSY = named_game("draw-1895", {"mishaps": 0.2})


def start(game, stacks=(100, 100, 100), **choices):
    return LiveHand(game, stakes_for(game), stacks, **choices)


def play(hand, *actions):
    for action in actions:
        hand.act(hand.turn, discard(action) if isinstance(action, str) else action)


def discard(cards):
    return Action("discard", cards=tuple(parse_cards(cards)))


def events(hand, kind):
    return [event for event in hand.events if isinstance(event, kind)]


def luck_for(deal=None, draw=None):
    """Luck that fumbles the deal, and p1's draw of two cards, in just these ways."""
    for number in count():
        luck = number.to_bytes(32)
        fumbles = fumble_deal(0.2, luck, 3, 5, 0), *(fumble_draw(0.2, luck, player, 2) for player in range(3))
        if [fumble and fumble.kind for fumble in fumbles] == [deal, draw, None, None]:
            return luck
    raise AssertionError


@pytest.mark.parametrize(
    ("name", "stacks", "age_blind", "blinds"),
    [
        ("draw-1895", (100, 100, 100), 0, (5, 10)),
        ("draw-1895", (100, 100, 100), 25, (25, 50)),
        ("draw-1895", (100, 100, 100), 26, (26,)),
        ("draw-1895", (100, 100, 100), 999, (50,)),
        ("draw-1895", (20, 100, 100), 999, (20, 40)),
        ("draw-1895", (100, 10, 100), 0, (5,)),
        ("draw-1895", (100, 100), 0, (5,)),
        ("draw-1864", (100, 100, 100), 25, (5, 10)),
        ("bluff", (100, 100, 100), 25, (5,)),
    ],
)
def test_standing_choices_are_honoured_as_far_as_is_legal(name, stacks, age_blind, blinds):
    hand = start(GAMES[name], stacks, straddle=True, age_blind=age_blind)
    assert (tuple(blind.chips for blind in hand.forced.blinds), hand.forced.price) == (blinds, 2 * blinds[-1])


@pytest.mark.parametrize(
    ("name", "first", "action"),
    [("all-jacks", ACES, CHECK), ("jackpot-1870", ACES, Action("raise", 5)), ("jackpot-1870", RAGS, FOLD)],
)
def test_a_timeout_passes_if_he_may_opens_if_he_must_and_otherwise_folds(name, first, action):
    hand = start(GAMES[name], (100, 100))
    hand.take_pack(stacked(first, KINGS))
    assert hand.options().on_timeout() == action


def test_split_openers_are_shown_at_the_end_even_if_the_opener_folds():
    hand = start(GAMES["all-jacks"], (100, 100))
    hand.take_pack(stacked(ACES, KINGS))
    play(hand, Action("raise", 5), CALL, "As", STAND_PAT, FOLD)
    assert [(shown.player, spell(shown.cards)) for shown in events(hand, ev.OpenersShown)] == [(0, "AsAd")]
    assert not events(hand, ev.Shown)


def test_a_card_shown_later_does_not_give_away_its_place_in_a_passed_deal():
    hand = start(named_game("all-jacks", {"form": "stud"}), (100, 100))
    hand.take_pack(stacked("As2c", "3d4d"))
    play(hand, CHECK, CHECK)
    hand.take_pack(stacked("AdAs", "3d4d"))
    play(hand, Action("raise", 5), FOLD)
    seen = [(origin.pack, spell([origin.card])) for origin in origins_seen_by(hand.stock, None)]
    assert seen == [(0, "2c"), (0, "4d"), (1, "As"), (1, "4d"), (1, "Ad")]


def test_the_reshuffle_takes_the_last_card_folded_hands_and_served_discards_but_not_the_openers():
    hand = start(named_game("all-jacks", {"pack": "stripped"}), [100] * 5)
    hand.take_pack(stacked("AsAd7c8h9s", "KhKd9h5h8c", "Qs9c7d5c6s", "JsJd6d6h6c", "TsTdThTc5s"))
    last_card = hand.stock.cards[-1]
    play(hand, Action("raise", 5), CALL, CALL, CALL, FOLD, "AsAd7c8h9s", "KhKd9h5h8c", "Qs9c7d5c6s")
    assert (hand.awaits, len(hand.seats[2].cards)) == ("cards", 4)
    hand.take_pack(ALL_CARDS)
    assert hand.stock.packs[1].pile == {last_card, *parse_cards("TsTdThTc5s KhKd9h5h8c")}


def test_a_misdeal_takes_a_new_pack_and_the_stakes_stay_but_never_a_third_time():
    hand = start(CLUMSY)
    for _ in range(3):
        assert (hand.awaits, hand.pot) == ("cards", 5)
        hand.take_pack(ALL_CARDS, luck_for(deal="faced-in-pack"))
    assert hand.awaits == "action"
    assert [mishap.kind in ev.MISDEALS for mishap in events(hand, ev.Mishap)] == [True, True, False]


def test_a_card_faced_in_dealing_is_kept_and_everyone_has_seen_it():
    hand = start(CLUMSY)
    hand.take_pack(stacked(ACES, KINGS, RAGS), luck_for(deal="faced-in-dealing"))
    [mishap] = events(hand, ev.Mishap)
    assert [spell(seat.cards) for seat in hand.seats] == [ACES, KINGS, RAGS]
    assert set(cards_seen(hand.seats[mishap.player], None)) == {UNKNOWN, *mishap.cards}


def at_the_draw(kind, stacks=(100, 100, 100)):
    hand = start(CLUMSY, stacks)
    hand.take_pack(stacked(ACES, KINGS, RAGS, then="Tc Td Th Ts Jc"), luck_for(draw=kind))
    play(hand, CALL, CALL, CALL, "4h2s")
    return hand


def test_an_exposed_card_goes_to_the_bottom_and_is_replaced_after_everyone_else():
    hand = at_the_draw("exposed-in-draw")
    [mishap] = events(hand, ev.Mishap)
    assert tuple(hand.stock.cards[-mishap.count :]) == mishap.cards
    play(hand, "3h", STAND_PAT)
    assert spell(hand.seats[1].cards[4:]) == "Th"
    assert spell(hand.seats[0].cards[3:]) == ("TcTs" if mishap.count == 1 else "TsJc")


@pytest.mark.parametrize(("kind", "served"), [("too-many", 3), ("too-few", 1)])
def test_a_miscount_is_corrected_if_he_declines_and_puts_him_out_if_he_looks(kind, served):
    hand = at_the_draw(kind)
    assert (hand.turn, hand.options().served, hand.options().on_timeout()) == (0, served, DECLINE)
    play(hand, DECLINE)
    assert spell(hand.seats[0].cards) == "AsAd7cTcTd"
    hand = at_the_draw(kind)
    play(hand, LOOK)
    assert (hand.seats[0].is_in, hand.turn, len(events(hand, ev.Looked)[0].cards)) == (False, 1, served)


def test_a_miscount_is_corrected_for_a_player_who_is_all_in():
    hand = at_the_draw("too-many", (10, 100, 100))
    assert (hand.turn, spell(hand.seats[0].cards)) == (1, "AsAd7cTcTd")


def test_mishaps_come_at_the_set_chance_and_their_kinds_are_equally_likely():
    rng = random.Random(1)
    lucks = [rng.randbytes(32) for _ in range(30_000)]
    deals = Counter(fumble.kind for luck in lucks if (fumble := fumble_deal(0.2, luck, 6, 5, 0)))
    draws = Counter(fumble.kind for luck in lucks if (fumble := fumble_draw(0.2, luck, 0, 3)))
    assert deals == pytest.approx(dict.fromkeys(DEAL_KINDS, 1500), rel=0.1)
    assert draws == pytest.approx(dict.fromkeys(DRAW_KINDS, 2000), rel=0.1)
