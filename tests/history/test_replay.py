"""The shared cases, and each rule that they leave out, as written hands."""

# A hand reads best on one line.
# ruff: noqa: E501

from pathlib import Path

import pytest

from poque.history.read import parse_hands
from poque.history.replay import BadHand, replay
from poque.history.write import to_toml
from poque.inputs.histories import read_hands

CASES = Path(__file__).parents[1] / "cases"
WRITTEN = {
    f"{file} {h.header}": h.table
    for file in ("worked", "random", "modern-worked", "modern-random")
    for h in read_hands(CASES / f"{file}.phhs")
}
DEAL = "d dh p1 AsAd7c4h2s, d dh p2 KhKd9h3h8c, d dh p3 JcJdTs5d6c"
RAGS = "d dh p1 ThTd8s6d2c, d dh p2 Qs9c7d5c3s, d dh p3 9s9d4c3d2h"
HIDDEN = "d dh p1 ??????????, d dh p2 ??????????, d dh p3 ??????????"
STUD = "d dh p1 AsAd, d dh p2 2h3h, d dh p3 JcKd"
IN = f"{DEAL}, p2 cc, p3 cc, p1 cc"
ANTES = {"antes": [1, 1, 1], "blinds_or_straddles": None}
FIXED = {"_rules": {"limit": "fixed"}, "small_bet": 5, "big_bet": 10}


def hand(actions, variant="draw-1895", stacks=(100, 100, 100), **fields):
    table = {
        "variant": variant,
        "antes": [0] * len(stacks),
        "blinds_or_straddles": [5] + [0] * (len(stacks) - 1),
        "min_bet": 5,
        "_limit": 100,
        "starting_stacks": list(stacks),
        "actions": actions.split(", "),
    }
    return {key: value for key, value in (table | fields).items() if value is not None}


@pytest.mark.parametrize("name", WRITTEN)
def test_the_cases(name):
    table = WRITTEN[name]
    if "_refused_action" in table:
        with pytest.raises(BadHand) as bad:
            replay(table)
        assert bad.value.action == table["_refused_action"]
    else:
        unstated = {key: value for key, value in table.items() if key != "finishing_stacks"}
        assert replay(unstated).stacks == table["finishing_stacks"]


LEGAL = {
    "all discards first, with commentary and sm lines": (
        hand(f"{IN}, p1 sd 2s # hopeful, # a note, p2 sd 3h8c, p3 sd, d dh p1 Ah, d dh p2 KsKc, p2 cbr 5, p3 f, p1 cc, p2 sm -, p1 sm"),
        [85, 125, 90],
    ),
    "hidden cards are named at the showdown, or mucked": (
        hand(f"{HIDDEN}, p2 cc, p3 f, p1 cc, p1 sd ????, d dh p1 ????, p2 sd, p2 cbr 5, p1 cc, p2 sm 2c3d4h5s7c, p1 sm"),
        [85, 115, 100],
    ),
    "a hidden discard may have been a known card": (
        hand(f"{IN}, p1 sd ????, d dh p1 ????, p2 sd, p3 sd, p2 cbr 5, p3 f, p1 cc, p1 sm 7c4h2sQd9c"),
        [85, 125, 90],
    ),
    "all-in stud hands are shown before the last cards": (
        hand("d dh p1 ??Ad, d dh p2 ??3h, p1 cbr 9, p2 cc, p1 sm AsAd, p2 sm 2h3h, d dh p1 7c, d dh p2 8c, d dh p1 7d, d dh p2 8d, d dh p1 4c, d dh p2 8h",
             "stud-1864", (10, 10), antes=[1, 1], blinds_or_straddles=None),
        [0, 20],
    ),
    "with the up cards hidden anyone may lead": (
        hand("d dh p1 ????, d dh p2 ????, d dh p3 ????, p3 cbr 5, p1 f, p2 f", "stud-1864", **ANTES),
        [99, 99, 102],
    ),
    "the last player in a forced jack pot wins without acting": (
        hand("d dh p1 ThTd8s6d2c, d dh p2 Qs9c7d5c3s, d dh p3 JsJd4c3d2h, p1 f, p2 f", "jackpot-1870", **ANTES),
        [99, 99, 102],
    ),
    "without openers he folds, and all ante again": (
        hand(f"{RAGS}, p1 f, p2 f, p3 f, {DEAL}, p1 cbr 5, p2 f, p3 f", "jackpot-1870", **ANTES),
        [104, 98, 98],
    ),
    "the sixth deal needs no openers": (
        hand(f"{RAGS}, p1 cc, p2 cc, p3 cc, " * 5 + f"{RAGS}, p1 f, p2 cbr 5, p3 f", "all-jacks", **ANTES),
        [94, 112, 94],
    ),
    "nor does a deal in which the ante takes a player's last chip": (
        hand(f"{RAGS}, p1 cbr 5, p2 f, p1 sd, p3 sd", "all-jacks", (100, 100, 1), **ANTES),
        [102, 99, 0],
    ),
    "half a fixed bet reopens the betting, and a raise goes on top of it": (
        hand(f"{DEAL}, p2 cc, p3 cbr 13, p1 cc, p2 cbr 18, p1 f", "bluff", (100, 100, 13), **FIXED),
        [87, 126, 0],
    ),
    "the pot after calling, antes included": (
        hand(f"{DEAL}, p2 cbr 28, p3 f, p1 f", _rules={"limit": "pot"}, antes=[1, 1, 1]),
        [94, 107, 99],
    ),
    "two short all-ins add up to a full increase": (
        hand(f"{DEAL}, d dh p4 ThTd8s6d2c, p2 cc, p3 cbr 12, p4 cbr 15, p1 cc, p2 cbr 20, p1 f", "bluff", (100, 100, 12, 15)),
        [85, 142, 0, 0],
    ),
}  # fmt: skip

ILLEGAL_LAST = {
    "under half a fixed bet, not rounded down": hand(f"{DEAL}, p2 cc, p3 cbr 12, p1 cc, p2 cbr 17", stacks=(100, 100, 12), **FIXED),
    "more than the pot": hand(f"{DEAL}, p2 cbr 29", _rules={"limit": "pot"}, antes=[1, 1, 1]),
    "under the price of coming in with no limit": hand(f"{DEAL}, p2 cbr 19", _rules={"limit": "none"}),
    "a short all-in at the cap": hand(f"{DEAL}, p2 cbr 15, p3 cbr 16", stacks=(100, 100, 16), _rules={"raise_cap": 1}),
    "a raise that no one could answer": hand(f"{DEAL}, p2 cbr 15", stacks=(10, 100, 10)),
    "a turn for the only player with chips": hand(f"{IN}, p1 sd, p2 sd, p3 sd, p2 cbr 5", stacks=(10, 100, 10)),
    "a fold in an unopened jack pot": hand(f"{RAGS}, p1 f", "all-jacks", **ANTES),
    "a raise after a pass and a short opening": hand(f"{DEAL}, p1 cc, p2 cbr 3, p3 cc, p1 cbr 8", "all-jacks", (100, 4, 100), **ANTES),
    "stud openers beyond the first two cards": hand(f"{STUD}, p1 cc, p2 cc, p3 cbr 5", "all-jacks", _rules={"form": "stud"}, **ANTES),
    "the small bet on fourth street": hand(f"{STUD}, p1 cbr 5, p2 f, p3 cc, d dh p1 2c, d dh p3 3c, p1 cbr 5, p3 cc, d dh p1 4c, d dh p3 5c, p1 cbr 5", "modern-stud", **ANTES, **FIXED),
    "a false opening that the showdown reveals": hand(f"{HIDDEN}, p1 cbr 5, p2 cc, p3 f, p1 sd, p2 sd, p1 cc, p2 cc, p1 sm 2c3d4h5s7c", "all-jacks", **ANTES),
    "a card dealt twice": hand("d dh p1 AsAd7c4h2s, d dh p2 KhKd9h3hAs"),
    "a card of another pack": hand("d dh p1 AsAd7c4hEs"),
    "four cards": hand("d dh p1 AsAd7c4h"),
    "a deal out of order": hand("d dh p2 AsAd7c4h2s"),
    "an action before the cards": hand("d dh p1 AsAd7c4h2s, p2 cc"),
    "a discard that he does not hold": hand(f"{IN}, p1 sd Kh"),
    "a discard of one card twice": hand(f"{IN}, p1 sd AsAs"),
    "too many cards served": hand(f"{IN}, p1 sd As, d dh p1 2c3c"),
    "another's discard before the stock is spent": hand(f"{IN}, p1 sd As, d dh p1 2c, p2 sd Kh, d dh p2 As"),
    "a bet before everyone is served": hand(f"{IN}, p1 sd As, p2 sd, p3 sd, p2 cbr 5"),
    "showing in the middle of the betting": hand(f"{DEAL}, p2 sm KhKd9h3h8c"),
    "showing other cards than he holds": hand(f"{IN}, p1 sm AsAdAc4h2s", "bluff"),
    "an action after the end": hand(f"{DEAL}, p2 f, p3 f, p1 cc"),
    "a player who is not there": hand(f"{DEAL}, p4 cc"),
    "an unknown action": hand(f"{DEAL}, p2 call"),
    "part of a chip": hand(f"{DEAL}, p2 cbr 15.5"),
}  # fmt: skip

FOLDED = f"{DEAL}, p2 f, p3 f"
BAD_AS_A_WHOLE = {
    "cut off": hand(IN),
    "no sm line names them": hand(f"{HIDDEN}, p2 cc, p3 cc, p1 cc", "bluff"),
    "No hand is shown": hand(f"{HIDDEN}, p2 cc, p3 f, p1 cc, p1 sm ??????????, p2 sm -", "bluff"),
    "but the play gives": hand(FOLDED, finishing_stacks=[95, 105, 100]),
    "antes must be equal": hand(FOLDED, antes=[1, 0, 0]),
    "there are 3 players": hand(FOLDED, antes=[0, 0]),
    "half the limit": hand(FOLDED, _limit=9),
    "_limit is missing": hand(FOLDED, _limit=None),
    "whole numbers": hand(FOLDED, min_bet=True),
    "at least 1": hand(FOLDED, stacks=(100, 0, 100)),
    "has no straddle": hand(FOLDED, "bluff", blinds_or_straddles=[5, 10, 0]),
    "twice the blind": hand(FOLDED, blinds_or_straddles=[5, 11, 0]),
    "Only p1 and p2": hand(FOLDED, blinds_or_straddles=[5, 10, 20]),
    "three or more": hand(FOLDED, stacks=(100, 100), blinds_or_straddles=[5, 10]),
    "leave the player chips": hand(FOLDED, stacks=(100, 11, 100), antes=[1, 1, 1], blinds_or_straddles=[5, 10, 0]),
    "a straddle may be at most": hand(FOLDED, _limit=19, blinds_or_straddles=[5, 10, 0]),
    "no blinds": hand(FOLDED, "all-jacks", antes=[1, 1, 1]),
    "seats at most 4": hand(FOLDED, "twenty-card", (100,) * 5),
    "mishaps is 0": hand(FOLDED, _mishaps=[{"kind": "faced-in-pack", "after": 0}]),
    "cannot come after": hand(FOLDED, _rules={"mishaps": 0.1}, _mishaps=[{"kind": "faced-in-pack", "after": 0}] * 3),
    "Is 'varient' meant": hand(FOLDED, None, varient="bluff"),
}  # fmt: skip


@pytest.mark.parametrize("rule", LEGAL)
def test_a_legal_hand_gives_its_stacks(rule):
    table, stacks = LEGAL[rule]
    assert replay(table).stacks == stacks


@pytest.mark.parametrize("rule", ILLEGAL_LAST)
def test_an_illegal_action_is_refused_at_its_position(rule):
    with pytest.raises(BadHand) as bad:
        replay(ILLEGAL_LAST[rule])
    assert bad.value.action == len(ILLEGAL_LAST[rule]["actions"])


@pytest.mark.parametrize("said", BAD_AS_A_WHOLE)
def test_a_bad_field_or_ending_has_no_position(said):
    with pytest.raises(BadHand, match=said) as bad:
        replay(BAD_AS_A_WHOLE[said])
    assert bad.value.action is None


@pytest.mark.parametrize(
    ("served", "legal"), [("JdJcQdQcKd", True), ("JdJcQdQcAs", True), ("JdJcQdAhAs", False)]
)
def test_discards_come_back_only_when_the_stock_is_down_to_its_last_card(served, legal):
    actions = "d dh p1 AsAhKsKhQs, d dh p2 QhJsJhTsTh, p2 cc, p1 cc, p1 sd AsAhKsKhQs, d dh p1 AdAcKcTdTc, p2 sd QhJsJhTsTh"
    table = hand(f"{actions}, d dh p2 {served}, p2 f", stacks=(100, 100), _rules={"pack": "twenty"})
    if legal:
        assert replay(table).stacks == [110, 90]
    else:
        with pytest.raises(BadHand, match="Ah has been dealt already"):
            replay(table)


def test_any_name_survives_writing():
    table = hand(FOLDED, players=['"Doc" \\ H', "é\x7f\n😀", "[2]"], _proof={"a b": [1.5, True]})
    assert parse_hands(to_toml("t1.7", table)) == [("t1.7", table, None)]
