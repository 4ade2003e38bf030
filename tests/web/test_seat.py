"""What a player presses at the table, in real Chromium."""

import re
import threading

import pytest
from playwright.sync_api import expect

from poque.rules.cards import parse_card
from poque.rules.games import named_game
from poque.rules.strength.judges import judges_of
from poque.v1.lobby_pb2 import ProposeFinalDealRequest
from tests.platform import wait_for
from tests.web.by_hand import (
    act,
    dealt_in,
    moves_of,
    open_turn,
    rail_flaws,
    rail_heights,
)
from tests.web.company import shove, stay
from tests.web.pages import FULL_GUARD, TURN, button, calls_of, my_cards, press_twice, take_turn, wait_to_hear

pytestmark = pytest.mark.full

BILLION = 1_000_000_000
LONGEST = "W" * 63


def sit(visit, evening, person, **options):
    person.leave()
    return visit(evening.link(person.token), viewport={"width": 360, "height": 640}, **options)


def ahead(page, name):
    return page.get_by_role("group", name="Ahead of your turn").get_by_role("button", name=name, exact=True)


def choose_ahead(page, name):
    ahead(page, name).click()
    expect(ahead(page, name)).to_have_attribute("aria-pressed", "true")


def sizes(page):
    """The amount that each button of a usual size makes the raise."""
    page.wait_for_selector(TURN)
    amounts = {}
    for size in page.get_by_role("group", name="Usual sizes").get_by_role("button").all():
        size.click()
        amounts[size.inner_text()] = int(page.get_by_label("Amount", exact=True).input_value())
    return amounts


def test_a_choice_ahead_is_made_at_the_turn_and_only_at_the_price_and_in_the_hand_it_was_for(visit, arrange):
    evening = arrange(game="holdem", stack=10_000, levels=[{"blind": 50, "big_blind": 100, "ante": 0}])
    small, me, dealer = dealt_in(evening, "Ada", "Bea", "Cy")
    page = sit(visit, evening, me)
    choose_ahead(page, "Check")
    heights = rail_heights(page)
    act(evening, dealer, "RAISE", raise_to=300)
    expect(page.locator(".rail")).to_contain_text("The bet has changed")
    choose_ahead(page, "Call 200")
    assert rail_flaws(page) == []
    act(evening, small, "RAISE", raise_to=900)
    assert sizes(page) == {"Least": 1500, "½ pot": 1950, "¾ pot": 2475, "Pot": 3000, "All-in": 10_000}
    assert rail_heights(page) == heights
    assert rail_flaws(page) == []
    assert moves_of(me, small) == []
    button(page, "^Call 800").click()
    act(evening, dealer, "CALL")

    choose_ahead(page, "Check")
    act(evening, small, "CHECK")
    act(evening, dealer, "RAISE", raise_to=100)
    choose_ahead(page, "Call 100")
    act(evening, small, "CALL")
    choose_ahead(page, "Check or fold")
    act(evening, small, "CHECK")
    act(evening, dealer, "CHECK")
    expect(ahead(page, "Check or fold")).to_have_attribute("aria-pressed", "false")
    choose_ahead(page, "Check or fold")
    act(evening, small, "RAISE", raise_to=100)
    act(evening, dealer, "FOLD")
    assert moves_of(me, dealer) == ["CALL", "CHECK", "CALL", "CHECK", "FOLD"]

    # In the small blind, the button and then the big blind, where all fold before the turn comes.
    act(evening, small, "FOLD")
    assert sizes(page) == {"Least": 200, "2½ BB": 250, "Pot": 300, "All-in": 9000}
    for _ in range(2):
        page.locator(TURN).get_by_role("button", name="Fold").click()
    act(evening, dealer, "FOLD")
    choose_ahead(page, "Check or fold")
    act(evening, dealer, "FOLD")
    act(evening, small, "FOLD")
    act(evening, small, "CALL")
    expect(page.locator(TURN)).to_contain_text("Call 50")


def test_a_hand_is_played_by_keys_alone_from_any_field_and_is_announced(visit, arrange):
    evening = arrange(game="draw-1895", levels=[{"blind": 50, "min_bet": 100, "limit": 400}])
    me, dealer = dealt_in(evening, "Ada", "Bea")
    page = sit(visit, evening, me, waits=FULL_GUARD)
    keys, blind = page.keyboard, page.get_by_label("My blind as the age")
    act(evening, dealer, "CALL")
    wait_to_hear(page, r"^Your turn\. 50 to call, and the pot is 150\. You hold \w+ of \w+, ")
    page.wait_for_selector(TURN)

    keys.press("t")
    keys.type("fc")
    expect(page.get_by_label("Say", exact=True)).to_have_value("fc")
    keys.press("Escape")
    keys.press("a")
    keys.press("ArrowUp")
    expect(page.locator(".deeds [type=submit]")).to_contain_text("Raise to 300")
    keys.press("Escape")
    expect(page.locator("form.controls")).to_be_focused()
    keys.press("a")
    # The age's call closes the round, and the age draws first.
    press_twice(page, lambda: keys.press("c"), "Stand pat")
    assert calls_of(page, "Act") == 1
    wait_to_hear(page, "^Your turn to draw")
    assert rail_flaws(page) == []
    keys.type("12d")
    act(evening, dealer, "DRAW")
    act(evening, dealer, "RAISE", raise_to=100)

    page.wait_for_selector(TURN)
    expect(page.locator(".choices")).to_contain_text("My blind as the age (50 to 200)")
    for _ in range(40):
        if blind.evaluate("field => field === document.activeElement"):
            break
        keys.press("Tab")
    expect(blind).to_be_focused()
    keys.type("5000c")
    wait_to_hear(page, r"^(You win \d+|The hand is over)\. You have [\d,]+ chips\.$")
    expect(page.get_by_role("log")).to_contain_text(re.compile(r"wins \d+"))
    wait_for(lambda: moves_of(me, dealer) == ["CALL", "DRAW", "CALL"])
    expect(blind).to_have_value("200")
    wait_for(lambda: me.entry.choices.age_blind == 200)

    me.ask("SetStandingChoices", choices={"straddle": True, "age_blind": 120})
    expect(page.get_by_label("Straddle when I may")).to_be_checked()
    expect(blind).to_have_value("120")
    me.ask("SetStandingChoices", choices={"age_blind": 5000})
    expect(blind).to_have_value("200")
    button(page, "Last hand").click()
    expect(page.get_by_role("dialog")).to_contain_text("Hand 1")


def test_c_twice_checks_once_and_a_player_sits_out_through_a_reload_and_a_break(visit, arrange):
    levels = [{"ante": 10, "min_bet": 20, "limit": 200, "break_ms": 600_000}, {"ante": 70}]
    evening = arrange(game="stud-1864", levels=levels, clock={"turn_ms": 600_000, "time_bank_ms": 300_000})
    people = dealt_in(evening, "Ada", "Bea")
    other, me = people if open_turn(people[0]) else people[::-1]
    page = sit(visit, evening, me)
    act(evening, other, "CHECK")
    page.wait_for_selector(TURN)
    page.reload()
    page.wait_for_selector(TURN)
    expect(page.locator(".felt")).to_contain_text(re.compile(r"Bank 5:00"))
    expect(page.locator(".felt")).to_contain_text(re.compile(r"To act (10:00|\d:\d\d)"))
    press_twice(page, lambda: page.keyboard.press("c"), "Check", key="c")
    assert calls_of(page, "Act") == 1
    expect(page.locator(".ahead [aria-pressed=true]")).to_have_count(0)

    page.get_by_label("Sit out from the next hand").check()
    wait_for(lambda: me.entry.sitting_out)
    # Whoever shows the best cards speaks first.
    wait_for(lambda: open_turn(other) or (page.locator(TURN).count() and take_turn(page, "Check")))
    act(evening, other, "FOLD")
    # In the next hand the player is passed over, and folds to a bet.
    act(evening, other, "RAISE", raise_to=20)
    wait_for(lambda: me.entry.absent)
    wait_for(lambda: "FOLD" in moves_of(me, other))
    assert me.entry.time_bank.seconds == 300
    page.reload()
    expect(page.locator(".rail")).to_contain_text("You are sitting out")
    expect(page.locator(".seat")).to_have_count(2)
    assert me.entry.sitting_out
    assert rail_flaws(page) == []

    evening.direct("AddTime", duration={"seconds": -7200})
    expect(page.locator(".bar")).to_contain_text("Break")
    act(evening, other, "FOLD")
    expect(page.locator(".bar")).to_contain_text(re.compile("then level 2.*Ante 70"))
    button(page, "I am back").click()
    expect(page.get_by_label("Sit out from the next hand")).not_to_be_checked()
    assert not (me.entry.absent or me.entry.sitting_out)


def test_a_second_press_spends_nothing_and_one_who_is_out_sees_what_the_server_says(visit, arrange):
    evening = arrange(
        game="bluff",
        rules={"opening": "ante", "limit": "none", "check": True},
        stack=BILLION,
        levels=[{"ante": 10, "min_bet": 10}],
        rebuys={"levels": 1, "most": 3, "chips": 1, "cost": 7},
        entries={"late_levels": 1, "re_entries": 1},
        prizes={"buy_in": 100, "fee": 5, "bounty": 20, "shares": [40, 30, 20, 10]},
    )
    me, first, shark, bystander = (evening.enter(name) for name in ("Ada", "Bea", "Cy", "Dot"))
    [judge], sharks_cards, has_stopped = judges_of(named_game("bluff")), [], threading.Event()

    def is_beaten(cards):
        mine, theirs = (judge.strength(list(map(parse_card, each)), []) for each in (cards, sharks_cards))
        return mine < theirs

    def bite(turn):
        sharks_cards[:] = turn.cards
        return not has_stopped.is_set() and shove(turn)

    def give_way(turn):
        return {"kind": "ACTION_KIND_CHECK" if turn.options.check else "ACTION_KIND_FOLD"}

    def lose(turn):
        return stay(turn) if turn.options.call and is_beaten(turn.cards) else give_way(turn)

    def face_the_bet():
        while not button(page.locator(TURN), "^Call").count():
            page.wait_for_selector(TURN)
            if button(page.locator(TURN), "^Check").count():
                page.keyboard.press("c")

    for person, strategy in ((shark, bite), (bystander, give_way), (first, lose)):
        person.play(strategy)
    me.play(lambda turn: first.entry.chips > 0 and give_way(turn))
    evening.direct("StartTournament")
    wait_for(lambda: first.entry.HasField("rebuy_deadline"))
    first.ask("DeclineRebuy")
    page = sit(visit, evening, me)
    rail = page.locator(".rail")

    face_the_bet()
    rebuy = button(page, "^Rebuy 1 chip for 7 points")
    press_twice(page, rebuy.dblclick, "Rebuy", within=".choices")
    assert (calls_of(page, "Rebuy"), me.entry.rebuys) == (1, 1)
    assert rail_flaws(page) == []
    while True:
        page.keyboard.press("f")
        face_the_bet()
        if is_beaten(my_cards(page)):
            break
    has_stopped.set()
    press_twice(page, button(rail, "^Call").click, "Rebuy")
    assert calls_of(page, "Rebuy") == 1
    assert rail_flaws(page) == []
    evening.direct("PauseTournament")
    expect(rail.get_by_role("timer")).to_contain_text("Its countdown is paused at")
    evening.direct("ResumeTournament")
    expect(rail.get_by_role("timer")).to_contain_text("It lapses in")

    press_twice(page, button(rail, "^Decline").click, "Re-enter")
    assert calls_of(page, "ReEnter") == 0
    expect(button(rail, "^Re-enter")).to_have_text("Re-enter 1,000,000,000 chips for 125 points")
    expect(page.locator(".outcome")).to_have_text("You finish 3rd and win 81 points, as things stand.")
    assert rail_flaws(page) == []
    first.ask("ReEnter")
    expect(page.locator(".outcome")).to_have_text("You finish 4th and win 50 points, as things stand.")
    page.reload()
    expect(page.locator(".felt")).to_contain_text("You are out, with 3 players still in")
    expect(button(rail, "^Re-enter")).to_be_visible()
    evening.direct("SetLevel", level=2)
    expect(page.locator(".outcome")).to_have_text("You finish 4th and win 50 points.")
    expect(button(rail, "^Re-enter")).to_have_count(0)


def test_a_deal_shows_all_its_terms_on_every_screen_and_waits_in_a_pause(visit, arrange):
    evening = arrange(
        game="holdem",
        seats=10,
        stack=BILLION,
        entries={"late_levels": 0},
        prizes={"buy_in": 1_000_000, "shares": [50, 30, 20]},
    )
    people = dealt_in(evening, *(f"{LONGEST}{number}" for number in range(10)))
    me, others = people[2], [*people[3:], *people[:2]]
    page = sit(visit, evening, me)
    page.wait_for_selector(TURN)
    by_chips = ProposeFinalDealRequest(tournament_id=evening.id, method="FINAL_DEAL_METHOD_CHIPS")
    others[0].client.lobby.ProposeFinalDeal(by_chips)
    expect(page.get_by_role("log")).to_contain_text("A final deal is proposed")
    press_twice(page, button(page, "^Fold").click, "Play on")
    assert calls_of(page, "AnswerFinalDeal") == 0
    assert rail_flaws(page) == []
    for person in others[:-1]:
        act(evening, person, "FOLD")

    deal = page.get_by_role("region", name="The final deal")
    expect(deal.get_by_role("heading")).to_have_text(
        f"{others[0].entry.name} proposes a final deal by chips."
    )
    expect(deal).to_be_focused()
    shares = evening.tournament().final_deal.shares
    rows = [f"{each.name}{each.chips:,}{each.prize:,}" for each in shares]
    expect(deal.locator("tbody tr")).to_have_text(rows)
    evening.direct("PauseTournament")
    expect(deal.get_by_role("timer")).to_contain_text("paused at")
    # A quarter of an hour passes, of the twenty minutes for which it is on offer.
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 900_000; }")
    evening.direct("Announce", text="Take your time.")
    expect(page.get_by_role("log")).to_contain_text("Take your time.")
    expect(deal.get_by_role("timer")).to_contain_text(re.compile(r"paused at (20|1\d):"))
    assert rail_flaws(page) == []

    for person in others:
        person.ask("AnswerFinalDeal", number=1, accept=True)
    expect(deal.get_by_role("img", name="agrees")).to_have_count(9)
    [mine] = [each.prize for each in shares if each.entry == me.entry.number]
    button(deal, f"Accept the deal for {mine:,} points").click()
    expect(page.locator(".outcome")).to_contain_text(f"win {mine:,} points")
    assert rail_flaws(page) == []


def test_a_miscount_says_what_was_asked_for_and_what_each_answer_does(visit, arrange):
    evening = arrange(game="draw-1895", rules={"mishaps": 0.2}, stack=BILLION, seats=6)
    people = [evening.enter(f"Player {number}") for number in range(6)]
    for person in people:
        person.play(lambda turn: not turn.options.HasField("miscount") and stay(turn))
    evening.direct("StartTournament")

    def miscounted():
        turns = ((person, open_turn(person)) for person in people)
        return next(((who, turn) for who, turn in turns if turn and turn.options.HasField("miscount")), None)

    me, turn = wait_for(miscounted)
    page = sit(visit, evening, me)
    expect(page.locator(".rail .hint")).to_have_text(
        f"You asked for 2 and were served {turn.options.miscount}."
    )
    expect(button(page, "^Look")).to_contain_text("out of the hand")
    expect(button(page, "^Decline")).to_contain_text("The dealer puts it right, and you play on")
    assert rail_flaws(page) == []
    button(page, "^Decline").click()
    expect(page.get_by_role("log")).to_contain_text("declines")
