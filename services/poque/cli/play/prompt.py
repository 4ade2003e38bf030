"""A turn as a person reads it, and an action as he types it."""

import re

from poque.cli.render.amounts import clock_face
from poque.cli.render.stream import Narrator
from poque.client import Action, Turn
from poque.client.action import choices
from poque.errors import BadInput, nearest
from poque.rules.cards import names, parse_cards
from poque.rules.games import variant_of
from poque.rules.strength.judges import describe

HELP = (
    "f, fold            give up the hand",
    "c, call, check     match the price, or stay in if there is none",
    "bring-in, complete post the bring-in, or make it a whole bet",
    "r N, raise, bet    make your whole bet in this round N; the least if no N; `all-in` for the most",
    "d CARDS, draw      throw cards away, by name (d 7h 2c) or by position (d 1 4)",
    "p, pat             keep your cards",
    "s, stay            the cheapest way to stay in, whatever is asked",
    "decline, look      answer a wrong number of cards",
)
_VERBS = {
    **dict.fromkeys(("f", "fold"), "fold"),
    **dict.fromkeys(("c", "call", "bring", "bring-in"), "call"),
    **dict.fromkeys(("k", "x", "check", "pass"), "check"),
    **dict.fromkeys(("r", "b", "raise", "bet", "open", "complete"), "raise"),
    **dict.fromkeys(("all-in", "allin", "all", "max"), "most"),
    **dict.fromkeys(("d", "draw", "discard"), "draw"),
    **dict.fromkeys(("p", "pat", "stand"), "pat"),
    **dict.fromkeys(("s", "stay"), "stay"),
    "decline": "decline",
    "look": "look",
}


def turn_lines(turn: Turn, narrator: Narrator) -> list[str]:
    cards = "  ".join(f"{place}:{card}" if turn.is_draw else card for place, card in enumerate(turn.cards, 1))
    board = f", with the board {' '.join(turn.board)}" if turn.board else ""
    showing = f", showing {' '.join(turn.me.showing)}" if turn.me.showing else ""
    others = ", ".join(
        " ".join([narrator.name(player.entry), f"{player.stack:,}", *player.showing])
        for player in turn.opponents
    )
    clock = (
        f" You have {clock_face(round(turn.seconds_left * 1000))}." if turn.hand.HasField("deadline") else ""
    )
    miscount = f"You were served {turn.options.miscount} cards. " if turn.is_miscount else ""
    return [
        f"Your turn: {cards}{showing}{board}{_held_words(turn)}",
        f"Pot {turn.pot:,}, your chips {turn.me.stack:,}. Still in: {others or 'no one else'}.",
        f"{miscount}You may {choices(turn.options)}.{clock}",
    ]


def _held_words(turn: Turn) -> str:
    """The name of the hand, once there are cards enough to make one."""
    form = variant_of(turn.game).form
    if len(turn.cards) + len(turn.board) < min(5, form.cards_each + form.board_cards):
        return ""
    name, *lows = describe(turn.game, [turn.strength, turn.low][: len(turn.game.contests)])
    return f" ({'; '.join([name, *(f'for low {low}' if low else 'no low' for low in lows)])})"


def read_action(line: str, turn: Turn) -> Action:
    """Raises BadInput, with what may be done, unless the line is a legal action."""
    typed = re.match(r"([a-z-]*)(.*)", line.strip().lower(), re.DOTALL)
    assert typed
    word, rest = typed[1], typed[2].strip()
    if word not in _VERBS:
        spelled = nearest(word[:20], (verb for verb in _VERBS if len(verb) > 1))
        raise BadInput(f"{line.strip()[:40]!r} is not an action.{spelled} Type `help` for the list.")
    action = _action(_VERBS[word], rest, turn)
    if not turn.allows(action):
        raise BadInput(f"That is not allowed now. You may {choices(turn.options)}.")
    return action


def _action(verb: str, rest: str, turn: Turn) -> Action:
    match verb:
        case "call":
            return turn.check() if turn.can_check else turn.call()
        case "raise":
            return turn.raise_to(_chips(rest) if rest else turn.options.least_raise_to)
        case "most":
            return turn.raise_to(turn.options.most_raise_to)
        case "draw":
            return turn.draw(_discards(rest, turn.cards))
        case "stay":
            return turn.stay()
    exact = {
        "fold": turn.fold,
        "check": turn.check,
        "pat": turn.stand_pat,
        "decline": turn.decline,
        "look": turn.look,
    }
    return exact[verb]()


def _chips(text: str) -> int:
    figure = text.removeprefix("to").strip()
    if not re.fullmatch(r"[0-9]{1,19}|[0-9]{1,3}([, _][0-9]{3}){1,6}", figure):
        raise BadInput(f"{text[:24]!r} is not a whole number of chips.")
    return int(re.sub(r"[, _]", "", figure))


def _discards(text: str, held: list[str]) -> list[str]:
    if text == "all":
        return held
    if re.fullmatch(r"[0-9, ]+", text):
        places = [int(digit) for digit in text if digit.isdigit()]
        if not all(1 <= place <= len(held) for place in places):
            raise BadInput(f"Your cards are numbered from 1 to {len(held)}.")
        cards = [held[place - 1] for place in places]
    else:
        cards = names(parse_cards(text))
    if missing := [card for card in cards if card not in held]:
        raise BadInput(f"You do not hold {missing[0]}.")
    if twice := [card for card in cards if cards.count(card) > 1]:
        raise BadInput(f"You have named {twice[0]} twice.")
    return cards
