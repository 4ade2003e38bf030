"""What a person does and sees at a table in the browser."""

import re

TURN = "form.controls:has(.deeds button:enabled):not(:has(.deeds [aria-disabled]))"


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
