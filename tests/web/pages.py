"""What a person does and sees in the browser."""

import re

from tests.platform import wait_for

TURN = "form.controls:has(.deeds button:enabled):not(:has(.deeds [aria-disabled]))"
PHONE = {"width": 390, "height": 844}
# That of lib/dom.js.
GUARD_MS = 450
FULL_GUARD = {GUARD_MS: GUARD_MS}
# The second press comes in the very instant that its target does, however slow the machine is.
_ECHO = """([selector, label, key]) => {
    window.echoed = false;
    const before = new Set(document.querySelectorAll(selector));
    new MutationObserver((_, observer) => {
        const isNew = (each) => !before.has(each) || each.hasAttribute("aria-disabled");
        const targets = [...document.querySelectorAll(selector)].filter(
            (each) => isNew(each) && !each.disabled && RegExp(`^(${label})`).test(each.textContent)
        );
        if (!targets.length) return;
        observer.disconnect();
        if (key) document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        else for (const target of targets) target.click();
        window.echoed = true;
    }).observe(document.body, { childList: true, subtree: true, attributes: true });
}"""
_TOLD = "([list, pattern]) => told[list].some((line) => RegExp(pattern).test(line))"


def signed_in(visit, token, address, *, script="", **options):
    """Opens the address in a browser that has the token from an earlier day."""
    kept = f"if (location.host) localStorage['poque.token'] ??= '{token}';"
    return visit(address, script=kept + script, **options)


def button(page, name):
    return page.get_by_role("button", name=re.compile(name))


def press(within, name):
    """Presses the button of just that name."""
    within.get_by_role("button", name=name, exact=True).click()


def press_twice(page, first, lands_on, *, within=".rail", key=""):
    """Calls `first`, and presses again on the next controls whose labels begin to match `lands_on`."""
    unguarded = "!document.querySelector('main [aria-disabled=true]')"
    page.wait_for_function(f"() => {unguarded}")
    page.evaluate(_ECHO, [f"{within} :is(button, a.button)", lands_on, key])
    first()
    page.wait_for_function(f"() => window.echoed && {unguarded}")


def saved(page, name):
    """The name and the bytes of the file that a press of that button saves."""
    with page.expect_download() as saving:
        press(page, name)
    return saving.value.suggested_filename, saving.value.path().read_bytes()


def calls_of(page, method):
    return sum(request.url.endswith(f"/{method}") for request in page.sent)


def wait_for_notice(page, pattern):
    """One that has faded already will do."""
    page.wait_for_function(_TOLD, arg=["notices", pattern])


def wait_to_hear(page, pattern):
    """As a screen reader would, at any time since the page was loaded."""
    page.wait_for_function(_TOLD, arg=["voice", pattern])


def wait_for_agenda(page, tournament_id):
    """Until the account's stream has told of the entry. A start that it told first would call no one."""
    page.evaluate("async () => { window.agenda = await import('/static/calls/calls.js'); }")
    page.wait_for_function("(id) => agenda.engagementIn(id)", arg=tournament_id)


def until(page, condition):
    """Like `wait_for`, but Playwright hears of requests only while it is called."""
    return wait_for(lambda: condition() or page.wait_for_timeout(1))


def cards_at(within, selector=""):
    cards = within.locator(f"{selector} [data-card]".strip())
    return cards.evaluate_all("cards => cards.map((card) => card.dataset.card)")


def my_cards(page):
    return cards_at(page, ".me")


def take_turn(page, *preferred):
    """Presses the first of the `preferred` buttons that is offered, having thrown two cards in the draw."""
    turn = page.wait_for_selector(TURN)
    if page.locator("button.held").count():
        for card in page.locator("button.held").all()[-2:]:
            card.click()
        preferred = ["Draw 2 cards"]
    next(each for name in preferred if (each := button(page.locator(TURN), f"^{name}")).count()).click()
    turn.wait_for_element_state("hidden")


def play_until(page, done, *preferred):
    while True:
        page.locator(TURN).or_(done).first.wait_for()
        if done.count():
            return
        take_turn(page, *preferred or ("Bring", "Call", "Open", "Check", "Pass", "Bet"))


def seated(visit, evening, *strategies, **options):
    """The browser's player and his page, once play has started against one opponent for each strategy."""
    me = evening.enter("Ada")
    for number, strategy in enumerate(strategies):
        evening.enter(f"Opponent {number}").play(strategy)
    evening.direct("StartTournament")
    return me, visit(evening.link(me.token), **options)
