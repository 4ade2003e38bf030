"""What a person does and sees at a table in the browser."""

import re

TURN = "form.controls:has(.deeds button:enabled):not(:has(.deeds [aria-disabled]))"
_COVERED = """() => {
    const parts = [...document.querySelectorAll(`.holding .card, .held small, .board, .plate, .stack, .marker,
        .remark, .wager, .pot, .lettering, .bar, .rail button`)];
    const name = (part) => `${part.className} ${part.closest(".seat")?.ariaLabel ?? part.textContent}`;
    const meet = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    // A player's cards are fanned, each over the blank edge of the last.
    const belongs = (a, b) => b.contains(a) || (a.parentNode === b.parentNode && a.matches(".card"));
    return parts.flatMap((part, place) => {
        const box = part.getBoundingClientRect();
        const isOff = box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
        const met = parts.slice(0, place).filter(
            (other) => !belongs(part, other) && meet(box, other.getBoundingClientRect())
        );
        return [...met.map(name), ...(isOff ? ["the edge"] : [])].map((what) => `${name(part)} on ${what}`);
    });
}"""


def button(page, name):
    return page.get_by_role("button", name=re.compile(name))


def my_cards(page):
    return [card.get_attribute("data-card") for card in page.locator(".me [data-card]").all()]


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


def covered(page):
    """Whatever lies on something else, or off the screen, on a laptop and on a phone."""
    found = []
    for width, height in ((390, 844), (1366, 768)):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("document.fonts.ready.then(() => scrollTo(0, 0))")
        found += [f"{width}: {each}" for each in page.evaluate(_COVERED)]
    return found
