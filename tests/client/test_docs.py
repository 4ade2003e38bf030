"""docs/clients.md against the source."""

import re
from random import Random

import pytest

from poque.client import HandResult
from poque.client.files import load_strategy
from poque.gateway import limits
from poque.inputs.names import MOST_NAME_CHARS
from tests.client.reasons import reasons_in, reasons_in_source
from tests.client.turns import EXAMPLE, make_turn

PAGE = (EXAMPLE.parents[1] / "docs" / "clients.md").read_text(encoding="utf-8")


def test_the_page_lists_every_error_reason_and_no_other():
    listed = set(re.findall(r"`([A-Z]{2,}(?:_[A-Z]+)*)`", PAGE.partition("\n## Errors\n")[2]))
    assert reasons_in_source() == listed


def test_a_reason_is_found_however_it_is_given():
    source = """
BUSY = "NAMED"
def refuse(reason="BY_DEFAULT"): ...
refuse("PLAIN"), refuse(BUSY), refuse("THIS" if x else "THAT"), Error(reason="BY_KEYWORD"), getenv("PATH")
"""
    assert reasons_in([source]) == {"NAMED", "BY_DEFAULT", "PLAIN", "THIS", "THAT", "BY_KEYWORD"}


@pytest.mark.parametrize(
    ("row", "limit"),
    [
        ("Calls of one account, but", limits.REQUESTS_A_SECOND),
        ("Actions of one account", limits.IDLE_ACTIONS_A_SECOND),
        ("Sign-ups", limits.SIGN_UPS_A_SECOND),
        ("Actions without a receipt", limits.UNANSWERED_ACTIONS),
        ("Open streams", limits.STREAMS_A_CALLER),
        ("Unread events", limits.QUEUED_EVENTS),
        ("Time to send", limits.JOIN_S),
        ("Lists, histories and odds of one", limits.STUDIES_AT_ONCE),
        ("Calls of one account that wait", limits.WAITING_CALLS),
        ("An idle connection", limits.STRANGER_S),
        ("Tables of one", limits.TABLES_A_WATCH),
        ("Accounts of one", limits.ACCOUNTS_A_REQUEST),
        ("An account's name", MOST_NAME_CHARS),
    ],
)
def test_the_page_states_the_limits_of_the_gateway(row, limit):
    assert re.search(rf"^\| {row}[^|]*\| {limit:,}[ ,] ?\D", PAGE, re.MULTILINE)


def test_the_bot_of_the_quick_start_plays(tmp_path):
    (file := tmp_path / "mybot.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1])
    turn = make_turn()
    assert load_strategy(file)(turn) == turn.raise_to(50)


def test_the_bots_that_learn_count_what_each_opponent_did(tmp_path):
    page = (EXAMPLE.parents[1] / "docs" / "bots.md").read_text(encoding="utf-8")
    source = re.search(r"## A bot that learns.*?```python\n(.*?)```", page, re.DOTALL)[1]
    (file := tmp_path / "mybot.py").write_text(source)
    turn = make_turn(cards="Ah 9d 7c 4s 2d")
    turn.message.player_ids.extend(ids := ["ann", "bob", "me"])
    turn.random = Random(0)
    hand = make_turn().hand
    hand.moves.add(entry=2, kind="ACTION_KIND_RAISE", amount=20)
    hand.moves.add(entry=4, kind="ACTION_KIND_RAISE", amount=40)
    result = HandResult(hand, 2, ids, [20, 0, -20], [], {})

    for bot, lesson in ((file, ("fold", "call")), (EXAMPLE.with_name("learner.py"), ("raise", "fold"))):
        play = load_strategy(bot)
        before = play(turn).kind
        for _ in range(101):
            play.hand_ended(result)
        assert (before, play(turn).kind) == lesson
