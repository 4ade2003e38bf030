from random import Random

import numpy as np
import pytest

from poque.arena.match import play_deals
from poque.arena.players import Player, load
from poque.rules.actions import CALL, CHECK, FOLD, Action
from poque.rules.cards import names, parse_cards
from poque.rules.games import GAMES, named_game
from poque.strategies import sharp
from poque.strategies.sharp.blueprint import TABLES, blueprint_for
from poque.strategies.sharp.draws import draws_of
from poque.strategies.sharp.icm import first_players_worth
from poque.strategies.sharp.spots import Spot, read
from poque.tournament.machine.deals import icm
from tests.strategies.test_strategies import JUNK, turn_after

pytestmark = pytest.mark.filterwarnings("error")
SEEDS = range(30)


def kinds(game, hands, actions, **more):
    return [sharp.play(turn_after(GAMES[game], hands, actions, seed=seed, **more)).kind for seed in SEEDS]


def test_every_game_has_its_own_table_and_all_are_under_ten_megabytes():
    files = [TABLES / f"{name}.npz" for name in GAMES]
    assert sum(len(file.read_bytes()) for file in files) < 10_000_000
    assert len({id(blueprint_for(game)) for game in GAMES.values()}) == len(GAMES)


@pytest.mark.parametrize(
    ("game", "rules", "like"),
    [
        ("limit-holdem", {"limit": "none"}, "holdem"),
        ("draw-1895", {"form": "flat"}, "bluff"),
        ("draw-1895", {"opening": "jacks", "check": True}, "all-jacks"),
        ("draw-1895", {"mishaps": 0.1}, "draw-1895"),
    ],
)
def test_a_game_with_other_settings_takes_the_table_most_like_it(game, rules, like):
    assert blueprint_for(named_game(game, rules)) is blueprint_for(GAMES[like])


@pytest.mark.parametrize("name", GAMES)
def test_two_handed_every_turn_of_its_own_play_is_a_spot_that_was_solved(name):
    """Training and play each work a spot out in their own way."""
    exact, blueprint, met = Spot._fields.index("began"), blueprint_for(GAMES[name]), set()
    solved = {tuple(row) for row in blueprint._spots[blueprint._depths == 100, :exact].astype(int).tolist()}

    def play(turn):
        if (turn.is_draw or turn.to_call or turn.can_raise) and turn.me.stack > 5_000:
            met.add(read(turn).spot[:exact])
        return sharp.play(turn)

    play_deals(GAMES[name], [Player("a", play), Player("b", play)], 1, range(15))
    assert len(met) >= 2
    assert met <= solved


@pytest.mark.parametrize(
    ("game", "cards", "draws", "kept"),
    [
        ("draw-1895", "Qc Qd 4h 4s Ac", 1, "Qc Qd 4h 4s"),
        ("draw-1895", "2h 6h 9h Jh Ad", 1, "2h 6h 9h Jh"),
        ("draw-1858", "5c 6d 7h 8s 8c", 1, "8s 8c"),  # no straights
        ("jokers-wild", "Xx 9d 9h 4s Kc", 1, "Xx 9d 9h"),
        ("single-draw", "Td 7c 4h 3s 2d", 1, "Td 7c 4h 3s 2d"),
        ("triple-draw", "Td 7c 4h 3s 2d", 3, "7c 4h 3s 2d"),
        ("badugi", "Ac 2d 3h 4h", 3, "Ac 2d 3h"),
    ],
)
def test_the_best_keep_follows_from_the_ranking_and_the_draws_to_come(game, cards, draws, kept):
    hand = np.array([parse_cards(cards)], np.uint8)
    keeps = draws_of(GAMES[game]).keeps(hand, draws)
    assert names(hand[0][keeps.kept[0, keeps.worths.argmax()]]) == kept.split()


def test_a_dealt_hand_is_placed_exactly():
    worst_pair = np.array([parse_cards("2c 2d 3h 4s 5c")], np.uint8)
    with_nothing, equals = 1_302_540, 6 * 4**3
    share = draws_of(GAMES["draw-1895"]).share_beaten(worst_pair)[0]
    assert share == pytest.approx((with_nothing + equals / 2) / 2_598_960)


@pytest.mark.parametrize("name", ["draw-1895", "bluff", "holdem", "razz"])
def test_a_player_who_always_raises_the_most_and_stands_pat_loses(name):
    wild = Player("wild", lambda turn: turn.bet(10**9))
    assert play_deals(GAMES[name], [Player("sharp", load("sharp")), wild], 1, range(400)).win_rate > 0


@pytest.mark.parametrize("price", [20, 25, 37, 80, 300, 1000])
def test_it_defends_too_often_for_a_raise_of_any_size_to_pay_at_once(price):
    game, luck, folds = GAMES["holdem"], Random(price), 0
    for seed in range(300):
        cards = names(luck.sample(sorted(game.cards), 4))
        hands = ["".join(cards[:2]), "".join(cards[2:])]
        turn = turn_after(game, hands, [Action("raise", price)], seed=seed)
        folds += sharp.play(turn).kind == "fold"
    risked, pot = price - 5, 25
    assert folds / 300 < risked / (risked + pot)


def test_it_plays_fewer_hands_from_an_early_seat():
    others = ["2c7d", "3c8d", "4c9d", "5cTd", "2d7h", "3d8h", "4d9h", "5dTh"]
    assert "fold" not in kinds("holdem", [others[0], "Qs8s"], [])
    assert set(kinds("holdem", [*others[:2], "Qs6h", *others[2:]], [])) == {"fold"}
    assert "fold" not in kinds("holdem", [*others[:2], "QsQh", *others[2:]], [])


def test_it_folds_in_stud_when_the_cards_showing_beat_it():
    actions = [CHECK] * 6 + [Action("raise", 20)]
    assert set(kinds("modern-stud", ["2cAd", "KcKd"], actions, then="As3hAh7s9d9c")) == {"fold"}


def test_it_pushes_or_folds_a_short_stack():
    game, luck, seen = GAMES["modern-draw"], Random(1), set()
    for seed in range(60):
        cards = luck.sample(sorted(game.cards), 15)
        hands = ["".join(names(cards[first::3])) for first in range(3)]
        seen.add(sharp.play(turn_after(game, hands, [], stack=70, seed=seed))[:2])
    assert seen == {("fold", 0), ("raise", 70)}


def test_it_bluffs_sometimes_and_only_as_the_seed_says():
    def river(seed):
        turn = turn_after(
            GAMES["holdem"], ["2c3d", "9c9d"], [CALL, *[CHECK] * 5], then="KsQh8h7dJs", seed=seed
        )
        return sharp.play(turn).kind

    played = list(map(river, range(100)))
    assert 5 < played.count("raise") < 95
    assert played == list(map(river, range(100)))


def test_it_draws_only_its_best_against_several_opponents():
    hands, actions = ["AhAsTc6d2h", *JUNK[:2]], [CALL, CALL, CALL]
    for seed in SEEDS:
        assert sharp.play(turn_after(GAMES["draw-1895"], hands, actions, seed=seed)).discards == (
            "Tc",
            "6d",
            "2h",
        )


def test_its_icm_agrees_with_that_of_a_final_deal():
    luck = Random(1)
    for players in range(2, 8):
        stacks = [luck.choice([luck.randint(1, 50), luck.randint(1, 9_000)]) for _ in range(players)]
        prizes = sorted([luck.randint(1, 100) for _ in range(luck.randint(2, players))], reverse=True)
        worth = first_players_worth(np.array([stacks], float), prizes)[0]
        assert worth == pytest.approx(float(icm(stacks, prizes)[0]), abs=0.02)


@pytest.mark.parametrize(
    ("cards", "prizes", "calls"),
    [
        ("As8d", [], True),
        ("As8d", [50, 30, 20], False),  # on the bubble
        ("KsKd", [50, 30, 20], True),
        ("AsAd", [10, 10, 10], False),  # one more out, and a seat is won
    ],
)
def test_near_the_prizes_it_calls_an_all_in_by_icm(cards, prizes, calls):
    for seed in SEEDS:
        turn = turn_after(
            GAMES["holdem"], ["2c3c", cards, "7h4h"], [FOLD, Action("raise", 100)], stack=100, seed=seed
        )
        turn.message.endgame.prizes[:], turn.message.endgame.other_stacks[:] = prizes, [5] if prizes else []
        assert (sharp.play(turn).kind == "call") == calls
