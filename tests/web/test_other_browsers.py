"""The main path in Firefox and in WebKit. Every other test of the app is in Chromium."""

import re
import secrets
from types import SimpleNamespace

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from poque.v1 import director_pb2, table_pb2
from tests.platform import wait_for
from tests.web.company import ANY_GAME, Person, stay
from tests.web.drivers import firefox, webkit
from tests.web.overlap import overlaps
from tests.web.pages import TURN

# Selenium's own driver for WebKitGTK makes the call that it warns of.
pytestmark = [pytest.mark.full, pytest.mark.filterwarnings("ignore:setting remote_server_addr")]

OPPONENTS = 8


@pytest.fixture(params=[firefox, webkit])
def window(request, platform, tmp_path):
    with request.param(tmp_path) as opened:
        opened.open(platform.web)
        opened.set_viewport_size({"width": 1366, "height": 768})
        yield opened


@pytest.fixture
def event(platform, window):
    """A director makes it in the form. It stands still until someone acts, and after its first hand."""
    name, director = f"Other browsers {secrets.token_hex(3)}", platform.client().director
    window.driver.get(f"{platform.web}/#token={platform.director_token}&club")
    window.click("a", "^New event$")
    window.click("button", "^A bounty night")
    window.fill("Name", name)
    Select(window.field("Starts")).select_by_visible_text("Once, when you start it")
    window.click("summary", "Pace and clocks")
    window.fill("Seconds a turn", "soon")
    window.find("small.problem", "'soon' is not a length")
    window.fill("Seconds a turn", "600")
    window.fill("Seconds between hands", "600")
    window.fill("If so many enter", "9")
    window.find(".desk-bar", "With 9: a pool of 180")
    window.click("button", "^Create$")
    window.find(".tournament h1", name)
    asked = {"tournament_id": re.search(r"#/tournament/(\w+)", window.driver.current_url)[1]}
    yield SimpleNamespace(
        platform=platform,
        id=asked["tournament_id"],
        start=lambda: director.StartTournament(director_pb2.StartTournamentRequest(**asked)),
    )
    director.CancelTournament(director_pb2.CancelTournamentRequest(**asked))


def test_a_player_registers_is_called_plays_chats_and_checks_the_deal(platform, window, event):
    others = [Person(event, f"{number}".ljust(64, "W")) for number in range(OPPONENTS)]
    window.driver.get(f"{platform.web}/#token={platform.player('Ada')[1]}&tournament={event.id}")
    window.click("button", "^Register 30 points")
    window.find("a", "^Take your seat$")
    window.click("nav a", "^Ratings$")
    window.find("h1", "Ratings")
    for person in others:
        person.ask("Register", abilities=ANY_GAME)
        person.play(stay)
    event.start()

    def wait_for_turn(board):
        window.find(f".room:has({f'.board > :nth-child({board})' if board else '.me'}) {TURN}")

    window.find(".seat.me .who", "^Ada$")
    wait_for_turn(board=0)
    assert window.driver.title.startswith("Your turn")
    window.click(f"{TURN} .deeds button", "^(Call|Check)")
    wait_for_turn(board=3)
    window.type(f"a350{Keys.ENTER}")
    wait_for_turn(board=4)
    window.until(lambda: window.evaluate("!document.querySelector('#notices p')"), "the notices to pass")
    assert overlaps(window) == []
    window.type(f"tFold or call?{Keys.ENTER}")
    window.find(".chat .said", r"^Fold or call\?$")
    window.type(f"{Keys.ESCAPE}c")
    wait_for_turn(board=5)
    window.click(f"{TURN} button", "^½ pot$")
    window.click(f"{TURN} .deeds button", "^Bet 2,?075")
    window.find(".wager.winner")
    assert overlaps(window) == []

    heard = others[0].events
    wait_for(lambda: any(each.HasField("hand_ended") for each in heard), "the hand's end")
    mine = [each.acted.move for each in heard if each.acted.move.entry == 1]
    assert [(move.kind, move.amount) for move in mine[-3:]] == [
        (table_pb2.ACTION_KIND_RAISE, 350),
        (table_pb2.ACTION_KIND_CHECK, 0),
        (table_pb2.ACTION_KIND_RAISE, 2075),
    ]

    window.click(".story a", "^Replay$")
    window.find(".proof", "The proof verifies in this browser")
    window.type(Keys.END)
    window.find(".wager.winner")
    assert window.errors == []
