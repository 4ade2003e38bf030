"""A player's stream as lines for a person."""

from poque.cli.render.amounts import stakes_words
from poque.cli.render.tournaments import deal_lines, headline, level_words
from poque.v1 import table_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.event_pb2 import Event, HandEnded

_PLAIN_MOVES = {
    table_pb2.ACTION_KIND_FOLD: "folds",
    table_pb2.ACTION_KIND_CHECK: "checks",
    table_pb2.ACTION_KIND_DECLINE: "declines the cards",
    table_pb2.ACTION_KIND_LOOK: "looks, and is out",
}
_CHANGES_OF_STATE = (
    *(api.TOURNAMENT_CHANGE_STARTED, api.TOURNAMENT_CHANGE_BREAK),
    *(api.TOURNAMENT_CHANGE_PAUSED, api.TOURNAMENT_CHANGE_RESUMED),
)


class Narrator:
    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        self._entry = 0
        self._hand = table_pb2.HandView()
        # The highest bet of each round of this deal, which tells a bet from a raise.
        self._prices: dict[int, int] = {}

    def name(self, entry: int) -> str:
        return self._names.get(entry, f"Entry {entry}")

    def lines(self, event: Event) -> list[str]:
        match event.WhichOneof("kind"):
            case "welcome":
                tournament = event.welcome.tournament
                self._entry = next((entry.number for entry in event.welcome.entries), 0)
                missed = ["Some play was missed."] if event.welcome.gap else []
                return [*missed, f"{headline(tournament)}: {level_words(tournament.clock.level)}."]
            case "tournament":
                return self._news(event.tournament)
            case "table_state":
                view = event.table_state
                self._names.update({sitter.entry: sitter.name for sitter in view.sitters})
                self._see(view.hand)
                company = ", ".join(f"{each.name} {each.stack:,}" for each in view.sitters)
                return [f"Table {event.table}: {company}."]
            case "seating_changed":
                self._names.update({sitter.entry: sitter.name for sitter in event.seating_changed.sitters})
            case "hand_began":
                return ["", f"Hand {event.hand_began.number}"]
            case "hand_state":
                before = self._hand
                self._see(hand := event.hand_state)
                if (hand.game.name, hand.stakes) != (before.game.name, before.stakes):
                    return [f"  The game is {hand.game.name}: {stakes_words(hand.game, hand.stakes)}."]
            case "posted" if event.posted.stake != "ante":
                posted, stake = event.posted, event.posted.stake.replace("-", " ")
                return [f"  {self.name(posted.entry)} posts the {stake}, {posted.amount:,}."]
            case "cards_dealt" if faced := [card for card in event.cards_dealt.cards if card != "??"]:
                return [f"  {self.name(event.cards_dealt.entry)} is dealt {' '.join(faced)} face up."]
            case "cards_received":
                return [f"  You hold {' '.join(event.cards_received.cards)}."]
            case "acted":
                move = event.acted.move
                asides = " (out of time)" if move.timed_out else ""
                if (
                    move.kind in (table_pb2.ACTION_KIND_CALL, table_pb2.ACTION_KIND_RAISE)
                    and not event.acted.stack
                ):
                    asides += ", all-in"
                return [f"  {self.name(move.entry)} {self._move_words(move)}{asides}."]
            case "deal_passed":
                return ["  No one opens. All ante again."]
            case "mishap":
                return [f"  {event.mishap.description} {' '.join(event.mishap.cards)}".rstrip()]
            case "cards_shown":
                shown = event.cards_shown
                what = "his openers" if shown.openers else shown.description
                return [f"  {self.name(shown.entry)} shows {' '.join(shown.cards)}: {what}."]
            case "hand_ended":
                return self._winnings(event.hand_ended)
        return []

    def _see(self, hand: table_pb2.HandView) -> None:
        self._hand, self._prices = hand, {hand.round: hand.price}

    def _move_words(self, move: table_pb2.Move) -> str:
        if move.kind == table_pb2.ACTION_KIND_DRAW:
            return f"draws {move.amount}" if move.amount else "stands pat"
        if move.kind == table_pb2.ACTION_KIND_CALL:
            return f"calls {move.amount:,}"
        if move.kind == table_pb2.ACTION_KIND_RAISE:
            verb = "raises to" if self._prices.get(move.round) else "bets"
            self._prices[move.round] = move.amount
            return f"{verb} {move.amount:,}"
        return _PLAIN_MOVES.get(move.kind, "acts")

    def _winnings(self, ended: HandEnded) -> list[str]:
        if not any(pot.amount for pot in ended.pots):
            return ["  No one comes in, and the blind goes back."]
        return [
            f"  {self.name(share.entry)} wins {share.amount:,}{' from a side pot' if index else ''}."
            for index, pot in enumerate(ended.pots)
            for share in pot.shares
        ]

    def _news(self, news: api.TournamentEvent) -> list[str]:
        changed, entry = news.tournament_changed, news.entry_changed.entry
        if news.HasField("announcement"):
            return [f"The director says: {news.announcement.text}"]
        if news.HasField("final_deal"):
            return deal_lines(news.final_deal)
        if changed.change in _CHANGES_OF_STATE:
            return [f"{headline(changed.tournament)}."]
        if changed.change == api.TOURNAMENT_CHANGE_LEVEL:
            level = changed.tournament.clock.level
            return [f"Level {level.number}: {level_words(level)}."]
        if news.entry_changed.change == api.ENTRY_CHANGE_PLACED and entry.place > 1:
            return [
                f"{entry.name} is out in place {entry.place:,}{', for now' if entry.provisional else ''}."
            ]
        if news.entry_changed.change == api.ENTRY_CHANGE_MOVED and entry.number == self._entry:
            return [f"You are moved to table {entry.table}, seat {entry.seat}."]
        return []
