import json
import random
from collections import Counter
from itertools import chain, combinations
from pathlib import Path

import numpy as np
import pytest
import treys

from poque.errors import BadInput
from poque.rules.cards import JOKER, NAMES, parse_cards, spell
from poque.rules.chances.given_cards import whole_hand
from poque.rules.chances.odds import draw_odds
from poque.rules.games import GAMES, named_game
from poque.rules.strength.batch import strengths
from poque.rules.strength.ranking import ranking_of
from tests.rules.playing import random_mix

CENSUS = json.loads((Path(__file__).parents[1] / "cases/census.json").read_text())
BASE = ["nothing", "pair", "two-pair", "three-of-a-kind", "full-house", "four-of-a-kind"]


@pytest.mark.parametrize("name", CENSUS)
def test_the_census_of_every_five_card_hand(name):
    ranking = ranking_of(GAMES[name])
    values = Counter(map(ranking.strength, combinations(sorted(GAMES[name].cards), 5)))
    categories = Counter()
    for strength, hands in values.items():
        categories[ranking.category(strength)] += hands
    assert {"hands": values.total(), "distinct_values": len(values), "categories": categories} == CENSUS[name]


def test_a_batch_agrees_with_one_hand_at_a_time(size):
    rng = random.Random(1)
    for game in [GAMES["jokers-wild"], *(random_mix(rng, "eight-handed") for _ in range(size(3, 20)))]:
        suited = [card for card in game.cards if card % 4 == 0]
        hands = [rng.sample(rng.choice([sorted(game.cards), suited]), 5) for _ in range(20_000)]
        array = np.fromiter(chain.from_iterable(hands), np.uint8).reshape(-1, 5)
        assert strengths(ranking_of(game), array).tolist() == list(map(ranking_of(game).strength, hands))


def test_the_modern_order_is_that_of_treys():
    rng, game, theirs = random.Random(2), GAMES["modern-draw"], treys.Evaluator()
    hands = sorted((rng.sample(sorted(game.cards), 5) for _ in range(20_000)), key=ranking_of(game).strength)
    ranks = [theirs.evaluate([treys.Card.new(NAMES[card]) for card in hand], []) for hand in hands]
    assert ranks == sorted(ranks, reverse=True)
    assert len(set(ranks)) == len(set(map(ranking_of(game).strength, hands)))


@pytest.mark.parametrize(
    ("name", "rules", "cards", "described"),
    [
        ("draw-1895", {}, "KsKd9h9c2s", "two pair, kings and nines"),
        ("draw-1895", {}, "6s6d6h9c9s", "full house, sixes over nines"),
        ("draw-1895", {}, "As2d3h4c5s", "straight, five high"),
        ("draw-1895", {}, "QsKdAh2c3s", "ace high"),
        ("draw-1895", {"low_ace": False}, "As2d3h4c5s", "ace high"),
        ("draw-1864", {}, "As2s3s4s5s", "flush, ace high"),
        ("stripped", {}, "As5d6h7c8s", "ace high"),
        ("stripped", {"low_ace": True}, "As5d6h7c8s", "straight, eight high"),
        ("stripped", {"pack": "full"}, "As2d3h4c5s", "straight, five high"),
        ("eight-handed", {}, "WsJdQhKcAs", "straight, ace high"),
        ("eight-handed", {}, "TsJdQhKcAs", "ace high"),
        ("twenty-card", {}, "AsAdAhAcKs", "royal, four aces and a king"),
        ("twenty-card", {"joker": True}, "AsAdAhXxKs", "royal, four aces and a king"),
        ("twenty-card", {"joker": True}, "TsTdThTcXx", "five of a kind, tens"),
        ("twenty-card", {"ranking": "modern", "low_ace": True}, "TsJdQhKcAs", "straight, ace high"),
        ("jokers-wild", {}, "AsJs8s5sXx", "double-ace flush"),
        ("jokers-wild", {}, "2s3d4h5cXx", "straight, six high"),
        ("bluff", {"ranking": [*BASE, "flush", "straight"]}, "5s6s7s8s9s", "straight, nine high"),
        ("bluff", {"ranking": [*BASE, "straight-flush"]}, "5s6s7s8sTs", "ten high"),
        ("bluff", {"ranking": [*BASE[:2], *BASE[:1:-1]]}, "5s5d5h8s8d", "full house, fives over eights"),
        ("jokers-wild", {"ranking": [*BASE[:2], *BASE[:1:-1]]}, "5s5dKh8sXx", "two pair, kings and fives"),
    ],
)
def test_a_hand_counts_as_the_highest_listed_category_that_it_fits(name, rules, cards, described):
    ranking = ranking_of(named_game(name, rules))
    assert ranking.describe(ranking.strength(parse_cards(cards))) == described


def test_equal_hands_tie_joker_or_not():
    strength = ranking_of(GAMES["jokers-wild"]).strength
    assert strength(parse_cards("KsXx9h5c2s")) == strength(parse_cards("KdKh9c5d2h"))


@pytest.mark.parametrize(
    ("cards", "openers"),
    [
        ("JsJd4h3c2s", "JsJd"),
        ("3s3d2h2cKs", "3s3d2h2c"),
        ("Qs5d4hXx9s", "QsXx"),
        ("JsXx", "JsXx"),
        ("TsXx", ""),
    ],
)
def test_openers_are_a_pair_of_jacks_or_any_better_hand(cards, openers):
    ranking, held = ranking_of(GAMES["jokers-wild"]), parse_cards(cards)
    assert (spell(ranking.openers(held)) if ranking.opens(held) else "") == openers


def test_twelves_do_not_open_nor_does_a_straight_where_it_does_not_count():
    assert not ranking_of(GAMES["eight-handed"]).opens(parse_cards("WsWdAhKcQs"))
    assert not ranking_of(GAMES["jackpot-1870"]).opens(parse_cards("TsJdQhKcAs"))


def test_the_odds_of_each_draw_are_those_of_dealing_every_case():
    game = named_game("twenty-card", {"joker": True, "ranking": "modern"})
    ranking, cards, dead = ranking_of(game), parse_cards("AsKsQsTdTh"), parse_cards("Js")
    draws = draw_odds(game, cards, dead)
    assert len({draw.discard for draw in draws}) == 32
    for draw in draws:
        kept = [card for card in cards if card not in draw.discard]
        served = combinations(game.cards - {*cards, *dead}, len(draw.discard))
        counted = Counter(ranking.category(ranking.strength([*kept, *new])) for new in served)
        assert (draw.categories, draw.outcomes) == (counted, counted.total())
        assert draw.improves == pytest.approx(1 - (counted["nothing"] + counted["pair"]) / counted.total())


def test_cards_are_read_as_people_type_them():
    assert spell(parse_cards("10h, 11S 12d\tA♠️ as JOKER")) == "ThEsWdAsAsXx"
    assert parse_cards("10h10djoker")[2] == JOKER


@pytest.mark.parametrize(
    ("cards", "said"),
    [
        ("As Kd Qh Jc 1s", "'1s' is not a card.*Did you mean 'As'"),
        ("As Kd Qh Jc sT", "Did you mean 'Ts'"),
        ("AKs", "Did you mean 'AsKs'"),
        ("AKo", "Did you mean 'AsKh'"),
        ("QQ", "Did you mean 'QsQh'"),
        ("AsKdQhJcTz", "'Tz' is not a card"),
        ("As Kd Qh Jc As", "As is there twice"),
        ("As Kd Qh Jc Es", "Es is not in the full pack"),
        ("As Kd Qh Jc Xx", "no joker"),
        ("As Kd Qh Jc ??", "unknown card"),
        ("As Kd Qh Jc", "five cards, not 4"),
    ],
)
def test_a_bad_hand_is_named(cards, said):
    with pytest.raises(BadInput, match=said):
        whole_hand(GAMES["bluff"], parse_cards(cards))
