"""Finished hands in the browser: a player's own, the last at the table, and how the replayer tells them."""

import json
import re

import pytest
from playwright.sync_api import expect

from poque.archive.records import play_again
from poque.rules import events as ev
from poque.rules.cards import names
from poque.v1 import account_pb2, history_pb2, play_pb2
from tests.fairness.room import ORGANISER
from tests.history.telling import bets_in, bets_replayed
from tests.platform import wait_for
from tests.web.audit import flaws
from tests.web.company import fold, shove, stay
from tests.web.histories import Tamperer, answer_of, features_of, samples
from tests.web.pages import PHONE, TURN, button, cards_at, my_cards, play_until, take_turn

pytestmark = pytest.mark.full

LONGEST, LONGEST_EVENT = "W" * 64, "W" * 100
DEEPEST = 10**9
STORIES = """async (answers) => {
    const { stepsOf } = await import("/static/table/steps.js");
    return JSON.parse(answers).map(({ events }) => {
        const steps = stepsOf(events);
        const marked = steps.flatMap(({ thrown }) => Object.values(thrown).filter((cards) => cards.length));
        return { lines: steps.at(-1).lines.map((line) => line.text), marked };
    });
}"""


def to_hand(last, strategy):
    return lambda turn: turn.hand.number <= last and strategy(turn)


def test_a_player_finds_their_hands_across_tables_and_tournaments(visit, arrange):
    earlier = arrange(name=LONGEST_EVENT, game="omaha-8", rules={"limit": "none"}, stack=DEEPEST)
    before, _ = (earlier.enter(name).play(to_hand(1, shove)) for name in ("Ada", "Bea"))
    later = arrange(name="Two tables", game="stud-8", seats=2)
    me, *_ = (
        later.enter(name).play(to_hand(26, lambda turn: (stay if turn.hand.number > 24 else fold)(turn)))
        for name in ("Ada", "Bea", "Cy", "Dot")
    )

    def listed(person, **fields):
        return person.client.history.ListMyHands(history_pb2.ListMyHandsRequest(**fields)).hands

    earlier.direct("StartTournament")
    wait_for(lambda: listed(before))
    earlier.end()
    later.direct("StartTournament")
    wait_for(lambda: len(listed(me)) == 26)
    table = me.entry.table
    later.end()
    merge = {"account_id": before.entry.account_id, "into_account_id": me.entry.account_id}
    later.director.accounts.MergeAccounts(account_pb2.MergeAccountsRequest(**merge))

    page = visit(f"/#token={me.token}")
    page.get_by_role("link", name="My hands").click()
    rows = page.locator(".my-hands > li")
    expect(rows.get_by_role("link")).to_have_text([f"Table {table}, hand {26 - age}" for age in range(25)])
    button(page, "Next").click()
    expect(rows.locator("bdi")).to_have_text(["Two tables", LONGEST_EVENT])

    page.get_by_label("Order").select_option("Biggest pots first")
    biggest = listed(me, order=history_pb2.HAND_SORT_BIGGEST_POT)[:25]
    assert biggest[0].pot == 2 * DEEPEST
    expect(rows.locator(".pot-size")).to_have_text([f"Pot {each.pot:,}" for each in biggest])
    gains = [
        who.finishing_stack - who.starting_stack
        for each in biggest
        for who in each.hand.players
        if who.entry == each.entry
    ]
    expect(rows.locator(".gain")).to_have_text(
        [f"{'Won' if gain > 0 else 'Lost'} {abs(gain):,}" if gain else "Even" for gain in gains]
    )
    assert cards_at(rows.first) == [*biggest[0].cards, *biggest[0].board]
    assert flaws(page) == []

    page.get_by_label("Tournament").select_option(earlier.id)
    expect(rows).to_have_count(1)
    rows.click()
    expect(page.locator(".proof")).to_contain_text("The proof verifies")
    assert sorted(my_cards(page)) == sorted(biggest[0].cards)
    page.go_back()
    expect(page.get_by_label("Tournament")).to_have_value(earlier.id)
    expect(rows).to_have_count(1)


def test_the_story_agrees_with_the_buttons_and_the_last_hand_hides_no_turn(visit, arrange):
    evening = arrange(game="single-draw", stack=DEEPEST, levels=[{"blind": 50, "big_blind": 100}])
    me = evening.enter("Ada")
    rival = evening.enter(LONGEST).play(to_hand(2, stay))
    evening.direct("StartTournament")
    page = visit(evening.link(me.token), viewport=PHONE)
    story, last_hand = page.locator(".side .story"), button(page, "Last hand")
    page.wait_for_selector(TURN)
    expect(last_hand).to_be_disabled()

    # In two hands each has the small blind once, and calls it up.
    for number in (1, 2):
        play_until(page, page.locator("button.held"), "Call 50", "Check")
        held = my_cards(page)
        take_turn(page)
        play_until(page, story.get_by_role("link", name="Replay").nth(number - 1), "Check")
    expect(story.get_by_text(re.compile("Ada. calls"))).to_have_text([re.compile(r"calls 50\.$")])
    expect(story.get_by_text("discards")).to_have_text(
        [re.compile(r"Ada. discards \S+\s\S+ and is dealt")] * 2
    )

    # Whoever speaks first, the table is then left waiting for the rival.
    def rivals_turn():
        return next((event.turn for event in rival.events if event.turn.hand.number == 3), None)

    wait_for(lambda: rivals_turn() or (page.locator(TURN).count() and take_turn(page, "Call")))
    address = page.url
    last_hand.click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("heading", level=3)).to_have_text("Hand 2")
    expect(dialog.locator(".proof")).to_contain_text("saw this commitment before the deal")
    cards = cards_at(dialog.locator(".hand-players li", has_text="Ada"))
    assert len(cards) == 5 and set(cards) & set(held) == set(held[:3])
    expect(dialog.locator(".gain")).to_have_text([re.compile("^(Won 100|Lost 100|Even)$")] * 2)
    expect(dialog.get_by_role("alert")).to_be_empty()

    action = {"turn_id": rivals_turn().id, "kind": "ACTION_KIND_RAISE", "raise_to": 300}
    rival.client.play.Act(play_pb2.ActRequest(tournament_id=evening.id, action=action))
    expect(dialog.get_by_role("alert")).to_contain_text("It is your turn")
    button(dialog, "Earlier").click()
    expect(dialog.get_by_role("heading", level=3)).to_have_text("Hand 1")
    dialog.get_by_text("How it went").click()
    expect(dialog.locator(".story")).to_contain_text("calls 50.")
    expect(dialog.locator(".proof")).to_contain_text("The proof verifies")
    assert flaws(page) == []
    page.set_viewport_size({"width": 360, "height": 640})
    button(dialog, "Close").scroll_into_view_if_needed()
    expect(button(dialog, "Back to the table")).to_be_in_viewport(ratio=1)
    button(dialog, "Back to the table").click()
    expect(dialog).to_have_count(0)
    assert page.url == address
    page.wait_for_selector(TURN)

    story.get_by_role("link", name="Replay").nth(1).click()
    thrown = page.locator(".me .thrown")
    page.locator(".proof").wait_for()
    while not thrown.count():
        button(page, "Forward").click()
    assert cards_at(thrown) == held[-2:]
    button(page, "Forward").click()
    expect(thrown).to_have_count(0)

    # Hands with every deed and mishap are told as `poque replay` tells them.
    room, hands = samples()
    answers = [answer_of(room, hand, ORGANISER) for hand in hands]
    for hand, told in zip(hands, page.evaluate(STORIES, json.dumps(answers)), strict=True):
        assert bets_in(told["lines"]) == bets_replayed(hand)
        discards = [
            event.cards for event in play_again(hand.record).hand.events if isinstance(event, ev.Discarded)
        ]
        assert set(map(frozenset, told["marked"])) == {frozenset(names(cards)) for cards in discards if cards}

    hand, answer = next(pair for pair in zip(hands, answers, strict=True) if "Looked" in features_of(pair[0]))
    looker = next(event for event in play_again(hand.record).hand.events if isinstance(event, ev.Looked))
    Tamperer(page).reopen(lambda real: real.update(answer))
    page.locator(".proof").wait_for()
    page.keyboard.press("End")
    seat = page.locator(".seat", has=page.get_by_text(f"Player {hand.entries[looker.player]}", exact=True))
    expect(seat).to_contain_text("Looked")
    expect(seat).not_to_contain_text("Folded")
    expect(story).to_contain_text("looks at the cards served, and is out")
