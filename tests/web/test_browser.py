"""People at the web app, in real Chromium. The `visit` fixture fails a test on any console error."""

import json
import re
import secrets
import struct
import subprocess
import sys
import threading
import tomllib
from contextlib import closing

import pytest
from playwright.sync_api import expect

from poque.cli.play.saloon import invite, saloon_plan
from poque.v1 import director_pb2, history_pb2
from tests.platform import wait_for
from tests.web.by_hand import rail_flaws
from tests.web.company import fold, shove, stay
from tests.web.pages import TURN, button, my_cards, play_until, seated, signed_in, take_turn
from tests.web.relay import Relay

pytestmark = pytest.mark.full

TOUCH_SCREEN = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
# Of the full pack. A proof also opens the 11s and 12s, to show that they were left out.
CARD = "[2-9TJQKA][cdhs]"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
# Keeps a copy of every byte that the page is sent in answer to a call.
EAVESDROP = """
    window.traffic = [];
    const plainFetch = fetch;
    window.fetch = async (...request) => {
        const response = await plainFetch(...request);
        const bytes = traffic[traffic.push([]) - 1];
        const transform = (chunk, onward) => { bytes.push(...chunk); onward.enqueue(chunk); };
        return new Response(response.body.pipeThrough(new TransformStream({ transform })), response);
    };
"""


@pytest.mark.parametrize("game", ["draw-1895", "stud-1864", "all-jacks"])
def test_a_player_signs_in_registers_reloads_and_plays_to_a_showdown(platform, visit, arrange, game):
    evening = arrange(name=f"Evening {secrets.token_hex(3)}", game=game)
    opponent = evening.enter("Bea").play(stay)
    page = visit("/")
    page.get_by_label("Token or invitation link").fill(platform.player("Ada")[1])
    button(page, "Sign in").click()
    page.goto(f"/#/tournament/{evening.id}")
    button(page, "Register").click()
    page.get_by_role("link", name="Take your seat").click()
    expect(page.locator(".rail")).to_contain_text("You are registered")
    if game == "draw-1895":
        assert rail_flaws(page) == []
    evening.direct("StartTournament")

    page.wait_for_selector(TURN)
    before = my_cards(page), page.locator(".deeds").inner_text(), page.locator(".pot").inner_text()
    page.reload()
    page.wait_for_selector(TURN)
    assert (my_cards(page), page.locator(".deeds").inner_text(), page.locator(".pot").inner_text()) == before
    assert len(before[0]) == (2 if game == "stud-1864" else 5)

    story = page.get_by_role("log")
    play_until(page, story.locator(".cardsShown", has_text="openers" if game == "all-jacks" else "Ada"))
    shown = wait_for(lambda: [each.cards_shown for each in opponent.events if each.cards_shown.description])
    expect(story).to_contain_text(f"shows {shown[0].description}")
    if game != "stud-1864":
        expect(story).to_contain_text(re.compile("Ada. draws 2 cards"))

    story.get_by_role("link", name="Replay").first.click()
    expect(page.locator(".proof")).to_contain_text("The proof verifies")
    assert sorted(my_cards(page)) == sorted(before[0])
    button(page, "Forward").click()
    expect(page.locator(".rail")).to_contain_text("Step 2 of")
    page.keyboard.press("End")
    expect(page.locator(".felt [data-card]")).to_have_count(10)
    expect(page.locator(".wager.winner").first).to_contain_text("Wins")


def test_a_player_on_a_phone_follows_a_move_and_reaches_the_result(visit, arrange):
    evening = arrange(game="modern-draw", seats=3, prizes={"buy_in": 10})
    people = [evening.enter(name) for name in ("Ada", "Bea", "Cy", "Dot")]
    evening.direct("StartTournament")
    (stays, leaves), (me, neighbour) = ([each for each in people if each.entry.table == n] for n in (1, 2))
    page = visit(evening.link(me.token), **TOUCH_SCREEN)
    expect(page.locator(".bar")).to_contain_text("Table 2")

    evening.direct("WithdrawPlayer", entry=leaves.entry.number)
    has_moved = threading.Event()
    for person in (stays, leaves, neighbour):
        person.play(lambda turn: shove(turn) if has_moved.is_set() else fold(turn))
    play_until(page, page.get_by_role("log").get_by_text("You move to table 1"), "Fold")
    expect(page.locator(".bar")).to_contain_text("Table 1")
    expect(page.locator(".seat")).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") == TOUCH_SCREEN["viewport"]["width"]

    has_moved.set()
    play_until(page, page.locator(".outcome"), "Call", "Check", "Bet", "Raise")
    expect(page.locator(".podium li")).to_have_count(3)
    entry = me.entry
    expect(page.locator(".outcome")).to_contain_text(f"You finish {entry.place}")
    page.get_by_role("link", name="Standings").click()
    expect(page.get_by_role("row", name=me.name).get_by_role("cell").first).to_have_text(str(entry.place))


def test_a_lost_connection_is_resumed_with_nothing_missed(platform, visit, arrange):
    evening = arrange(game="draw-1895")
    with closing(Relay(platform.web)) as relay:
        _, page = seated(visit, evening, stay, relay=relay)
        page.wait_for_selector(TURN)
        cards = my_cards(page)
        relay.cut()
        expect(page.get_by_role("alert")).to_contain_text("The connection is lost")
        evening.direct("Announce", text="Supper is served.")
        relay.mend()
        expect(page.get_by_role("log").get_by_text("Supper is served.")).to_have_count(1)
        assert my_cards(page) == cards
        play_until(page, page.locator(".story .handEnded"))


def test_the_keyboard_plays_and_only_legal_amounts_are_offered(visit, arrange):
    evening = arrange(game="draw-1864", levels=[{"blind": 50, "min_bet": 100, "limit": 1000}])
    _, page = seated(visit, evening, stay)
    page.wait_for_selector(TURN)
    raise_button = page.locator(".deeds [type=submit]")
    for typed in ("199", "1101", "", "2.5", "-300", "lots"):
        page.get_by_label("Amount", exact=True).fill(typed)
        expect(raise_button).to_be_disabled()
        expect(raise_button).to_contain_text("200 to 1,100")
    button(page, "Most").click()
    expect(raise_button).to_contain_text("Raise to 1,100")
    page.keyboard.press("a")
    page.keyboard.type("1,037\n")
    expect(page.get_by_role("log")).to_contain_text(re.compile("Ada. raises to 1,037"))

    page.wait_for_selector("button.held")
    page.wait_for_selector(TURN)
    held = my_cards(page)
    for key in "1525d":
        page.keyboard.press(key)
    expect(page.locator(".me .remark")).to_contain_text(re.compile("Drew 2|To act"))
    expect(page.locator(f'.me [data-card="{held[0]}"]')).to_have_count(0)
    assert set(my_cards(page)) & set(held) == set(held[2:])

    page.keyboard.press("h")
    ranking = page.get_by_role("dialog").get_by_role("listitem")
    expect(ranking).to_have_count(8)
    names = [row.locator("span").first.inner_text() for row in ranking.all()]
    assert names.index("Three of a kind") + 1 == names.index("Straight")
    assert page.get_by_role("dialog").locator("[data-card]").count() == 40


def test_a_player_straddles_cuts_rebuys_and_makes_a_final_deal(visit, arrange):
    evening = arrange(
        game="draw-1895", rebuys={"levels": 1, "most": 1}, prizes={"buy_in": 10, "shares": [70, 30]}
    )
    me, page = seated(visit, evening, stay)
    opponent = evening.people[1]
    page.get_by_label("Straddle when I may").check()
    wait_for(lambda: me.entry.choices.straddle)
    expect(page.locator(".choices")).to_contain_text("the next is cut")
    button(page, "^Rebuy").click()
    expect(page.get_by_role("log")).to_contain_text(re.compile("Your chips will reach you|are in your stack"))
    play_until(page, page.get_by_role("log").get_by_text("are in your stack"), "Fold")
    assert me.entry.rebuys == 1
    wait_for(lambda: any(event.pack_opened.cuts for event in opponent.events) or take_turn(page, "Fold"))

    evening.direct("SetLevel", level=2)
    button(page, "Propose a final deal").click()
    button(page.get_by_role("dialog"), "Propose").click()
    expect(page.get_by_role("log")).to_contain_text("A final deal is proposed")
    play_until(page, page.locator(".final-deal"), "Fold")
    opponent.ask("AnswerFinalDeal", number=1, accept=True)
    page.set_viewport_size({"width": 375, "height": 667})
    expect(button(page, "Accept the deal")).to_be_in_viewport(ratio=1)
    button(page, "Accept the deal").click()
    expect(page.locator(".outcome")).to_contain_text(re.compile(r"and win \d+ points"))
    expect(page.locator(".outcome")).to_contain_text(f"win {me.entry.prize} points")


def test_on_a_phone_the_add_on_is_in_sight_and_goes_when_entries_close(visit, arrange):
    evening = arrange(game="bluff", rebuys={"levels": 1, "most": 0}, add_on={"chips": 1500})
    _, page = seated(visit, evening, stay)
    page.set_viewport_size({"width": 375, "height": 667})
    # A hand that is ordered but not yet dealt would begin after the page says "Paused".
    page.wait_for_selector(TURN)
    evening.direct("PauseTournament")
    play_until(page, page.locator(".message").get_by_text("Paused"), "Fold")
    evening.direct("SetLevel", level=2)
    expect(button(page, "Take the add-on")).to_be_in_viewport(ratio=1)
    evening.direct("SetLevel", level=3)
    expect(button(page, "Take the add-on|Add on")).to_have_count(0)


def test_an_absent_player_says_that_he_is_back(visit, arrange):
    evening = arrange(
        game="bluff", pace="human", clock={"turn_ms": 1000, "time_bank_ms": 0, "between_hands_ms": 500}
    )
    me, page = seated(visit, evening, stay)
    expect(page.get_by_role("log")).to_contain_text("out of time")
    wait_for(lambda: me.entry.absent)
    evening.direct("PauseTournament")
    expect(page.locator(".message")).to_contain_text("Paused")
    button(page, "I am back").click()
    wait_for(lambda: not me.entry.absent)
    expect(button(page, "I am back")).to_have_count(0)
    evening.end()
    expect(page.locator(".message")).to_contain_text("Cancelled")


def cards_in(traffic):
    """Every card named in the answers, as a field or in a history."""

    def walk(value, name=""):
        if isinstance(value, dict):
            for key, item in value.items():
                yield from walk(item, key)
        elif isinstance(value, list):
            for item in value:
                yield from walk(item, name)
        elif name == "phhs":
            yield from walk(tomllib.loads(value))
        elif isinstance(value, str) and not name.endswith(("Duration", "Left")):
            for word in value.split():
                yield from re.findall(CARD, word) if re.fullmatch(rf"({CARD}|\?\?)+", word) else ()

    found = set()
    for body in map(bytes, traffic):
        while len(body) >= 5 and len(body) >= (end := 5 + struct.unpack(">I", body[1:5])[0]):
            found |= set(walk(json.loads(body[5:end])))
            body = body[end:]
    return found


def test_a_spectator_is_sent_no_hidden_card_and_a_name_of_markup_is_text(platform, visit, arrange):
    evening = arrange(name=MARKUP, game="draw-1895")
    people = [evening.enter(name) for name in (MARKUP, "Bea", "Cy")]
    evening.direct("StartTournament")
    page = visit(evening.link(platform.player("Onlooker")[1]), script=EAVESDROP)
    page.on("dialog", lambda dialog: page.errors.append(f"a script ran: {dialog.message}"))
    expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
    assert "token" not in page.url
    page.get_by_role("link", name="Tables").click()
    page.get_by_role("link", name="Watch table 1").click()
    expect(page.locator(".card.back")).to_have_count(15)
    expect(page.locator(".plate bdi", has_text=MARKUP)).to_have_text(MARKUP)

    # One hand is played, in which Cy folds, and the next is dealt.
    for person, strategy in zip(people, (stay, stay, fold), strict=True):
        person.play(lambda turn, strategy=strategy: turn.hand.number == 1 and strategy(turn))
    story = page.get_by_role("log")
    expect(story).to_contain_text("Hand 2")
    expect(story).to_contain_text(MARKUP)
    story.get_by_role("link", name="Replay").first.click()
    expect(page.locator(".proof")).to_contain_text("The proof verifies")
    page.keyboard.press("End")

    hand = evening.director.history.GetHand(
        history_pb2.GetHandRequest(tournament_id=evening.id, table=1, hand=1)
    )
    shown = {card for event in hand.events for card in event.cards_shown.cards}
    held = {card for person in people for event in person.events for card in event.turn.cards}
    assert len(shown) == 10 and len(held - shown) >= 9
    assert cards_in(page.evaluate("traffic")) == shown
    assert page.locator("main img, main script").count() == 0


def test_only_a_director_has_the_clocks_buttons(platform, visit, arrange):
    evening = arrange(game="draw-1895", prizes={"buy_in": 10})
    ada, _ = evening.enter("Ada"), evening.enter("Bea")
    director, screen = (
        signed_in(visit, token, f"/#/tournament/{evening.id}/clock")
        for token in (platform.director_token, ada.token)
    )
    for page in (director, screen):
        expect(page.locator(".dial")).to_contain_text("Not yet started")
    button(director, "Start").click()
    button(director, "Pause").click()
    # Each change guards the buttons afresh.
    expect(director.locator(".dial")).to_contain_text("Level 1, paused")
    button(director, "Next level").click()
    for page in (director, screen):
        expect(page.locator(".dial")).to_contain_text("Level 2, paused")
    button(director, r"\+1 minute").click()
    expect(screen.locator(".dial").get_by_role("timer")).to_have_text("1:01:00")
    button(director, "Announce").click()
    director.get_by_label("To everyone").fill(MARKUP)
    button(director.get_by_role("dialog"), "Announce").click()
    expect(screen.locator(".announcement")).to_have_text(MARKUP)
    expect(screen.locator(".chart li")).to_have_count(2)
    expect(screen.locator(".figures")).to_contain_text("2 of 2")
    expect(screen.get_by_role("group", name="Director")).to_have_count(0)


def test_a_stranger_signs_up_and_finds_events_in_his_own_time_zone(visit, arrange):
    # Noon in Greenwich on the first day of 2100.
    evening = arrange(
        name=f"Evening {secrets.token_hex(3)}", game="bluff", schedule={"start_ms": 4_102_488_000_000}
    )
    page = visit("/#token=stale", timezone_id="Asia/Tokyo")
    expect(page.get_by_role("alert")).to_contain_text("token")
    page.get_by_label("Your name").fill(f"Ada {secrets.token_hex(3)}")
    button(page, "Sign up").click()
    expect(page.get_by_role("dialog")).to_contain_text("#token=")
    page.keyboard.press("Escape")

    bill = page.get_by_role("listitem").filter(has_text=evening.name)
    expect(bill).to_contain_text(re.compile(r"Jan 1, 9:00\sPM GMT\+9"))
    button(bill, "Register").click()
    button(bill, "Withdraw").click()
    expect(button(bill, "Register")).to_be_visible()
    page.get_by_role("link", name="Ratings").click()
    expect(page.get_by_role("heading", name="Your points: 0")).to_be_visible()
    button(page, "Sign out").click()
    page.reload()
    expect(button(page, "Sign in")).to_be_visible()


def test_a_rosters_invitation_link_signs_its_player_in(platform, visit, tmp_path):
    name = f"Ada {secrets.token_hex(3)}"
    (roster := tmp_path / "club.csv").write_text(f"name\n{name}\n")
    command = [sys.executable, "-m", "poque", "roster", "import", roster, "--json", "--links"]
    assert subprocess.run([*command, "club.example"], env=platform.env).returncode == 2
    [invited] = json.loads(subprocess.check_output([*command, platform.web], env=platform.env))
    page = visit(invited["token"])
    expect(page.locator(".viewer")).to_have_text(name)
    assert page.url == f"{platform.web}/#/"


def test_the_saloons_link_seats_its_guest_and_starts_the_game(platform, visit):
    director = platform.client()
    link = invite(director, platform.web, saloon_plan("draw-1895"), f"Guest {secrets.token_hex(3)}")
    page = visit(link)
    expect(page.locator(".me [data-card]")).to_have_count(5)
    expect(page.locator(".plate .bot")).to_have_count(5)
    tournament_id = re.search("tournament=([^&]+)", link)[1]
    director.director.CancelTournament(director_pb2.CancelTournamentRequest(tournament_id=tournament_id))
    expect(page.locator(".outcome")).to_contain_text("cancelled")
