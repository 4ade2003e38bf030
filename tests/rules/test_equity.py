from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from poque.errors import BadInput
from poque.rules.cards import ACE, RANK_WORDS, parse_cards, rank_of
from poque.rules.chances import equity
from poque.rules.chances.equity import Question
from poque.rules.chances.odds import draw_odds
from poque.rules.games import GAMES, variant_of
from poque.rules.strength.judges import judges_of
from tests.rules import slow_judge


def ask(name, hands, board="", dead="", **others):
    hands = [parse_cards(hand) for hand in hands.split()]
    return Question(GAMES[name], hands, parse_cards(board), parse_cards(dead), **others)


def every_deal(stock, held, sizes):
    if not held:
        yield []
        return
    for new in combinations(sorted(stock), sizes[0] - len(held[0])):
        for rest in every_deal(stock - set(new), held[1:], sizes[1:]):
            yield [[*held[0], *new], *rest]


def shares(game, hands, board):
    """Of one pot, in all and from the low half."""
    halves = []
    for contest in variant_of(game).contests:
        values = [slow_judge.best(game, contest, hand, board) for hand in hands]
        if any(values):
            best = max(filter(None, values))
            halves.append([Fraction(value == best, values.count(best)) for value in values])
    return [(sum(parts) / len(halves), sum(parts[1:]) / 2) for parts in zip(*halves, strict=True)]


@pytest.mark.parametrize(
    ("name", "hands", "board", "left"),
    [
        ("holdem", "AsKs AdKd 7c", "Qs2d7h", "JsTs3d4d7dAcKc"),
        ("short-deck", "As6s KdKh", "7s8d", "9s9dKsKcTs6d6h"),
        ("omaha", "AsKsQdJd 9h9c8h", "Ts9s2h", "3s7hKd8c2d6h"),
        ("omaha-8", "As2sKdQd Ad2h9c9h 3c4cKh", "5s6dKs", "7s8c3h9dJsQh"),
        ("stud-8", "As2s3s4dKd 9h9c8h7h6cKc", "", "5s5h8sTdQd9d"),
        ("razz", "As2s3sKdKh 4h5c6h7d7c", "", "4s5s8dAdQh2h"),
        ("triple-draw", "7s5s4s3s 8d6c2h", "", "2s2d6d7h3h9c"),
        ("badugi", "As2d3h 4c5s", "", "Kc3c6d7h8hAd"),
        ("jokers-wild", "AsAdKh 5c6c7c8c", "", "Xx9cKdAh2d3d"),
        ("holdem", "AsKs AdKd", "2c3c4h9hJd", ""),
    ],
)
def test_exact_equity_is_that_of_dealing_every_case(name, hands, board, left):
    game, stock = GAMES[name], set(parse_cards(left))
    form, held = variant_of(game).form, [*map(parse_cards, hands.split()), parse_cards(board)]
    question = Question(game, held[:-1], held[-1], sorted(game.cards.difference(stock, *held)))
    deals = every_deal(stock, held, [form.cards_each] * (len(held) - 1) + [form.board_cards])
    results = [shares(game, deal[:-1], deal[-1]) for deal in deals]
    assert (question.is_exact, question.deals) == (True, len(results))
    for answer, own in zip(question.answer(), zip(*results, strict=True), strict=True):
        wholes, lows = zip(*own, strict=True)
        counted = sum(wholes), 0, wholes.count(1), sum(0 < share < 1 for share in wholes), sum(lows)
        assert answer == pytest.approx([float(count / len(results)) for count in counted])


def test_aces_against_kings_before_the_flop():
    question = ask("holdem", "AsAh KdKc")
    aces, kings = question.answer()
    assert (question.is_exact, question.deals) == (True, 1_712_304)
    assert (round(aces.equity, 4), round(kings.equity, 4)) == (0.8126, 0.1874)


def test_a_sampled_interval_holds_the_exact_equity_19_times_in_20(monkeypatch):
    asked = "stud-8", "As2s3s4dKd 9h9c8h7h6cKc"
    exact = ask(*asked).answer()[0].equity
    monkeypatch.setattr(equity, "MOST_EXACT_DEALS", 0)
    question = ask(*asked, samples=500)
    answers = [question.answer(seed)[0] for seed in range(400)]
    assert not question.is_exact
    assert 368 <= sum(abs(answer.equity - exact) <= answer.ci95 for answer in answers) <= 392
    assert question.answer(7)[0] == answers[7] != answers[8]


def test_a_sample_with_no_loss_is_no_certainty():
    [royal, _] = ask("seven-stud", "AsKsQsJsTs ??", dead="AcAdAh", samples=100).answer()
    assert (royal.equity, royal.ci95 > 0.01) == (1, True)


@pytest.mark.parametrize("name", GAMES)
def test_a_full_table_of_unknown_hands_shares_the_pot_evenly(name):
    seats = GAMES[name].max_seats
    answers = Question(GAMES[name], [[]] * seats, samples=1000).answer()
    assert sum(answer.equity for answer in answers) == pytest.approx(1)
    assert all(abs(answer.equity - 1 / seats) < 2.5 * answer.ci95 for answer in answers)


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        (("holdem", "AsKs"), "2 to 10 hands, not 1"),
        (("holdem", "AsKs AsQd"), "As is there twice"),
        (("holdem", "AsKs ??", "", "Ks"), "Ks is there twice"),
        (("holdem", "AsKsQs ??"), "at most two cards"),
        (("holdem", "AsKs ??", "2c3c4c5c6c7c"), "at most five, not 6"),
        (("short-deck", "As2s ??"), "2s is not in the short pack"),
        (("badugi", "As ??", "2c"), "no board"),
        (("twenty-card", "?? ?? ?? ??", "", "As"), "20 cards are still to come, but 19 are left"),
    ],
)
def test_a_bad_question_is_refused(asked, said):
    with pytest.raises(BadInput, match=said):
        ask(*asked)


@pytest.mark.parametrize(("name", "cards"), [("triple-draw", "7s5s4s3sKd"), ("badugi", "As2d3h9h")])
def test_the_odds_of_drawing_to_a_low_are_those_of_dealing_every_case(name, cards):
    game, cards, stock = GAMES[name], parse_cards(cards), parse_cards("2s2c6d6s8c8h9cQcAc")
    [judge] = judges_of(game)
    now = slow_judge.best(game, judge.contest, cards)
    draws = draw_odds(game, cards, sorted(game.cards.difference(cards, stock)))
    assert len({draw.discard for draw in draws}) == 2 ** len(cards)
    for draw in draws:
        kept = [card for card in cards if card not in draw.discard]
        hands = [[*kept, *new] for new in combinations(stock, len(draw.discard))]
        ends = [slow_judge.best(game, judge.contest, hand) for hand in hands]
        assert draw.categories == Counter(end[-1] for end in ends)
        assert draw.improves == pytest.approx(sum(end > now for end in ends) / len(ends))
        made = [hand for hand, end in zip(hands, ends, strict=True) if end[-1] in ("nothing", "badugi")]
        tops = [
            max(rank_of(card) for card in hand if rank_of(card) != ACE or not game.low_ace) for hand in made
        ]
        assert draw.lows == Counter(RANK_WORDS[top] for top in tops)
