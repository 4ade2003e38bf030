"""A hand whose cards are named by a history. It is abandoned at its first error."""

from collections.abc import Sequence

from poque.errors import BadInput
from poque.history.fields import Fields, WrittenMishap
from poque.history.possible_cards import Tally
from poque.rules import events as ev
from poque.rules.actions import CALL, CHECK, Action
from poque.rules.cards import UNKNOWN, Card
from poque.rules.mishaps import DRAW_KINDS, MOST_MISDEALS
from poque.rules.play import Play
from poque.rules.seat import Seat

MUCKED = -1  # the strength of a hand that its holder threw away unseen


class ToldHand(Play):
    def __init__(self, fields: Fields) -> None:
        self._misdeals = 0
        self._lead_is_unknown = False
        self._fumbles: dict[int, WrittenMishap] = {}  # of the draw, by player
        self._have_shown: set[int] = set()
        super().__init__(fields.game, fields.stakes, fields.stacks, straddle=fields.straddle)

    @property
    def awaited(self) -> str:
        """What comes next, in words."""
        if self.turn is not None:
            return f"it is p{self.turn + 1}'s turn to {'draw' if self.stage == 'draw' else 'speak'}"
        if seat := self._next_to_get_cards():
            return f"{seat.name} is to be dealt {_cards(self._count_due(seat))}"
        return "the hand is over"

    def deal(self, player: int, cards: Sequence[Card]) -> None:
        seat = self._next_to_get_cards()
        if seat is None or seat.player != player:
            raise BadInput(f"No cards are due to p{player + 1}: {self.awaited}.")
        if len(cards) != self._count_due(seat):
            raise BadInput(f"{seat.name} is due {_cards(self._count_due(seat))}, not {len(cards)}.")
        self._take(seat, cards)
        faced = tuple(cards[-1:]) if self.game.form == "stud" else ()
        seat.cards += cards
        seat.faced += faced
        self.events.append(ev.Dealt(player, tuple(cards), faced, 0))
        if self.stage == "draw":
            self._carry_on_drawing()
            return
        del self._to_deal[0]
        if not self._to_deal:
            self._begin_round()

    def check_or_call(self, player: int) -> None:
        self.bet(player, CALL if self.seats[player].bet < self.price else CHECK)

    def bet(self, player: int, action: Action) -> None:
        if self.turn is None:
            raise BadInput(f"p{player + 1} cannot act: {self.awaited}.")
        if self._lead_is_unknown:
            self._lead_is_unknown = False
            self._carry_on_betting(player)
        self.act(player, action)

    def discard(self, player: int, cards: Sequence[Card], fumble: WrittenMishap | None) -> None:
        if self.stage != "draw" or not self.draw.to_discard:
            raise BadInput(f"p{player + 1} cannot discard: {self.awaited}.")
        if self.turn is None:
            self.turn = self.draw.to_discard[0].player  # other writers put all the discards first
        if len(cards) > 5:
            raise BadInput(f"A player may discard up to five cards, not {len(cards)}.")
        if player == self.turn:
            self._tally.before_discard(self.seats[player], cards)
        if fumble:
            exposed = len(fumble.cards) if fumble.kind == "exposed-in-draw" else 1
            if fumble.player != player or not 0 < exposed <= len(cards):
                raise BadInput(f"The mishap {fumble.kind} does not fit this discard.")
            self._fumbles[player] = fumble
            if fumble.kind == "exposed-in-draw":
                self.draw.late[self.seats[player]] = exposed
        self.act(player, Action("discard", cards=tuple(cards)))

    def show(self, player: int, cards: Sequence[Card]) -> None:
        """Every hand still in is shown anyway, so this only names cards that the history hid."""
        self._win_on_unseen_openers()
        seat = self.seats[player]
        no_more_betting = self.round and self.turn is None and sum(s.stack > 0 for s in self.still_in) < 2
        if self.stage not in ("showdown", "over") and not (no_more_betting and seat.is_in):
            raise BadInput(f"{seat.name} cannot show his cards: {self.awaited}.")
        self._have_shown.add(player)
        is_opener = player == self.opener
        if is_opener and set(cards) <= {*self.opening_cards, UNKNOWN} and not set(cards) <= set(seat.cards):
            return  # openers that he split
        self._tally.show(seat, cards)
        if is_opener and UNKNOWN in self.opening_cards and not seat.drew:
            self.opening_cards = tuple(seat.cards[: len(self.opening_cards)])
            if UNKNOWN not in self.opening_cards and not self.ranking.opens(self.opening_cards):
                raise BadInput(f"{seat.name} opened without a pair of jacks or better.")

    def fumble_deal(self, mishap: WrittenMishap) -> None:
        if mishap.kind in ev.MISDEALS:
            self._misdeals += 1
            fits = self.round == 0 and not self.seats[0].cards and self._misdeals <= MOST_MISDEALS
        else:
            held = () if mishap.player is None else self.seats[mishap.player].cards
            fits = mishap.kind not in DRAW_KINDS and bool(held) and set(mishap.cards) <= set(held)
        if not fits:
            raise BadInput(f"The mishap {mishap.kind} cannot come after {mishap.after} actions.")
        self.events.append(ev.Mishap(mishap.kind, mishap.player, mishap.cards))

    def finish(self) -> None:
        """The history has no more actions."""
        self._win_on_unseen_openers()
        if self.awaits == "showdown":
            self.settle([self._strength(seat) for seat in self.still_in])
        if self.awaits != "nothing":
            raise BadInput(f"The hand is cut off: {self.awaited}.")
        if any(isinstance(e, ev.Awarded) and e.why == "split" and e.strength == MUCKED for e in self.events):
            raise BadInput("No hand is shown for a pot, so it cannot be awarded.")

    def _strength(self, seat: Seat) -> int:
        if UNKNOWN not in seat.cards:
            return self.ranking.strength(seat.cards)
        if seat.player in self._have_shown:
            return MUCKED
        raise BadInput(
            f"The hand is cut off: the showdown needs {seat.name}'s cards, and no sm line names them."
        )

    def _win_on_unseen_openers(self) -> None:
        """The last player in a forced jack pot who does not fold must have had openers."""
        if self.stage == "betting" and len(self.still_in) == 1 and self.still_in[0].has_openers is None:
            self.still_in[0].has_openers = True
            self._last_player()

    def _best_showing(self) -> int:
        if any(UNKNOWN in seat.cards[1:] for seat in self.still_in):
            self._lead_is_unknown = True
            return 0
        return super()._best_showing()

    def _deal(self, seats: list[Seat]) -> None:
        self._to_deal = seats.copy()
        if self.round == 0:
            self._tally = Tally(self.game)

    def _next_to_get_cards(self) -> Seat | None:
        if self.awaits != "pack":
            return None
        return self.draw.next_to_serve() if self.stage == "draw" else self._to_deal[0]

    def _count_due(self, seat: Seat) -> int:
        if self.stage == "draw":
            return self.draw.owed(seat)
        return 5 if self.game.form != "stud" else 1 if self.round else 2

    def _take(self, seat: Seat, cards: Sequence[Card]) -> None:
        tally, is_draw = self._tally, self.stage == "draw"
        if is_draw and self.draw.is_replacing() and any(isinstance(e, ev.Reshuffled) for e in self.events):
            # A late replacement passes over his own reshuffled discards, so counting cannot tell whether
            # the stock was spent again. Allow for it.
            tally.reshuffle(self.muck)
        for card in cards:
            if is_draw and tally.is_spent:
                tally.reshuffle(self.muck)
                self.events.append(ev.Reshuffled(tally.in_stock))
            tally.take(seat, card)

    def _serve(self, seat: Seat) -> bool:
        fumble = self._fumbles.get(seat.player)
        if fumble and fumble.kind != "exposed-in-draw":
            count = len(seat.discards) + (1 if fumble.kind == "too-many" else -1)
            self.events.append(ev.Mishap(fumble.kind, seat.player, count=count))
            if fumble.looked is not None and seat.stack:
                self.draw.miscount, self.awaits, self.turn = count, "action", seat.player
                return False
            self.events.append(ev.Declined(seat.player))
            del self._fumbles[seat.player]
        if self.draw.owed(seat):
            self.awaits, self.turn = "pack", None
            return False
        if exposure := self._fumbles.pop(seat.player, None):
            for card in exposure.cards:
                self._take(seat, [card])
                self._tally.put_at_bottom(card)
            self.events.append(ev.Mishap(exposure.kind, seat.player, exposure.cards, len(exposure.cards)))
        return True

    def _answer_miscount(self, seat: Seat, action: Action) -> None:
        if action.kind != "fold":
            raise BadInput(
                f"{seat.name} looked at the wrong count of cards, so he is out: write {seat.name} f."
            )
        cards = self._fumbles.pop(seat.player).looked or ()
        self.draw.miscount = None
        self._take(seat, cards)
        self._looks(seat, cards, 0)


def _cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"
