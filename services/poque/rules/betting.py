"""One round of betting: whose turn it is, what he may do, and for how much.

Each `why_not_…` gives the reason that forbids an action, or None. They serve both to offer and to refuse.
"""

from poque.rules.actions import Action, IllegalAction, Options
from poque.rules.events import Acted, Deed
from poque.rules.games import Game
from poque.rules.seat import SILENT, Seat
from poque.rules.stakes import Stakes
from poque.rules.streets import Street

_SENTENCES = {
    "CANNOT_FOLD_UNOPENED": "No one folds in an unopened jack pot: pass or open.",
    "MUST_BRING_IN": "The bring-in may not fold: post it, or complete the bet.",
    "MUST_OPEN": "A player who holds openers must open.",
    "MUST_OPEN_OR_FOLD": "There is no passing in this jack pot: open with openers, or fold without.",
    "CANNOT_CHECK": "There is a bet to meet: call, raise or fold.",
    "NO_CHECKING": "This game has no check: bet or fold.",
    "NOTHING_TO_CALL": "There is nothing to call.",
    "NO_OPENERS": "Opening takes a pair of jacks or better.",
    "NOT_ENOUGH_CHIPS": "A raise takes more chips than the call does: call or fold.",
    "RAISE_CAP_REACHED": "This round has had all the raises that the cap allows: call or fold.",
    "BETTING_NOT_REOPENED": "The price has not risen by a full increase since he spoke: call or fold.",
    "NO_ONE_TO_RAISE": "No opponent could put in more than the present price.",
}


class Betting:
    __slots__ = (
        *("_complete_to", "_first_blinds", "_from_elsewhere", "_full_increases", "_game", "_least"),
        *("_raise_cap", "_seats", "_spread_limit", "_twice_round", "awaits_bring_in", "leader", "price"),
        "unopened",
    )

    def __init__(
        self,
        game: Game,
        stakes: Stakes,
        seats: list[Seat],
        street: Street,
        price: int,
        leader: int,
        unopened: bool,
        has_bring_in: bool,
        from_elsewhere: bool,
    ) -> None:
        """`price` is the price of coming in, if the blinds have set one."""
        self._game = game
        self._seats = seats
        self._twice_round = seats + seats
        self._spread_limit = stakes.limit
        self._first_blinds = price > 0 and game.opening == "blinds"
        self._full_increases = 1 if price else 0
        self._raise_cap = None if from_elsewhere else game.raise_cap
        self._from_elsewhere = from_elsewhere
        self._complete_to = stakes.min_bet if has_bring_in else 0
        self.price = stakes.bring_in if has_bring_in else price
        self.leader = leader  # the last to bet or raise, or until then the first to speak
        self.unopened = unopened  # a jack pot that waits for openers
        self.awaits_bring_in = has_bring_in
        if game.limit == "spread":
            self._least = stakes.min_bet
        elif game.limit == "fixed":
            self._least = stakes.big_bet if street.big_bet else stakes.min_bet
        else:
            self._least = price if price > stakes.min_bet else stakes.min_bet

    def next_to_speak(self, start: int) -> Seat | None:
        """The first player from `start` leftwards who has a turn, or None if the round is over."""
        price = self.price
        for seat in self._twice_round[start:]:
            if seat.price_when_spoke < price and seat.is_in and seat.stack:
                break
        else:
            return None
        # The only player with chips has no turn once their bet equals or tops all the others.
        for other in self._seats:
            if other.is_in and other is not seat and (other.stack or other.bet > seat.bet):
                return seat
        return None

    def why_not_fold(self, seat: Seat) -> str | None:
        if not self.unopened:
            return "MUST_BRING_IN" if self.awaits_bring_in else None
        if self._game.opening == "jacks":
            return "CANNOT_FOLD_UNOPENED"
        return "MUST_OPEN" if seat.has_openers else None

    def why_not_check(self, seat: Seat) -> str | None:
        if seat.bet < self.price:
            return "CANNOT_CHECK"
        if self.unopened:
            return None if self._game.opening == "jacks" else "MUST_OPEN_OR_FOLD"
        return None if self._game.check or self._first_blinds else "NO_CHECKING"

    def why_not_call(self, seat: Seat) -> str | None:
        return None if seat.bet < self.price else "NOTHING_TO_CALL"

    def why_not_raise(self, seat: Seat) -> str | None:
        price, cap = self.price, self._raise_cap
        if self.unopened and seat.has_openers is False:
            return "NO_OPENERS"
        if seat.bet + seat.stack <= price:
            return "NOT_ENOUGH_CHIPS"
        if cap is not None and self._full_increases > cap:
            return "RAISE_CAP_REACHED"
        if seat.price_when_spoke != SILENT and not self._is_reopened(seat.price_when_spoke):
            return "BETTING_NOT_REOPENED"
        for other in self._seats:
            if other.is_in and other.bet + other.stack > price and other is not seat:
                return None
        return None if self.awaits_bring_in else "NO_ONE_TO_RAISE"

    def _is_reopened(self, price_when_spoke: int) -> bool:
        """Completing the bring-in reopens the betting to all, and nothing short of that does."""
        if price_when_spoke < self._complete_to:
            return self.price >= self._complete_to
        return self._is_full(self.price - price_when_spoke)

    def _is_full(self, increase: int) -> bool:
        return (2 * increase if self._game.limit == "fixed" else increase) >= self._least

    def raise_range(self, seat: Seat) -> tuple[int, int]:
        """The least and the most that he may make the price. All-in he may raise for less than the least."""
        limit, all_in = self._game.limit, seat.bet + seat.stack
        least = self._complete_to if self.price < self._complete_to else self.price + self._least
        if limit == "none":
            most = all_in
        elif limit == "spread":
            most = self.price + self._spread_limit
        elif limit == "fixed":
            most = least
        else:
            pot_after_calling = sum([other.put_in for other in self._seats]) + self.price - seat.bet
            most = max(least, self.price + pot_after_calling)
        return (least if least < all_in else all_in), (most if most < all_in else all_in)

    def options(self, seat: Seat) -> Options:
        least_to, most_to = (0, 0) if self.why_not_raise(seat) else self.raise_range(seat)
        if self.why_not_call(seat):
            check, call = not self.why_not_check(seat), 0
        else:
            owed = self.price - seat.bet
            check, call = False, owed if owed < seat.stack else seat.stack
        fold = not self.why_not_fold(seat)
        return Options(fold, check, call, least_to, most_to, self.awaits_bring_in)

    def take(self, seat: Seat, action: Action) -> Acted:
        """Carry out his action, or raise IllegalAction having changed nothing."""
        kind = action.kind
        deed: Deed
        if kind == "call":
            why_not, deed = self.why_not_call(seat), "bring-in" if self.awaits_bring_in else "call"
        elif kind == "raise":
            why_not = self.why_not_raise(seat)
            deed = "open" if self.unopened else "raise" if self.price else "bet"
            if self.price < self._complete_to == action.to:
                deed = "complete"
        elif kind == "check":
            why_not, deed = self.why_not_check(seat), "pass" if self.unopened else "check"
        elif kind == "fold":
            why_not, deed = self.why_not_fold(seat), "fold"
        else:
            raise IllegalAction("WRONG_KIND_OF_ACTION", "This is a turn to bet, not to draw.")
        if why_not:
            raise IllegalAction(why_not, _SENTENCES[why_not])
        if kind == "raise":
            self._raise_price(seat, action.to)
        chips = 0
        if kind != "fold" and seat.bet < self.price:
            chips = seat.pay(self.price - seat.bet)
            seat.bet += chips
        seat.price_when_spoke = self.price
        self.awaits_bring_in = False
        return Acted(seat.player, deed, chips, seat.bet, seat.stack)

    def _raise_price(self, seat: Seat, to: int) -> None:
        least, most = self.raise_range(seat)
        if not least <= to <= most and not (to < least and self._puts_all_opponents_all_in(seat, to)):
            allowed = f"exactly {least}" if least == most else f"from {least} to {most}"
            raise IllegalAction(
                "RAISE_TOO_SMALL" if to < least else "RAISE_TOO_LARGE",
                f"The price may be made {allowed}, not {to}.",
            )
        increase = to - self.price
        if self.price < self._complete_to:
            self._full_increases += to == self._complete_to
        elif self._is_full(increase):
            self._full_increases += 1
            if self._game.limit in ("pot", "none"):
                self._least = increase
        self.price, self.leader = to, seat.player
        self.unopened = False

    def _puts_all_opponents_all_in(self, seat: Seat, to: int) -> bool:
        """Other rooms write a raise as no more than anyone could call."""
        most = max([other.bet + other.stack for other in self._seats if other.is_in and other is not seat])
        return self._from_elsewhere and self.price < to == most
