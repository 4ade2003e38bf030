"""A table at which the test makes every move, and measures of its controls."""

from poque.v1 import play_pb2, table_pb2
from tests.platform import wait_for
from tests.web.audit import PHONES, flaws, on_every_screen

_ASTRAY = """() => {
    const parts = ":is(.rail, .bar, .final-deal) :is(button, a.button, input, .hint, .holds, h2, tr, footer)";
    return [...document.querySelectorAll(parts)].filter((part) => {
        const box = part.getBoundingClientRect();
        const home = part.closest(".rail, .bar, .final-deal").getBoundingClientRect();
        const isOff = box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
        const isOut = box.top < home.top - 1 || box.bottom > home.bottom + 1 || box.right > home.right + 1;
        return isOff || isOut || (part.matches("button") && part.scrollWidth > part.clientWidth + 1);
    }).map((part) => `${part.localName} ${part.textContent.slice(0, 30)}`);
}"""
_RAIL_HEIGHT = "() => [Math.round(document.querySelector('.rail').getBoundingClientRect().height)]"


def dealt_in(evening, *names):
    """Starts play, and returns the players from the dealer's left. None of them acts until told to."""
    people = [evening.enter(name).play(lambda turn: None) for name in names]
    evening.direct("StartTournament")
    turn = wait_for(lambda: next(filter(None, map(open_turn, people)), None))
    return [people[player.entry - 1] for player in turn.hand.players]


def open_turn(person):
    events = list(person.events)
    answered = {event.acted.turn_id for event in events}
    turns = [event.turn for event in events if event.HasField("turn")]
    return turns[-1] if turns and turns[-1].id not in answered else None


def act(evening, person, kind, **fields):
    turn = wait_for(lambda: open_turn(person))
    action = table_pb2.Action(turn_id=turn.id, kind=f"ACTION_KIND_{kind}", **fields)
    person.client.play.Act(play_pb2.ActRequest(tournament_id=evening.id, action=action))
    wait_for(lambda: any(event.acted.turn_id == turn.id for event in list(person.events)))


def moves_of(person, witness):
    """As another player at the table has heard them."""
    number = person.entry.number
    moves = [event.acted.move for event in list(witness.events) if event.acted.move.entry == number]
    return [table_pb2.ActionKind.Name(move.kind).removeprefix("ACTION_KIND_") for move in moves]


def rail_flaws(page):
    """Those of any page, and whatever of the controls is cut off or out of view."""
    return flaws(page) + on_every_screen(page, _ASTRAY, PHONES)


def rail_heights(page):
    return on_every_screen(page, _RAIL_HEIGHT, PHONES)
