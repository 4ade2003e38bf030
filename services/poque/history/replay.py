"""Playing a written hand again under the rules."""

import re
from collections.abc import Sequence

from poque.errors import BadInput, nearest
from poque.history.amounts import WHOLE
from poque.history.fields import Fields, Table, read_fields
from poque.history.written_cards import WrittenCards, awaited
from poque.rules.actions import CALL, CHECK, FOLD, Action, IllegalAction
from poque.rules.cards import UNKNOWN, Card, parse_cards
from poque.rules.hand import Hand
from poque.rules.mishaps import DRAW_KINDS
from poque.rules.seat import Seat

_PLAYER = re.compile(r"p([1-9][0-9]{0,3})")
_VERBS = ("f", "cc", "cbr", "pb", "sd", "sm")
_IN_WORDS = {"fold": "f", "check": "cc", "call": "cc", "pass": "cc", "bet": "cbr", "raise": "cbr"}


class BadHand(BadInput):
    """`action` counts from 1. It is None for a bad field, a cut-off hand or wrong stated stacks."""

    def __init__(self, reason: str, action: int | None = None, so_far: Hand | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.action = action
        self.so_far = so_far


def replay(table: Table) -> Hand:
    """The finished hand, whose chips are of `unit_of(table)`. Raises BadHand."""
    try:
        fields = read_fields(table)
    except BadInput as error:
        raise BadHand(str(error)) from None
    replaying = _Replay(fields)
    try:
        for position, line in enumerate(fields.actions, 1):
            replaying.follow(position, line)
        replaying.finish()
    except BadHand:
        raise
    except BadInput as error:
        raise BadHand(str(error), None, replaying.hand) from None
    return replaying.hand


class _Replay:
    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        self.hand = Hand(
            fields.game, fields.stakes, fields.stacks, fields.forced, from_elsewhere=fields.from_elsewhere
        )
        self._cards = WrittenCards(self.hand)
        self._mishaps = sorted(fields.mishaps, key=lambda mishap: mishap.after)
        # Those who have an sm line, in order, and whether the latest gave the hand up.
        self._has_mucked: dict[Seat, bool] = {}

    def follow(self, position: int, line: object) -> None:
        self._fumble_deals(position - 1)
        try:
            self._follow(position, line)
        except (BadInput, IllegalAction) as error:
            has_amounts = isinstance(error, IllegalAction) and error.reason.startswith("RAISE_TOO")
            unit = " Those are hundredths." if has_amounts and self._fields.unit != WHOLE else ""
            raise BadHand(f"{line!r:.60}: {error}{unit}", position, self.hand) from None

    def finish(self) -> None:
        hand, fields = self.hand, self._fields
        self._fumble_deals(len(fields.actions))
        hand.win_on_unseen_openers()
        if hand.awaits != "nothing":
            self._show_down()
        if self._mishaps:
            raise BadInput(f"The mishap {self._mishaps[0].kind} comes after the last action.")
        if fields.finishing_stacks is not None and fields.finishing_stacks != hand.stacks:
            stated, played = (
                [*map(fields.unit.written, each)] for each in (fields.finishing_stacks, hand.stacks)
            )
            raise BadInput(f"The finishing_stacks are {stated}, but the play gives {played}.")

    def _fumble_deals(self, actions_done: int) -> None:
        while self._mishaps and self._mishaps[0].after <= actions_done:
            self._cards.fumble_deal(self._mishaps.pop(0))

    def _follow(self, position: int, line: object) -> None:
        if not isinstance(line, str):
            raise BadInput('An action is a string, such as "p1 cc".')
        unit, mishaps = self._fields.unit, self._mishaps
        match line.partition("#")[0].split():
            case []:
                pass
            case ["d", "dh", who, *cards]:
                self._cards.deal(self._seat(who), _cards(cards))
            case ["d", "db", *cards]:
                self._cards.deal(None, _cards(cards))
            case ["d", *_]:
                raise BadInput('The dealer\'s actions are "d dh PLAYER CARDS" and "d db CARDS".')
            case [who, "f"]:
                self._bet(self._seat(who), FOLD)
            case [who, "cc" | "pb" as verb]:
                self._stay(self._seat(who), verb)
            case [who, "cbr", amount] if (chips := unit.read_text(amount)) is not None:
                self._bet(self._seat(who), Action("raise", chips))
            case [_, "cbr", *_]:
                raise BadInput(f"cbr takes the price that it makes. This hand is played in {unit.in_words}.")
            case [who, "sd", *cards]:
                fumbled = mishaps and mishaps[0].after == position and mishaps[0].kind in DRAW_KINDS
                self._cards.discard(self._seat(who), _cards(cards), mishaps.pop(0) if fumbled else None)
            case [who, "sm", *cards]:
                self._show(self._seat(who), [] if cards == ["-"] else _cards(cards), mucks=not cards)
            case [_, "f" | "cc" | "pb" as verb, *_]:
                raise BadInput(f"Nothing may follow {verb}, except a comment after #.")
            case [_, verb, *_]:
                raise BadInput(
                    f"There is no action {verb!r:.20}.{nearest(_IN_WORDS.get(verb, verb), _VERBS)}"
                )
            case _:
                raise BadInput('An action is a player and what they do, such as "p1 cc".')

    def _seat(self, word: str) -> Seat:
        seats, match = self.hand.seats, _PLAYER.fullmatch(word)
        if not match or int(match[1]) > len(seats):
            raise BadInput(f"There is no player {word!r:.20}: they are p1 to p{len(seats)}.")
        return seats[int(match[1]) - 1]

    def _stay(self, seat: Seat, verb: str) -> None:
        hand = self.hand
        awaits_bring_in = hand.stage == "betting" and hand.betting.awaits_bring_in
        if verb == "pb" and not awaits_bring_in:
            raise BadInput(f"No bring-in is due: {awaited(hand)}.")
        if verb == "cc" and awaits_bring_in:
            raise BadInput("The bring-in comes first: it is posted with pb, or completed with cbr.")
        self._bet(seat, CALL if seat.bet < hand.price else CHECK)

    def _bet(self, seat: Seat, action: Action) -> None:
        hand = self.hand
        if hand.turn is None:
            raise BadInput(f"{seat.name} cannot act: {awaited(hand)}.")
        if hand.lead_is_unknown:
            hand.lead_from(seat.player)
        if seat.player != hand.turn or not hand.options().look:
            hand.act(seat.player, action)
        elif action == FOLD:
            self._cards.look(seat)
        else:
            raise BadInput(
                f"{seat.name} looked at the wrong count of cards, and is out: write {seat.name} f."
            )

    def _show(self, seat: Seat, cards: Sequence[Card], *, mucks: bool) -> None:
        hand = self.hand
        hand.win_on_unseen_openers()
        no_more_betting = hand.round and hand.turn is None and sum(s.stack > 0 for s in hand.still_in) < 2
        if hand.stage not in ("showdown", "over") and not (no_more_betting and seat.is_in):
            raise BadInput(f"{seat.name} cannot show or muck: {awaited(hand)}.")
        self._cards.show(seat, cards)
        if seat.is_in:
            self._has_mucked.pop(seat, None)
            self._has_mucked[seat] = mucks

    def _show_down(self) -> None:
        """Hands with no sm line are shown last. A player whose rivals have all mucked need not show."""
        hand = self.hand
        has_mucked = self._has_mucked | {
            seat: False for seat in hand.still_in if seat not in self._has_mucked
        }
        kept = [seat for seat, mucked in has_mucked.items() if not mucked]
        ranked = [seat for seat in kept if hand.awaits == "showdown" and UNKNOWN not in seat.cards]
        if len(kept) > 1 or not self._has_mucked:
            if hand.awaits != "showdown":
                raise BadInput(f"The hand is cut off: {awaited(hand)}.")
            if unnamed := [seat for seat in kept if seat not in ranked and seat not in self._has_mucked]:
                cause = f"the showdown needs {unnamed[0].name}'s cards, and no sm line names them"
                raise BadInput(f"The hand is cut off: {cause}.")
            if not ranked:
                raise BadInput("No hand is shown for a pot, so it cannot be awarded.")
        elif not ranked:
            has_mucked = {seat: mucked for seat, mucked in has_mucked.items() if mucked}
        hand.show_down(
            {seat.player: hand.strengths(seat.cards) if seat in ranked else None for seat in has_mucked}
        )


def _cards(words: Sequence[str]) -> list[Card]:
    return parse_cards(" ".join(words))
