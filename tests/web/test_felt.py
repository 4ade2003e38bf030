"""What the felt shows: pots, bounties, mishaps, the time bank and the pack."""

import re
import threading
from queue import Queue

import pytest
from playwright.sync_api import expect

from poque.rules.events import MISDEALS
from tests.platform import wait_for
from tests.web.audit import flaws
from tests.web.company import HOUR_MS, fold, shove, stay
from tests.web.crowd import LONGEST_NAME, staircase
from tests.web.overlap import overlaps
from tests.web.pages import PHONE, TURN, button, signed_in

pytestmark = pytest.mark.full

# Notes each different list of pots that the page draws, with the size of the board at the time.
NOTE_POTS = """
    window.pots = [];
    new MutationObserver(() => {
        const listed = [...document.querySelectorAll(".pots .pot")].map((pot) => pot.textContent);
        const state = [...listed, document.querySelectorAll(".board .card").length].join("; ");
        if (listed.length && state !== pots.at(-1)) pots.push(state);
    }).observe(document, { childList: true, subtree: true });
"""
SUIT_COLOURS = """() => new Set(["c", "d", "h", "s"].map(
    (suit) => getComputedStyle(document.querySelector(`dialog .card.suit-${suit}`)).color
)).size"""
SIGNS = str.maketrans({"T": "10", "c": "♣\ufe0e", "d": "♦\ufe0e", "h": "♥\ufe0e", "s": "♠\ufe0e"})


def stay_in(turn):
    return {"kind": "ACTION_KIND_DECLINE"} if turn.options.HasField("miscount") else stay(turn)


def seat_of(page, number):
    return page.get_by_role("region", name=f"Seat {number}", exact=True)


def test_side_pots_form_before_the_run_out_and_bounties_are_kept_current(platform, visit, arrange):
    level = {"blind": 5, "big_blind": 10}
    evening = arrange(game="holdem", seats=4, levels=[level], prizes={"bounty": 100, "progressive": True})
    people = winner, *rivals = [evening.enter(name) for name in ("Ada", "Bea", "bea", "Cy")]
    evening.direct("StartTournament")
    page = signed_in(
        visit, platform.player("Onlooker")[1], f"/#/tournament/{evening.id}/table/1", script=NOTE_POTS
    )
    expect(page.locator(".bounty")).to_have_text(["Bounty 100"] * 4)
    for person in people:
        marks = [f"#{person.entry.number}"] if person.name.lower() == "bea" else []
        expect(seat_of(page, person.entry.seat).locator(".namesake")).to_have_text(marks)

    # Three unlike stacks go all-in until one is out. The fourth player keeps the tournament going.
    has_seen_pots = threading.Event()

    def strategy(person):
        def move(turn):
            if turn.hand.number == 1:
                return staircase(turn, 500, wins=person is winner)
            if turn.hand.number > 2:
                has_seen_pots.wait(120)
            return len(turn.hand.players) == 4 and (fold if person is winner else shove)(turn)

        return move

    for person in people:
        person.play(strategy(person))
    ended = wait_for(lambda: [each.hand_ended for each in winner.events if each.hand_ended.number == 2])[0]
    expect(page.locator(".story .handEnded", has_text="side pot").first).to_be_visible()
    has_seen_pots.set()
    main, side = (f"{pot.amount:,}" for pot in ended.pots)
    assert page.evaluate("pots")[:4] == [f"Main pot {main}; Side pot {side}; {n}" for n in (0, 3, 4, 5)]

    wait_for(lambda: any(person.entry.place for person in rivals))
    left = [entry for person in people if not (entry := person.entry).place]
    assert max(entry.bounty for entry in left) > 100
    for entry in left:
        expect(seat_of(page, entry.seat).locator(".bounty")).to_have_text(f"Bounty {entry.bounty}")


def test_a_page_that_opens_after_a_mishap_shows_it_on_the_felt(visit, arrange):
    evening = arrange(
        game="draw-1895",
        rules={"mishaps": 0.2},
        stack=900_000,
        levels=[{"blind": 5}],
        clock={"turn_ms": HOUR_MS // 6, "time_bank_ms": HOUR_MS // 12},
    )
    me, *others = [evening.enter(LONGEST_NAME) for _ in range(5)]
    for person in others:
        person.play(stay_in)
    evening.direct("StartTournament")
    page = signed_in(visit, me.token, "/#/", viewport=PHONE)

    def reopen_after(*kinds):
        """Play goes on unseen until such a mishap is the latest, and waits at the page's turn."""
        page.goto("/#/")
        page.get_by_role("heading", name="Order of Play").wait_for()
        held = Queue()

        def move(turn):
            is_wanted = turn.hand.mishaps and turn.hand.mishaps[-1].kind in kinds
            return held.put(turn.hand) if is_wanted else stay_in(turn)

        me.play(move)
        hand = held.get(timeout=200)
        me.leave()
        page.goto(f"/#/tournament/{evening.id}/seat")
        page.wait_for_selector(TURN)
        expect(slip).to_be_in_viewport(ratio=1)
        assert overlaps(page) == []
        note = hand.mishaps[-1]
        # One whose turn it is has the clock for a remark.
        seats = [each.seat for each in hand.players if each.entry == note.entry != hand.to_act]
        return note, [seat_of(page, seat).locator(".remark") for seat in seats]

    slip = page.locator(".felt .mishap-slip")
    reopen_after(*MISDEALS)
    expect(slip).to_contain_text(re.compile("Misdeal.*The stakes stay"))

    note, remarks = reopen_after("exposed-in-draw")
    cards = " ".join(card.translate(SIGNS) for card in note.cards)
    for place in (slip, *remarks):
        expect(place).to_contain_text("Exposed")
        expect(place).to_contain_text(cards)

    note, remarks = reopen_after("too-many", "too-few")
    page.reload()
    expect(slip).to_contain_text(f"Asked for 2, served {note.served}.")
    for remark in remarks:
        expect(remark).to_contain_text(f"Asked 2, got {note.served}")
    # The turn's ten minutes, and the bank's five apart from them.
    expect(page.locator(".me").get_by_role("timer")).to_have_text(re.compile(r"^To act (10:0\d|\d:\d\d)$"))
    expect(page.locator(".me .bank")).to_have_text("Bank 5:00")
    assert flaws(page) == []


def test_the_bank_runs_after_the_turn_the_pack_takes_four_colours_and_the_measure_can_fail(visit, arrange):
    evening = arrange(game="holdem", seats=2, clock={"turn_ms": 1000, "time_bank_ms": HOUR_MS // 6})
    me, _ = evening.enter("Ada"), evening.enter("Bea")
    evening.direct("StartTournament")
    page = visit(evening.link(me.token))
    expect(page.locator(".acting").get_by_role("timer")).to_have_text(re.compile(r"^Time bank \d:\d\d$"))
    expect(page.locator(".bank, .bounty, .namesake, .pots")).to_have_count(0)

    def open_ranking():
        button(page, "What beats what").click()
        return page.get_by_role("dialog").get_by_label("Four-colour pack")

    choice = open_ranking()
    expect(choice).not_to_be_checked()
    assert page.evaluate(SUIT_COLOURS) == 2
    choice.check()
    assert page.evaluate(SUIT_COLOURS) == 4
    page.reload()
    expect(open_ranking()).to_be_checked()
    assert page.evaluate(SUIT_COLOURS) == 4
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)

    expect(page.locator(".me .card")).to_have_count(2)
    page.evaluate("""() => {
        const spoil = (selector, style) => Object.assign(document.querySelector(selector).style, style);
        spoil(".me .held + .held", { marginLeft: "calc(var(--card) * -0.95)" });
        spoil(".me .stack", { fontSize: "14em" });
        spoil(".seat:not(.me) .plate", { translate: "0 -2em" });
        spoil(".lettering", { fontSize: "5px" });
        spoil(".bar button", { translate: "0 -5000px" });
    }""")
    found = "\n".join(overlaps(page))
    for fault in (
        "card suit-.* is on card",
        "stack .* spills",
        "plate .* is on card back",
        "small",
        "screen",
    ):
        assert re.search(fault, found), found
