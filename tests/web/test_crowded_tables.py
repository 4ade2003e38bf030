"""Nothing covers a card, a stack or a button: on any screen, in any family of game, for any viewer."""

import json

import pytest
from playwright.sync_api import expect

from poque.plan.fields import MOST_POINTS, MOST_STACK
from poque.rules.game_table import VARIANTS
from tests.platform import wait_for
from tests.suites import long_but
from tests.web.crowd import Crowd
from tests.web.overlap import overlaps
from tests.web.pages import PHONE, TURN, button, signed_in, take_turn

pytestmark = pytest.mark.full

# The widest figures are the largest, and those just short of being shortened on a laptop and on a phone.
LARGEST = {"stack": MOST_STACK, "bounty": MOST_POINTS}
WIDEST_ON_A_LAPTOP = {"stack": 88_888_888, "bounty": 88_888}
WIDEST_ON_A_PHONE = {"stack": 888_888, "bounty": 8_888}
TABLES = {
    # Only seven can have seven cards each. Eight who all stay in share a common card.
    "seven-stud": {"seats": 7, "short": 3, **WIDEST_ON_A_PHONE},
    "twenty-card": {"seats": 4, "short": 2, **LARGEST},
    "eight-handed": {"seats": 8, "short": 4, **WIDEST_ON_A_PHONE},
    "stud-1864": {"seats": 7, "short": 3, **WIDEST_ON_A_LAPTOP},
    "stud-8": {"seats": 8, "short": 3, **LARGEST},
    "holdem": {"seats": 9, "short": 6, **WIDEST_ON_A_LAPTOP},
    "omaha-8": {"seats": 10, "short": 3, **WIDEST_ON_A_PHONE},
    "triple-draw": {"seats": 6, "short": 3, **LARGEST},
}
STAYING = ("Bring", "Call", "Check", "Bet")
# The mishap that takes the most room once the first round is over, in the games that have mishaps.
FACED = {"kind": "faced-in-dealing", "cards": ["Tc"]}
EXPOSED = {"kind": "exposed-in-draw", "cards": ["Tc", "Td"]}
MISHAPS = {"twenty-card": EXPOSED, "eight-handed": EXPOSED, "stud-1864": FACED}
# The pages need not redraw their countdowns four times a second.
CALM = {250: 5000}

# A stream falls silent at the end of a hand, so that the showdown stays to be measured.
LINGER = """
    const parse = JSON.parse;
    JSON.parse = (...text) => {
        const message = parse(...text);
        if (message?.events && "cursor" in message) {
            message.events = message.events.filter((event) => {
                if (window.hasEnded) return false;
                window.hasEnded = Boolean(event.handEnded);
                window.round = event.turn?.hand.round ?? window.round;
                const hand = event.handState ?? (event.turn ?? event.tableState)?.hand;
                if (hand) window.befall?.(hand);
                window.worsen?.(event);
                return true;
            });
        }
        return message;
    };
"""
# A misdeal, and a mishap for every player. The last in the list is shown in the middle.
BEFALL = """
    window.befall = (hand) => {
        const [first, later] = %s;
        const misdeal = { kind: "extra-to-several", entry: 0, cards: [] };
        const toAll = (mishap) => hand.players.map(({ entry }) => ({ ...mishap, entry }));
        const isEarly = hand.round === 1 && hand.phase === "PHASE_BETTING";
        hand.mishaps = isEarly ? [...toAll(first), misdeal] : [misdeal, ...toAll(later)];
    };
"""
# What the cards would bring only once in an age: the longest names of hands, and every pot split among all.
WORSEN = """(isSplit) => {
    window.worsen = ({ cardsShown, handEnded }) => {
        if (cardsShown?.description) {
            cardsShown.description = isSplit ? "three of a kind, sevens" : "full house, twelves over queens";
            cardsShown.lowDescription = isSplit ? "eight-seven low" : "";
        }
        if (!handEnded) return;
        const amount = Math.floor(Math.max(...handEnded.pots.map((pot) => pot.amount)) / 8);
        const shares = handEnded.stacks.map(({ entry }) => ({ entry, amount }));
        const whole = (number) => ({ number, half: "", amount, shares });
        const halves = (number) => ["high", "low"].map((half) => ({ ...whole(number), half }));
        handEnded.pots = isSplit ? [0, 1].flatMap(halves) : [0, 1, 2, 3].map(whole);
    };
}"""


@pytest.mark.parametrize("game", long_but(TABLES, "eight-handed", "stud-8", "omaha-8"))
def test_nothing_is_covered_at_a_full_table(platform, visit, arrange, game):
    crowd, seats = Crowd(arrange, game, **TABLES[game]), TABLES[game]["seats"]
    wait_for(crowd.waits.is_set)
    script = LINGER + (BEFALL % json.dumps([FACED, MISHAPS[game]]) if game in MISHAPS else "")
    address, onlooker = f"/#/tournament/{crowd.evening.id}", platform.player("Onlooker")[1]
    seat = signed_in(visit, crowd.me.token, f"{address}/seat", script=script, waits=CALM, viewport=PHONE)
    spectator = signed_in(visit, onlooker, f"{address}/table/1", script=LINGER, waits=CALM, viewport=PHONE)
    found = {}

    def measure(moment, page):
        if faults := overlaps(page):
            found[moment] = faults

    seat.wait_for_selector(TURN)
    for page in (seat, spectator):
        for part in (".wager", ".bounty", ".plate .namesake"):
            expect(page.locator(part)).to_have_count(seats)
    expect(seat.locator(".mishap-slip")).to_have_count(int(game in MISHAPS))
    measure("betting", seat)

    seat.evaluate(WORSEN, game.endswith("-8"))
    crowd.go_on()
    take_turn(seat, "Raise")
    won, has_drawn, rounds = seat.locator(".wager.winner"), False, len(VARIANTS[game].form.streets)
    while seat.locator(TURN).or_(won).first.wait_for() or not won.count():
        is_draw = seat.locator("button.held").count() > 0
        if is_draw and not has_drawn:
            seat.locator("button.held").first.click()
            measure("the draw", seat)
            seat.locator("button.held").first.click()
            has_drawn = True
        elif not is_draw and seat.evaluate("round") == rounds > 1:
            expect(seat.locator(".pots .pot").nth(1)).to_be_visible()
            measure("side pots", seat)
        take_turn(seat, *STAYING)
    expect(won).to_have_count(seats)
    measure("the worst showdown", seat)

    expect(spectator.locator(".wager.winner").first).to_be_visible()
    expect(spectator.locator(".holding:has([data-card])")).to_have_count(seats)
    measure("the showdown, watched", spectator)

    seat.goto(f"{address}/table/1/hand/2")
    button(seat, "^Last$").click()
    expect(won.first).to_be_visible()
    measure("the showdown, replayed", seat)
    assert not found, "\n".join(f"{moment}, {fault}" for moment in found for fault in found[moment])
