"""The modern games' rules that the cases leave out, and the leeway that other rooms' histories get."""

# A hand reads best on one line.
# ruff: noqa: E501

import json
import random

import pytest

from poque.cli.study.replay import command
from poque.history.commentary import tell
from poque.history.replay import BadHand, replay
from poque.history.write import ORGANISER, hand_table, to_toml
from poque.rules import events as ev
from poque.rules.actions import CALL, CHECK, STAND_PAT, Action
from poque.rules.cards import ALL_CARDS, spell
from poque.rules.games import GAMES, named_game
from tests.rules.playing import LiveHand, play_out, stacked, stakes_for

THREE = "d dh p1 7c2d, d dh p2 KhKd, d dh p3 AsAd"
BOARD = "d db 3c8d9h, d db Js, d db 4d"
CHECKED_DOWN = "p3 cc, p1 cc, p2 cc, d db 3c8d9h, p1 cc, p2 cc, p3 cc, d db Js, p1 cc, p2 cc, p3 cc, d db 4d, p1 cc, p2 cc, p3 cc"
STUD = "d dh p1 AsAd2d, d dh p2 KhKd2c, d dh p3 9c8c7s"
DRAWN = "d dh p1 2c3d4h5sKc, d dh p2 2d3h4s7cQc, d dh p3 9c9d9h9sTc, p3 f, p1 cc, p2 cc"


def hand(variant, actions, stacks=(100, 100, 100), **fields):
    blinds = [5, 10] + [0] * (len(stacks) - 2)
    bets = {"min_bet": 10, "small_bet": 10, "big_bet": 20}
    forced = (
        {"antes": [1] * len(stacks), "bring_in": 3}
        if variant in ("F7S", "seven-stud")
        else {"blinds_or_straddles": blinds}
    )
    return {"variant": variant, "starting_stacks": list(stacks), "actions": actions.split(", ")} | bets | forced | fields  # fmt: skip


# Each is legal under a PHH code, with these stacks, and refused under the game's name.
LEEWAY = {
    "no cap on raises": ("FT", "limit-holdem", f"{THREE}, p3 cbr 20, p1 cbr 30, p2 f, p3 cbr 40, p1 cbr 50, p3 f", {}, [150, 90, 60]),
    "a short raise that puts every opponent all-in": ("NT", "holdem", f"{THREE}, p3 cbr 14, p1 f, p2 f", {"starting_stacks": [12, 14, 100]}, [7, 4, 115]),
    "any antes, as dead money": ("NT", "holdem", f"{THREE}, p3 cc, p1 f, {BOARD}", {"antes": [3, 7, 0], "starting_stacks": [100, 100, 4]}, [92, 90, 22]),
    "a straddle, after which the next player speaks": ("NT", "holdem", f"{THREE}, p1 f, p2 f", {"blinds_or_straddles": [5, 10, 20]}, [95, 90, 115]),
    "a burnt pack runs out sooner": ("N2L1D", "single-draw", f"{DRAWN}, p1 sd Kc, p2 sd Qc, d dh p1 Qc, d dh p2 Tc, p1 cc, p2 cc", {}, [90, 110, 100]),
    "cents": ("NT", "holdem", f"{THREE}, p3 cbr 20.25, p1 f, p2 cc, d db 3c8d9h, p2 f", {}, [9500, 7975, 12525]),
}  # fmt: skip


@pytest.mark.parametrize("rule", LEEWAY)
def test_another_rooms_hand_has_leeway_that_ours_has_not(rule):
    code, name, actions, fields, stacks = LEEWAY[rule]
    assert replay(hand(code, actions, **fields)).stacks == stacks
    with pytest.raises(BadHand):
        replay(hand(name, actions, **fields))


LEGAL = {
    "a hand that is mucked gives up the pot": (hand("holdem", f"{THREE}, {CHECKED_DOWN}, p1 sm -, p2 sm KhKd, p3 sm"), [90, 120, 90]),
    "the last to muck takes it": (hand("holdem", f"{THREE}, {CHECKED_DOWN}, p3 sm, p2 sm, p1 sm"), [120, 90, 90]),
    "so too a side pot": (hand("NT", f"{THREE}, p3 cc, p1 cbr 100, p2 cc, {BOARD}, p2 sm, p1 sm, p3 sm AsAd", (100, 100, 10)), [180, 0, 30]),
    "the one who is left need not show": (hand("NT", f"d dh p1 ????, d dh p2 ????, d dh p3 ????, {CHECKED_DOWN}, p1 sm, p3 sm"), [90, 120, 90]),
    "nor need the board be dealt": (hand("NT", f"{THREE}, p3 cbr 100, p1 cc, p2 f, p3 sm"), [210, 90, 0]),
    "hands are shown before the last cards, and again": (hand("NT", f"d dh p1 ????, d dh p2 ????, p2 cbr 100, p1 cc, p2 sm AsAd, p1 sm KsKd, {BOARD}, p2 sm AsAd, p1 sm KsKd", (100, 100)), [0, 200]),
    "of equal blinds two-handed, the dealer has the small": (hand("NT", "d dh p1 ????, d dh p2 ????, p2 cbr 20, p1 f", (100, 100), blinds_or_straddles=[10, 10]), [90, 110]),
    "antes that are trimmed are each player's own stake": (hand("NT", f"{THREE}, p3 f, p1 f", antes=[0, 10, 0], ante_trimming_status=True), [95, 105, 100]),
    "a hidden up card is passed over": (hand("F7S", "d dh p1 AsAd3d, d dh p2 ??????, d dh p3 9c8c7s, p1 pb, p2 f, p3 f"), [102, 99, 99]),
    "an all-in short of completing leaves the completion to others": (hand("seven-stud", f"{STUD}, p2 pb, p3 cbr 8, p1 cbr 10, p2 cbr 20, p1 f, d dh p2 3h, d dh p3 Jd, d dh p2 5s, d dh p3 Qd, d dh p2 9h, d dh p3 2h, d dh p2 Js, d dh p3 3d", (100, 100, 9)), [89, 120, 0]),
    "a period game may lack its small blind too": (hand("modern-draw", "d dh p1 ??????????, d dh p2 ??????????, d dh p3 ??????????, p2 cbr 20, p3 f, p1 f", blinds_or_straddles=[10, 0, 0]), [90, 110, 100]),
    "a period hand that is mucked loses": (hand("modern-draw", "d dh p1 KsKd7c4h2s, d dh p2 AsAd8c5h3s, p2 cc, p1 cc, p1 sd, p2 sd, p1 cc, p2 cc, p1 sm KsKd7c4h2s, p2 sm", (100, 100)), [110, 90]),
}  # fmt: skip

ILLEGAL_LAST = {
    "a call in place of the bring-in": hand("seven-stud", f"{STUD}, p2 cc"),
    "a second bring-in": hand("seven-stud", f"{STUD}, p2 pb, p3 pb"),
    "an all-in short of completing reopens nothing": hand("seven-stud", f"{STUD}, p2 pb, p3 cbr 9, p1 cc, p2 cbr 10", (100, 100, 10)),
    "a short raise that leaves an opponent chips": hand("NT", f"{THREE}, p3 cbr 14", (12, 15, 100)),
    "a card that another player holds": hand("N2L1D", f"{DRAWN}, p1 sd Kc, p2 sd, d dh p1 Qc"),
    "a player's own discard": hand("N2L1D", f"{DRAWN}, p1 sd Kc, p2 sd, d dh p1 Kc"),
    "a board card that was dealt": hand("NT", f"{THREE}, p3 cc, p1 cc, p2 cc, d db 3c8dAs"),
    "a flop of two": hand("NT", f"{THREE}, p3 cc, p1 cc, p2 cc, d db 3c8d"),
    "a hidden board": hand("NT", f"{THREE}, p3 cc, p1 cc, p2 cc, d db ??????"),
    "a board in the middle of the betting": hand("NT", f"{THREE}, p3 cc, d db 3c8d9h"),
    "a third decimal place": hand("NT", f"{THREE}, p3 cbr 20.125"),
}  # fmt: skip


@pytest.mark.parametrize("rule", LEGAL)
def test_a_legal_hand_gives_its_stacks(rule):
    table, stacks = LEGAL[rule]
    played = replay(table)
    assert played.stacks == stacks
    assert list(tell(played, ["Ann", "Bob", "Cy"]))


@pytest.mark.parametrize("rule", ILLEGAL_LAST)
def test_an_illegal_action_is_refused_at_its_position(rule):
    with pytest.raises(BadHand) as bad:
        replay(ILLEGAL_LAST[rule])
    assert bad.value.action == len(ILLEGAL_LAST[rule]["actions"])


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (hand("holdem", THREE, antes=[10, 0, 0]), "the big blind's alone"),
        (hand("short-deck", THREE, blinds_or_straddles=[10, 0, 0]), r"would be \[0, 0, 10\]"),
        (hand("NT", THREE, (float("inf"), 100, 100)), "starting_stacks takes"),
        (hand("F7S", STUD, blinds_or_straddles=[5, 10, 0]), "no blinds"),
        (hand("NT", THREE, (100,) * 11), "more than 10"),
    ],
)
def test_a_bad_field_is_named(table, said):
    with pytest.raises(BadHand, match=said):
        replay(table)


def test_half_a_chip_in_the_finishing_stacks_splits_the_odd_one(tmp_path, capsys):
    actions = f"d dh p1 7c2d, d dh p2 AhKd, d dh p3 AsKc, p3 cc, p1 f, {BOARD}"
    file = tmp_path / "hand.phh"
    file.write_text(to_toml(None, hand("NT", actions, (100, 10, 10), finishing_stacks=[95, 12.5, 12.5])))
    command(file, as_json=True)
    assert json.loads(capsys.readouterr().out) == {"hand": "1", "stacks": [95, 12.5, 12.5]}
    assert replay(hand("NT", actions, (100, 10, 10))).stacks == [95, 13, 12]


def live(name, hands, then, *actions, stacks=(100, 100, 100), **choices):
    played = LiveHand(GAMES[name], stakes_for(GAMES[name]), stacks, **choices)
    played.take_pack(stacked(*hands.split(), then=then))
    for action in actions:
        played.act(played.turn, action)
    return played


def showing(played):
    played.settle_in_process()
    return [line for line in hand_table(played, None)["actions"] if " sm" in line]


TO_THE_RIVER = (CALL, CALL, *[CHECK] * 7)
HOLDEM = ("holdem", "7c2d KhKd QsQd", "3c8d9h Js 4d")


def test_the_last_to_bet_shows_first_and_beaten_hands_are_mucked():
    assert showing(live(*HOLDEM, *TO_THE_RIVER, CHECK, CHECK, CHECK)) == ["p1 sm 7c2d", "p2 sm KhKd", "p3 sm"]
    bet = (CHECK, Action("raise", 5), CALL, CALL)
    assert showing(live(*HOLDEM, *TO_THE_RIVER, *bet)) == ["p2 sm KhKd", "p3 sm", "p1 sm"]
    assert showing(live(*HOLDEM, *TO_THE_RIVER, *bet, always_show=[0])) == [
        "p2 sm KhKd",
        "p3 sm",
        "p1 sm 7c2d",
    ]


def test_a_hand_that_wins_only_the_low_is_shown():
    played = live("omaha-8", "KhKdQsQd As2dJcJd Ah4c9c9d", "3c7d8h Ks Td", *TO_THE_RIVER, CHECK, CHECK, CHECK)
    assert showing(played) == ["p1 sm KhKdQsQd", "p2 sm As2dJcJd", "p3 sm"]


def test_all_in_hands_are_shown_before_the_board_but_after_the_draw():
    played = live(*HOLDEM, Action("raise", 100), CALL, CALL)
    played.settle_in_process()
    assert hand_table(played, None)["actions"][6:] == [
        "p3 sm QsQd",
        "p1 sm 7c2d",
        "p2 sm KhKd",
        *BOARD.split(", "),
    ]
    assert played.streets_run_out == 3
    played = live(
        "single-draw", "2c3d4h5s7c 2d3h4s8cQc", "", Action("raise", 100), CALL, STAND_PAT, stacks=(100, 100)
    )
    assert not any(seat.faced for seat in played.seats)


def test_a_stock_that_cannot_serve_everyone_gives_a_common_card():
    played = LiveHand(GAMES["razz"], stakes_for(GAMES["razz"]), [100] * 8)
    played.take_pack(ALL_CARDS)
    assert played.options().on_timeout() == CALL and not played.options().fold
    while played.turn is not None:
        played.act(played.turn, CALL if played.options().call else CHECK)
    assert (spell(played.board), {len(seat.cards) for seat in played.seats}) == ("Ac", {6})


def test_a_game_is_written_as_standard_phh_only_under_its_usual_limit():
    def written(game):
        played = play_out(random.Random(2), LiveHand(game, stakes_for(game, ante=2), [100] * 4))
        return played, hand_table(played, ORGANISER)

    _, table = written(GAMES["holdem"])
    assert (table["variant"], table["antes"], table["ante_trimming_status"]) == ("NT", [0, 2, 0, 0], False)
    assert written(named_game("holdem", {"limit": "pot"}))[1]["variant"] == "holdem"
    played, table = written(GAMES["triple-draw"])
    verbs = "".join({"sd": "s", "dh": "d"}.get(line.split()[1], " ") for line in table["actions"])
    assert table["ante_trimming_status"] is True
    assert sum(isinstance(event, ev.DrawBegan) for event in played.events) == verbs.count(" s") > 0
    assert "ds" not in verbs
