import random
from statistics import fmean, stdev

import numpy as np
import pytest

from poque.rules import events as ev
from poque.rules.actions import CALL, CHECK, FOLD, STAND_PAT, Action
from poque.rules.cards import ALL_CARDS, NAMES, parse_cards, rank_of
from poque.rules.chances import equity
from poque.rules.chances.luck import measure
from poque.rules.chances.positions import Position, Question, _Walk, check_position, question_of
from poque.rules.chances.usual_draw import usual_discards
from poque.rules.games import GAMES, named_game
from poque.rules.stakes import Stakes
from tests.rules.playing import LiveHand, play_out, random_game, stacked, stakes_for

BLINDS = Stakes(blind=5, big_blind=10, min_bet=10)
SHORT_STOCK = named_game("modern-draw", {"pack": "twenty", "mishaps": 0.2})


def played(game, order, *actions):
    hand = LiveHand(game, BLINDS, [1000, 1000])
    hand.take_pack(order)
    for action in actions:
        hand.act(hand.turn, action)
    return hand


def errors_from(mean, values):
    return abs(fmean(values) - mean) / (stdev(values) / len(values) ** 0.5)


def after_the_first_deal(question):
    return question._replace(weights=dict(list(question.weights.items())[1:]))


def test_the_luck_of_a_draw_sums_to_nothing_over_every_card_that_could_come():
    game, lucks = named_game("modern-draw", {"pack": "twenty"}), {}
    for card in ["Ac", "Kd", "Kc", "Qd", "Qc", "Jh", "Jd", "Tc", "Th", "Td"]:
        order = stacked("AsAhAdJcTs", "KsKhQsQhJs", then=card)
        hand = played(game, order, CALL, CHECK, STAND_PAT, Action("discard", cards=(*parse_cards("Js"),)))
        [lucks[card]] = measure([after_the_first_deal(question_of(hand, b""))])
    # Four cards of the ten fill the house that beats three aces, in a pot of 20.
    assert lucks == pytest.approx({card: -12 if card[0] in "KQ" else 8 for card in lucks})


def test_a_draw_is_held_against_its_average_while_the_other_player_has_yet_to_discard():
    game, hands, questions = GAMES["single-draw"], ("7s5h4d2cKs", "8s6h3d2dQh"), []
    for card in game.cards.difference(*map(parse_cards, hands)):
        discard = Action("discard", cards=(*parse_cards("Ks"),))
        hand = played(game, stacked(*hands, then=NAMES[card]), CALL, CHECK, discard)
        questions.append(after_the_first_deal(question_of(hand, b"")))
    averages = [
        fmean(measure([each._replace(seed=bytes([seed, at])) for at, each in enumerate(questions)]))
        for seed in range(30)
    ]
    assert errors_from(0, averages) < 3 and stdev(averages) < 0.5


@pytest.mark.parametrize(
    ("order", "held", "thrown"),
    [
        ("deuce-to-seven", "As9h9c2dTs", "As9hTs"),
        ("ace-to-five", "As9h9c2dTs", "9hTs"),
        ("badugi", "As3s2hKd", "3s"),
    ],
)
def test_the_rule_of_thumb_throws_what_spoils_a_low(order, held, thrown):
    cards = np.array(parse_cards(held), np.uint8)
    assert cards[usual_discards(order, cards[:, None])[:, 0]].tolist() == parse_cards(thrown)


def test_a_river_is_worth_the_pot_times_the_change_in_the_chance():
    order = stacked("AsAh", "KsKh", then="2c7d9hJcKd")
    hand = played(GAMES["holdem"], order, CALL, *[CHECK] * 3, Action("raise", 90), CALL, CHECK, CHECK)
    question = question_of(hand, b"")
    # Only where the pot has grown does a chance count, and the last one counts for the whole pot.
    assert [(len(at.board), weight) for at, weight in question.weights.items()] == [(4, -180), (5, 200)]
    assert measure([question]) == [pytest.approx(-180 * (42 / 44 - 0.5) + 200 * (0 - 0.5))]


def test_a_bet_that_is_not_called_is_no_part_of_the_pot():
    hand = played(GAMES["holdem"], stacked("AsAh", "KsKh"), Action("raise", 1000), FOLD)
    assert list(question_of(hand, b"").weights.values()) == [20]


def test_an_all_in_is_scored_by_its_chance_whatever_cards_follow():
    scores = []
    for seed, board in enumerate(["2c7d9hJcKd", "2c7d9hJc3s"] * 20):
        hand = played(GAMES["holdem"], stacked("AsAh", "KsKh", then=board), Action("raise", 1000), CALL)
        hand.settle_in_process()
        scores.append(hand.stacks[0] - 1000 - measure([question_of(hand, bytes([seed]))])[0])
    # Aces have 82.64% of this pot, and the 20 of the blinds were theirs by luck.
    assert errors_from(1980 * (0.8264 - 0.5), scores) < 3 and stdev(scores) < 100


def test_a_jack_pot_that_no_one_can_open_brings_no_luck():
    hand = LiveHand(GAMES["all-jacks"], Stakes(ante=2, min_bet=10, limit=40), [100, 100])
    hand.take_pack(stacked("TsTh2c3d5h", "Ks9h7c4d2h"))
    for player in (0, 1):
        hand.act(player, CHECK)
    hand.take_pack(stacked("JsJh2c3d5h", "Ks9h7c4d2h"))
    hand.act(0, Action("raise", 10))
    hand.act(1, FOLD)
    assert list(question_of(hand, b"").weights.values()) == [8]


@pytest.mark.parametrize(
    ("name", "first", "second", "board", "gone"),
    [
        ("holdem", "AhKh", "QsQc", "2h7h9c", ""),
        ("short-deck", "AhKh", "9s9c", "6h7h9d", ""),
        ("omaha-8", "As2s3dKd", "KhKcQhJc", "4s8d9h", ""),
        ("stud-8", "As2s3d4c9h9d", "KhKcQhJc7d6d", "", ""),
        ("razz", "As2s3dKcKh8h", "4h5c6h7cQd9d", "", ""),
        ("jokers-wild", "XxAs2s", "QhQcQd4c5d", "", "AhAd"),
        ("badugi", "As2d", "3h5c9dTs", "", "3c4h"),
    ],
)
def test_sampled_chances_average_the_exact_ones(name, first, second, board, gone):
    cards = [parse_cards(each) for each in (first, second, board, gone)]
    exact = equity.Question(GAMES[name], cards[:2], *cards[2:])
    assert exact.is_exact
    questions = [
        Question(GAMES[name], 1, bytes([seed]), {Position(*map(bytes, cards)): 1}) for seed in range(250)
    ]
    assert errors_from(exact.answer()[0].equity - 0.5, measure(questions)) < 3.5


class WatchedHand(LiveHand):
    """Notes the cards that each draw could really have brought."""

    def __init__(self, game):
        super().__init__(game, stakes_for(game), [300, 300])
        self.reaches = {}

    def deal(self, cards, pack=0):
        if self.stage == "draw" and self.due.kind == "draw":
            unexposed = self.stock.cards[: len(self.stock.cards) - self.stock._exposed]
            self.reaches[len(self.events)] = {*cards, *unexposed}
        super().deal(cards, pack)


@pytest.mark.parametrize("opening", ["blinds", "jacks"])
def test_each_draw_is_held_against_the_cards_that_were_in_the_stock(opening):
    game = SHORT_STOCK if opening == "blinds" else named_game("all-jacks", {"mishaps": 0.2})
    rng, seen = random.Random(1), set()
    for _ in range(500 if opening == "blinds" else 100):
        hand = play_out(rng, WatchedHand(game))
        walk = _Walk(hand)
        for place, event in enumerate(hand.events):
            before = walk._position(0)
            if not walk.follow(event):
                break
            seen.add(getattr(event, "kind", type(event)))
            if place in hand.reaches:
                assert game.cards.difference(*before[:4]) == hand.reaches[place]
    assert seen >= {"exposed-in-draw", "too-few", ev.Reshuffled if opening == "blinds" else ev.DealPassed}


def test_an_answer_depends_on_its_question_and_seed_alone_in_every_game():
    rng, questions = random.Random(2), []
    for number in range(100):
        game = random_game(rng, number)
        hand = LiveHand(game, stakes_for(game, ante=number % 2), [rng.choice([3, 40, 300])] * 2)
        questions.append(question_of(play_out(rng, hand), rng.randbytes(8)))
        for position in questions[-1].weights:
            check_position(game, position)
    lucks = measure(questions)
    assert lucks == [measure([question])[0] for question in questions]
    assert lucks != measure([question._replace(seed=b"other") for question in questions])


def cheat(hand):
    """p1 throws their best cards away. p2 sees p1's cards, and bets and draws by them."""
    options, seat = hand.options(), hand.seats[hand.turn]
    mine, theirs = (hand.judges[0].so_far(each.cards, hand.board) or 0 for each in hand.seats[::-1])
    if options.discard and seat.player == 0:
        ranks = list(map(rank_of, seat.cards))
        return Action(
            "discard", cards=(*sorted(seat.cards, key=lambda card: -ranks.count(rank_of(card)))[:3],)
        )
    if options.discard:
        return Action("discard", cards=(*seat.cards[: 0 if mine > theirs else 5],))
    if seat.player and mine > theirs and options.least_to:
        return Action("raise", options.least_to)
    return CALL if options.call else options.on_timeout()


def crooked_hands(game, count):
    rng = random.Random(3)
    for _ in range(count):
        hand = LiveHand(game, stakes_for(game), [300, 300])
        while hand.awaits in ("cards", "action"):
            if hand.awaits == "cards":
                hand.take_pack(rng.sample(ALL_CARDS, 61), rng.randbytes(32))
            else:
                hand.act(hand.turn, cheat(hand))
        yield question_of(hand, rng.randbytes(8))


@pytest.mark.long
@pytest.mark.parametrize(
    "game",
    [SHORT_STOCK, *map(GAMES.get, ("jokers-wild", "all-jacks", "triple-draw", "stud-8", "limit-holdem"))],
    ids=lambda game: game.name,
)
def test_luck_averages_zero_for_a_bad_drawer_and_for_a_player_who_sees_every_card(game, size):
    assert errors_from(0, measure(list(crooked_hands(game, size(200, 10_000))))) < 3.5


def test_comparing_with_the_chance_before_a_draw_would_take_a_bad_draw_for_bad_luck():
    def naive(question):
        """The position before p1's draw gets its discards back."""
        weights = {
            at._replace(first=at.first + at.gone, gone=b"")
            if (len(at.first), len(at.gone)) == (2, 3)
            else at: weight
            for at, weight in question.weights.items()
        }
        return question._replace(weights=weights)

    questions = list(crooked_hands(GAMES["modern-draw"], 1200))
    assert errors_from(0, measure(questions)) < 3
    assert errors_from(0, measure(list(map(naive, questions)))) > 5
