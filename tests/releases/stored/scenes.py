"""The moments at which tournaments are stopped, and how each is reached."""

from collections.abc import Callable
from typing import NamedTuple

from poque.v1 import table_pb2
from poque.v1 import tournament_pb2 as api
from tests.releases.stored.club import steady

HOUR = {"seconds": 3600}
# No clock runs out while a test waits. After a long first level, the stakes end it in a few hands.
USUAL = {
    "pace": "fast",
    "clock": {"turn": HOUR},
    "levels": [{"duration": HOUR}],
    "structure": {"level_hands": 1, "rise": 8},
    "prizes": {"buy_in": 11, "shares": [70, 30]},
}


class Scene(NamedTuple):
    game: str
    players: int
    reach: Callable
    # Whether it starts before the platform's one clean stop, which replaces each journal with a snapshot.
    snapshot: bool = False
    settings: dict | None = None
    rules: dict | None = None


def hold(when, otherwise=lambda turn: turn.stay()):
    """Plays on until a turn that fits, which stays open."""

    def reach(tournament):
        tournament.play(lambda turn: None if when(turn) else otherwise(turn))
        assert tournament.held, "it ended before its moment came: pin again"

    return reach


def _facing_a_raise(hand):
    def when(turn):
        return turn.hand.number >= hand and _was_raised(turn) and turn.to_call

    return hold(when, lambda turn: turn.stay() if _was_raised(turn) else turn.bet())


def _was_raised(turn):
    return any(move.kind == table_pb2.ACTION_KIND_RAISE for move in turn.moves)


def _draw_after(players, cards):
    return hold(
        lambda turn: turn.is_draw and sum(each.HasField("drew") for each in turn.hand.players) == players,
        _drawing(cards),
    )


def _drawing(cards):
    return lambda turn: turn.draw(turn.cards[:cards]) if turn.is_draw else turn.stay()


def _second_and_third_go_all_in(turn):
    """And lose or win it all, since no one else stays."""
    return turn.bet(10**9) if turn.me.entry in (2, 3) else turn.default()


def _passed_jack_pot(tournament):
    def has_passed_twice(turn):
        return turn.me.put_in == 3 * turn.stakes.ante and turn.moves

    hold(has_passed_twice, lambda turn: turn.default())(tournament)


def _empty_seat(tournament):
    """The blinds go once round the table after a player has left it."""
    hold(lambda turn: len(turn.hand.players) < 5, _second_and_third_go_all_in)(tournament)
    _, turn = tournament.held.pop()
    _facing_a_raise(turn.hand.number + 5)(tournament)


def _hand_for_hand(tournament):
    """One table has played its hand, and waits for the other."""
    slow = [entry.number for entry in tournament.seated() if entry.table == 2]
    tournament.play(
        lambda turn: None if turn.me.entry in slow else turn.stay(),
        until=lambda: tournament.held and tournament.read().counts.hands,
    )
    assert tournament.read().hand_for_hand


def _rebuy_offer(tournament):
    hold(lambda turn: turn.hand.number == 2, _second_and_third_go_all_in)(tournament)
    assert any(entry.state == api.ENTRY_STATE_REBUY_OFFERED for entry in tournament.seated()), "pin again"
    tournament.ask("TakeAddOn", "Ann")


def _final_deal(tournament):
    deal = tournament.ask("ProposeFinalDeal", "Ann", method=api.FINAL_DEAL_METHOD_ICM).final_deal
    tournament.play(steady, until=lambda: tournament.read().final_deal.shares)
    tournament.ask("AnswerFinalDeal", "Ann", number=deal.number, accept=True)


def _break(tournament):
    tournament.play(steady, until=lambda: tournament.read().state == api.TOURNAMENT_STATE_ON_BREAK)


def _pause(tournament):
    tournament.direct("Announce", text="Back in ten minutes.")
    tournament.direct("PauseTournament", reason="The lamp went out.")
    tournament.play(steady, until=lambda: tournament.read().counts.hands)


def _straddle(tournament):
    for entry in tournament.seated():
        tournament.ask("SetStandingChoices", entry.name, choices={"straddle": True, "age_blind": 30})
    _facing_a_raise(3)(tournament)


def run_out_the_stock(tournament):
    """The last step to "reshuffle", for when the dealer has been stopped."""
    player, turn = tournament.held.pop()
    tournament.act(player, turn, turn.draw(turn.cards))


_LEFT_TO_DEFAULTS = [
    {},
    {"blind": 60},
    {"game": {"name": "stud-1864"}},
    {"game": {"name": "modern-draw"}, "big_blind": 500},
    {"game": {"name": "all-jacks"}},
    {"game": {"name": "modern-stud"}, "min_bet": 2000},
]

SCENES = {
    "bet": Scene("draw-1895", 4, _straddle, snapshot=True),
    "bet in stud": Scene(
        "modern-stud",
        2,
        hold(lambda turn: turn.hand.number == 2 and turn.hand.round == 3),
        settings={"house_bots": {"counts": {"caller": 2}}},
    ),
    "draw": Scene("jokers-wild", 4, _draw_after(2, cards=3), settings={"seating": "first-jack"}),
    "miscount": Scene(
        "draw-1872", 5, hold(lambda turn: turn.is_miscount, _drawing(2)), rules={"mishaps": "0.2"}
    ),
    # Six hands leave nine cards to serve, so the second player to take five runs out the stock.
    "reshuffle": Scene("stripped", 6, _draw_after(1, cards=5)),
    "after a reshuffle": Scene("stripped", 6, _draw_after(3, cards=5), snapshot=True),
    "passed jack pot": Scene("all-jacks", 3, _passed_jack_pot, snapshot=True),
    "empty seat": Scene("modern-draw", 5, _empty_seat),
    "empty seat after a snapshot": Scene("modern-draw", 5, _empty_seat, snapshot=True),
    "default stakes": Scene(
        "draw-1858",
        3,
        _facing_a_raise(2),
        snapshot=True,
        settings={"levels": _LEFT_TO_DEFAULTS, "structure": {"level_hands": 1}},
    ),
    "hand for hand": Scene(
        "bluff", 4, _hand_for_hand, settings={"seats": 3, "prizes": {"buy_in": 11, "shares": [50, 30, 20]}}
    ),
    "rebuy offer": Scene(
        "modern-draw",
        4,
        _rebuy_offer,
        settings={"levels": [], "rebuys": {"levels": 1, "most": 1}, "add_on": {"chips": 5000}},
    ),
    "final deal": Scene("twenty-card", 3, _final_deal, snapshot=True),
    "break": Scene("stud-1864", 3, _break, settings={"levels": [{"hands": 1, "break_duration": HOUR}]}),
    "pause": Scene("draw-1864", 3, _pause, snapshot=True, settings={"levels": [{"hands": 2}]}),
}
