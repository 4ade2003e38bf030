"""The big clock."""

import os
import re
import signal
from contextlib import closing, contextmanager, suppress

import pytest
from playwright.sync_api import expect

from tests.platform import wait_for
from tests.web.audit import flaws, on_every_screen
from tests.web.company import Evening
from tests.web.pages import button, calls_of, press_twice, signed_in
from tests.web.relay import Relay

pytestmark = pytest.mark.full

LONGEST_NAME = (
    "The Grand Annual Christmas and New Year Championship of the Mississippi Riverboat Card Players' Club"
)
BILLION = 10**9
_MISFITS = """() => {
    const { scrollWidth, scrollHeight } = document.documentElement;
    const found = scrollWidth > innerWidth || scrollHeight > innerHeight ? ["the page scrolls"] : [];
    for (const box of document.querySelectorAll(".fitted, .clock footer")) {
        const edge = box.getBoundingClientRect();
        const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
            const range = new Range();
            range.selectNode(texts.currentNode);
            // The font's box is far taller than its letters.
            const isOut = ({ left, right, top, bottom, height }) =>
                left < edge.left - 1 || right > Math.min(edge.right, innerWidth) + 1 ||
                top + height / 4 < edge.top || bottom - height / 4 > Math.min(edge.bottom, innerHeight);
            if ([...range.getClientRects()].some(isOut)) found.push(texts.currentNode.data.slice(0, 30));
        }
    }
    return found;
}"""


def open_clock(visit, evening, token, **options):
    return signed_in(visit, token, f"/#/tournament/{evening.id}/clock", **options)


def seconds_shown(page):
    parts = page.get_by_role("timer").inner_text().split(":")
    return sum(int(part) * 60**place for place, part in enumerate(reversed(parts)))


def test_the_clock_fits_every_screen_with_the_longest_words_and_largest_numbers(platform, visit, arrange):
    evening = arrange(
        name=LONGEST_NAME,
        game="stud-8",
        stack=BILLION,
        prizes={"buy_in": BILLION, "shares": [20, 15, 12, 10, 9, 8, 7, 6, 4, 4, 3, 2]},
        structure={"level_ms": 5_400_000, "break_every": 6},
    )
    for number in range(12):
        evening.enter(f"{number:02} Wolfeschlegelsteinhausenbergerdorff-Featherstonehaugh the Younger"[:64])
    evening.direct("StartTournament")
    page = open_clock(visit, evening, platform.director_token, viewport={"width": 1920, "height": 1080})
    expect(page.locator(".payouts h2")).to_contain_text("12 paid")
    expect(page.locator(".prizes li").nth(7)).to_be_in_viewport(ratio=1)
    assert on_every_screen(page, _MISFITS) == []

    press_twice(page, button(page, "^Pause").dblclick, "Resume", within=".director")
    assert (calls_of(page, "PauseTournament"), calls_of(page, "ResumeTournament")) == (1, 0)
    expect(page.locator(".dial")).to_contain_text("Level 1, paused")
    button(page, "More").click()
    assert flaws(page) == []
    button(page, "Set the level").click()
    page.get_by_label("Level", exact=True).fill("60")
    button(page.get_by_role("dialog"), "^Set$").click()
    evening.direct("Announce", text=("Supper is served in the saloon, and all must come. " * 20)[:1000])
    expect(page.locator(".dial")).to_contain_text("Level 60, paused")
    expect(page.locator(".announcement")).to_contain_text("Supper")
    assert on_every_screen(page, _MISFITS) == []
    assert flaws(page) == []


@contextmanager
def frozen(platform, name):
    pid = platform.kill(name, signal.SIGSTOP)
    try:
        yield
    finally:
        # On a slow machine the launcher may have replaced it as hung.
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


@contextmanager
def cut(relay):
    relay.cut()
    yield
    relay.mend()


def test_the_clock_stops_while_the_platform_is_down_and_then_goes_on(start_platform, visit):
    platform = start_platform()
    evening = Evening(platform, game="holdem")
    evening.enter("Ada")
    evening.enter("Bea")
    evening.direct("StartTournament")

    def agrees():
        clock = evening.tournament().clock
        return clock.running and abs(seconds_shown(page) - clock.time_left.seconds) <= 2

    with closing(Relay(platform.web)) as relay:
        page = open_clock(visit, evening, platform.player("Screen")[1], relay=relay)
        for outage, words in (
            (cut(relay), "does not answer"),
            (frozen(platform, "gateway"), "does not answer"),
            (frozen(platform, "tournament"), "does not answer"),
            (frozen(platform, "dealer"), "A part of the platform is down"),
        ):
            expect(page.locator(".dial h2")).to_have_text("Level 1")
            with outage:
                expect(page.locator(".dial")).to_contain_text(re.compile(f"The clock is stopped.*{words}"))
                stood = seconds_shown(page)
                page.wait_for_timeout(1300)
                assert seconds_shown(page) == stood
            expect(page.locator(".dial h2")).to_have_text("Level 1")
            wait_for(agrees)
