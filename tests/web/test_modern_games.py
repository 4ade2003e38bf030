"""Boards, up cards, several draws, lows and split pots, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from poque.rules.cards import parse_card
from poque.rules.game_table import MODERN, VARIANTS
from poque.rules.games import named_game
from poque.rules.strength.judges import judges_of
from tests.platform import wait_for
from tests.web.company import shove, stay
from tests.web.pages import TURN, button, cards_at, my_cards, play_until, seated, take_turn

pytestmark = pytest.mark.full

# So deep that no one goes out while a test waits for the hand that it needs.
DEEP = 900_000
# Notes each different state of the table that the page draws, by the cards that are face up.
NOTE_STATES = """
    window.states = [];
    new MutationObserver(() => {
        const count = (selector) => document.querySelectorAll(selector).length;
        const state = `${count(".holding [data-card]")} up, ${count(".board .card")} on the board`;
        if (state !== states.at(-1)) states.push(state);
    }).observe(document, { childList: true, subtree: true });
"""


def shows_a_beaten_hand(events, entry):
    """Whether the entry has shown a hand after the one that won, which no rule requires."""
    shown = []
    for event in list(events):
        if event.HasField("cards_shown"):
            shown.append(event.cards_shown.entry)
        elif event.HasField("hand_ended"):
            winners = {share.entry for pot in event.hand_ended.pots for share in pot.shares}
            if entry in set(shown) - winners and winners & set(shown[: shown.index(entry)]):
                return True
            shown = []
    return False


def test_ten_play_holdem_with_the_board_in_sight_and_the_hand_named(visit, arrange):
    level = {"blind": 50, "big_blind": 100, "ante": 100}
    evening = arrange(game="holdem", seats=10, levels=[level])
    _, page = seated(visit, evening, *[stay] * 9)
    story, opponent = page.get_by_role("log"), evening.people[1]
    page.wait_for_selector(TURN)
    expect(page.locator(".bar")).to_contain_text("Blinds 50/100, big-blind ante 100")
    assert len(my_cards(page)) == 2

    play_until(page, story.get_by_text("The river"))
    page.wait_for_selector(TURN)
    wait_for(lambda: any(len(event.hand_state.board) == 5 for event in opponent.events))
    board = [card for event in opponent.events for card in event.board_dealt.cards]
    assert cards_at(page, ".board") == board
    [judge] = judges_of(named_game("holdem"))
    name = judge.describe(judge.strength(*(list(map(parse_card, each)) for each in (my_cards(page), board))))
    expect(page.locator(".holds")).to_have_text(f"Your turn. {name}.", ignore_case=True)
    play_until(page, story.locator(".handEnded"))


def test_a_beaten_hand_is_mucked_until_its_player_chooses_to_show(visit, arrange):
    evening = arrange(game="single-draw", stack=DEEP, levels=[{"blind": 50, "big_blind": 100}])
    me, page = seated(visit, evening, stay, stay)
    story, opponent = page.get_by_role("log"), evening.people[1]
    play_until(page, story.locator(".cardsMucked", has_text="Ada"))
    assert not shows_a_beaten_hand(opponent.events, me.entry.number)
    expect(page.get_by_label("Straddle when I may")).to_have_count(0)
    page.get_by_label("Show my hand even when it is beaten").check()
    wait_for(lambda: me.entry.choices.always_show)
    while not shows_a_beaten_hand(opponent.events, me.entry.number):
        take_turn(page, "Call", "Check")


def test_a_player_brings_it_in_completes_and_sees_a_pot_halved(visit, arrange):
    level = {"ante": 10, "bring_in": 30, "min_bet": 100, "big_bet": 200}
    evening = arrange(game="stud-8", stack=DEEP, levels=[level])
    _, page = seated(visit, evening, stay, stay)
    story = page.get_by_role("log")
    expect(page.locator(".bar")).to_contain_text("Ante 10, bring-in 30, bets 100 and 200")

    play_until(page, button(page, "^Bring it in"), "Fold", "Check")
    expect(page.locator(".deeds button")).to_have_text(
        [re.compile("Bring it in for 30"), re.compile("Complete to 100")]
    )
    expect(page.locator(".me .held small")).to_have_text(["Down", "Down"])
    take_turn(page, "Bring")
    expect(story).to_contain_text(re.compile("Ada. brings it in for 30"))
    play_until(page, story.get_by_text(re.compile("Ada. completes to 100")), "Complete", "Check")

    play_until(page, story.get_by_text("from the low half of the pot"))
    expect(story).to_contain_text("from the high half of the pot")
    story.locator(".handEnded", has_text="low half").get_by_role("link", name="Replay").first.click()
    expect(page.locator(".proof")).to_contain_text("The proof verifies")
    page.keyboard.press("End")
    expect(page.locator(".pot small")).to_have_text(["Pot, high", "Pot, low"])
    # A player who ties for one half may have a part of the other too.
    assert set(page.locator(".wager small").all_inner_texts()) in (
        {"High", "Low"},
        {"High", "Hi-lo"},
        {"Low", "Hi-lo"},
        {"High", "Low", "Hi-lo"},
    )
    expect(page.locator(".remark .low").first).to_be_visible()


def test_each_of_three_draws_is_named_and_played(visit, arrange):
    evening = arrange(game="triple-draw")
    _, page = seated(visit, evening, stay)
    for draw in ("First draw", "Second draw", "Third draw"):
        play_until(page, page.locator("button.held"))
        expect(page.locator(".lettering")).to_have_text(draw)
        expect(page.get_by_role("log")).to_contain_text(draw)
        held = my_cards(page)
        take_turn(page)
        expect(page.locator(f'.me [data-card="{held[-1]}"]')).to_have_count(0)
        expect(page.locator(".me [data-card]")).to_have_count(5)
        assert set(my_cards(page)) & set(held) == set(held[:3])
    play_until(page, page.locator(".story .handEnded"))


def test_a_spectator_sees_a_run_out_street_by_street_live_and_in_the_replay(platform, visit, arrange):
    evening = arrange(game="omaha-8", rules={"limit": "none"})
    people = [evening.enter(name) for name in ("Ada", "Bea", "Cy")]
    evening.direct("StartTournament")
    page = visit(evening.link(platform.player("Onlooker")[1]), script=NOTE_STATES)
    page.get_by_role("link", name="Tables").click()
    page.get_by_role("link", name="Watch table 1").click()
    expect(page.locator(".card.back")).to_have_count(12)

    for person in people:
        person.play(lambda turn: turn.hand.number == 1 and shove(turn))
    story = page.get_by_role("log")
    expect(story.locator(".handEnded").first).to_be_visible()
    expect(story.get_by_text("turns up")).to_have_count(3)
    streets = [f"12 up, {cards} on the board" for cards in (0, 3, 4, 5)]
    assert page.evaluate("states")[1:5] == streets

    story.get_by_role("link", name="Replay").first.click()
    page.locator(".proof").wait_for()
    page.evaluate("states.length = 0")
    while not page.locator(".wager.winner").count():
        button(page, "Forward").click()
    assert page.evaluate("states")[-4:] == streets


def test_what_beats_what_has_an_example_of_every_hand_in_every_modern_game(platform, visit, arrange):
    page = visit(f"/#token={platform.player('Onlooker')[1]}")
    page.get_by_role("heading", name="Order of Play").wait_for()
    ladders = {}
    for game in (name for name, variant in VARIANTS.items() if variant.rulebook is MODERN):
        evening = arrange(name=f"Learning {game}", game=game)
        page.goto(f"/#/tournament/{evening.id}")
        page.get_by_role("heading", name=evening.name, level=1).wait_for()
        button(page, "What beats what").click()
        expect(page.locator("dialog .ranking")).to_have_count(len(VARIANTS[game].contests))
        expect(page.locator("dialog li:not(:has([data-card]))")).to_have_count(0)
        ladders[game] = page.locator("dialog li > span:first-child").all_inner_texts()
        assert all(ladders[game])
        ladders[game, "best"] = cards_at(page, "dialog .ranking:last-of-type li:first-child")
        button(page, "Close").click()
        expect(page.locator("dialog")).to_have_count(0)

    assert ladders["short-deck"][2:4] == ["Flush", "Full house"]
    assert ladders["holdem"][2:4] == ["Full house", "Flush"]
    best = {"razz": "5432A", "stud-8": "5432A", "omaha-8": "5432A", "triple-draw": "75432", "badugi": "432A"}
    assert {game: "".join(card[0] for card in ladders[game, "best"]) for game in best} == best
