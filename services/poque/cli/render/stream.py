"""A player's stream as lines for a person."""

from collections import defaultdict
from collections.abc import Sequence

from poque.cli.naming import by_entry
from poque.cli.render.amounts import stakes_words
from poque.cli.render.chat import chat_words
from poque.cli.render.tournaments import deal_lines, headline, level_words
from poque.rules.games import variant_of
from poque.v1 import game_pb2, table_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.event_pb2 import CardsShown, Event, HandEnded, Pot
from poque.wire.game import game_from_proto

_PLAIN_MOVES = {
    table_pb2.ACTION_KIND_FOLD: "folds",
    table_pb2.ACTION_KIND_CHECK: "checks",
    table_pb2.ACTION_KIND_DECLINE: "declines the cards",
    table_pb2.ACTION_KIND_LOOK: "looks, and is out",
}
_CHANGES_OF_STATE = (
    api.TOURNAMENT_CHANGE_STARTED,
    api.TOURNAMENT_CHANGE_PAUSED,
    api.TOURNAMENT_CHANGE_RESUMED,
)


class Narrator:
    def __init__(self) -> None:
        self._met: dict[int, str] = {}
        self._names: dict[int, str] = {}
        self._entry = 0
        self._hand = table_pb2.HandView()
        # The highest bet of each round of this deal, which tells a bet from a raise.
        self._prices: dict[int, int] = {}
        # By entry and round, as a move has only the whole bet and a call is of what it adds.
        self._bets: dict[tuple[int, int], int] = {}
        self._board: list[str] = []
        self._sitting_out: set[int] = set()

    @property
    def game(self) -> game_pb2.Game | None:
        """That of the latest hand."""
        return self._hand.game if self._hand.HasField("game") else None

    def name(self, entry: int) -> str:
        return self._names.get(entry, f"Entry {entry}")

    def _meet(self, sitters: Sequence[table_pb2.Sitter]) -> None:
        self._met |= {sitter.entry: sitter.name for sitter in sitters}
        self._names = by_entry(self._met)
        self._sitting_out = {sitter.entry for sitter in sitters if sitter.sitting_out}

    def lines(self, event: Event) -> list[str]:
        match event.WhichOneof("kind"):
            case "welcome":
                tournament = event.welcome.tournament
                self._entry = next((entry.number for entry in event.welcome.entries), 0)
                missed = ["Some play was missed."] if event.welcome.gap else []
                return [*missed, f"{headline(tournament)}: {level_words(tournament.clock.level)}."]
            case "tournament":
                return self._news(event.tournament)
            case "chat":
                return [chat_words(event.chat)]
            case "table_state":
                view = event.table_state
                self._meet(view.sitters)
                self._see(view.hand)
                company = ", ".join(f"{self.name(each.entry)} {each.stack:,}" for each in view.sitters)
                return [f"Table {event.table}: {company}.", *self._board_lines()]
            case "seating_changed":
                self._meet(event.seating_changed.sitters)
            case "hand_began":
                self._board = []
                return ["", f"Hand {event.hand_began.number}"]
            case "hand_state":
                before = self._hand
                self._see(hand := event.hand_state)
                if (hand.game.name, hand.stakes) != (before.game.name, before.stakes):
                    return [f"  The game is {hand.game.name}: {stakes_words(hand.game, hand.stakes)}."]
                if hand.phase == table_pb2.PHASE_DRAW and (hand.phase, hand.round) != (
                    before.phase,
                    before.round,
                ):
                    return _which_draw(hand)
            case "posted" if event.posted.stake != "ante":
                posted, stake = event.posted, event.posted.stake.replace("-", " ")
                return [f"  {self.name(posted.entry)} posts the {stake}, {posted.amount:,}."]
            case "cards_dealt" if faced := [card for card in event.cards_dealt.cards if card != "??"]:
                return [f"  {self.name(event.cards_dealt.entry)} is dealt {' '.join(faced)} face up."]
            case "board_dealt":
                self._board += event.board_dealt.cards
                return self._board_lines()
            case "cards_received":
                return [f"  You hold {' '.join(event.cards_received.cards)}."]
            case "acted":
                move = event.acted.move
                forced = "sitting out" if move.entry in self._sitting_out else "out of time"
                asides = f" ({forced})" if move.timed_out else ""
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
                return [f"  {self.name(event.cards_shown.entry)} {_shown_words(event.cards_shown)}."]
            case "cards_mucked":
                return [f"  {self.name(event.cards_mucked.entry)} mucks."]
            case "hand_ended":
                return self._winnings(event.hand_ended)
        return []

    def _see(self, hand: table_pb2.HandView) -> None:
        self._hand, self._prices, self._board = hand, {hand.round: hand.price}, list(hand.board)
        self._bets = {(player.entry, hand.round): player.bet for player in hand.players}

    def _board_lines(self) -> list[str]:
        return [f"  The board is {' '.join(self._board)}."] if self._board else []

    def _move_words(self, move: table_pb2.Move) -> str:
        if move.kind == table_pb2.ACTION_KIND_DRAW:
            return f"draws {move.amount}" if move.amount else "stands pat"
        if move.kind == table_pb2.ACTION_KIND_CHECK and self._hand.needs_openers:
            return "passes"
        added = move.amount - self._bets.get((move.entry, move.round), 0)
        if move.kind in (table_pb2.ACTION_KIND_CALL, table_pb2.ACTION_KIND_RAISE):
            self._bets[move.entry, move.round] = move.amount
        if move.kind == table_pb2.ACTION_KIND_CALL:
            return f"{'brings it in for' if move.bring_in else 'calls'} {added:,}"
        if move.kind == table_pb2.ACTION_KIND_RAISE:
            price, stakes = self._prices.get(move.round, 0), self._hand.stakes
            verb = "opens for" if self._hand.needs_openers else "raises to" if price else "bets"
            if stakes.bring_in and move.round == 1:
                verb = "completes to" if move.amount == stakes.min_bet else "raises to"
            self._prices[move.round] = move.amount
            return f"{verb} {move.amount:,}"
        return _PLAIN_MOVES.get(move.kind, "acts")

    def _winnings(self, ended: HandEnded) -> list[str]:
        if not any(pot.amount for pot in ended.pots):
            return ["  No one comes in, and the blind goes back."]
        return [
            f"  {self.name(share.entry)} wins {share.amount:,}{_source_words(pot)}."
            for pot in ended.pots
            for share in pot.shares
        ]

    def _news(self, news: api.TournamentEvent) -> list[str]:
        changed, entry = news.tournament_changed, news.entry_changed.entry
        if news.HasField("announcement"):
            return [f"The director says: {news.announcement.text}"]
        if news.HasField("final_deal"):
            return deal_lines(news.final_deal)
        level = changed.tournament.clock.level
        if changed.change == api.TOURNAMENT_CHANGE_BREAK:
            return [
                f"{headline(changed.tournament)}.",
                f"Level {level.number} follows: {level_words(level)}.",
            ]
        if changed.change in _CHANGES_OF_STATE:
            return [f"{headline(changed.tournament)}."]
        if changed.change == api.TOURNAMENT_CHANGE_ROUND:
            return [f"Round {changed.tournament.round} begins, with fresh stacks."]
        if changed.change == api.TOURNAMENT_CHANGE_LEVEL:
            return [f"Level {level.number}: {level_words(level)}."]
        if news.entry_changed.change == api.ENTRY_CHANGE_PLACED and entry.place > 1:
            name = self._names.get(entry.number, entry.name)
            return [f"{name} is out in place {entry.place:,}{', for now' if entry.provisional else ''}."]
        if news.entry_changed.change == api.ENTRY_CHANGE_MOVED and entry.number == self._entry:
            return [f"You are moved to table {entry.table}, seat {entry.seat}."]
        return []


class StreamNarrator:
    """In a league it keeps each match's lines back, so that a hand is told in one piece."""

    def __init__(self) -> None:
        self._own = Narrator()
        self._is_league = False
        self._matches: defaultdict[int, Narrator] = defaultdict(Narrator)
        self._kept: defaultdict[int, list[str]] = defaultdict(list)

    @property
    def game(self) -> game_pb2.Game | None:
        return self._own.game

    def at(self, table: int) -> Narrator:
        return self._matches[table] if self._is_league and table else self._own

    def lines(self, event: Event) -> list[str]:
        for told in (event.welcome, event.tournament.tournament_changed):
            if told.HasField("tournament"):
                self._is_league = told.tournament.settings.HasField("league")
        if self._is_league and event.tournament.entry_changed.change == api.ENTRY_CHANGE_PLACED:
            return []  # no one goes out of a league
        lines = self.at(event.table).lines(event)
        if self.at(event.table) is self._own or event.WhichOneof("kind") in ("chat", "table_state"):
            return lines
        if not event.HasField("hand_began"):
            self._kept[event.table] += lines
        return self.kept_lines(event.table, event.hand_ended.number) if event.HasField("hand_ended") else []

    def kept_lines(self, table: int, hand: int) -> list[str]:
        """What has not yet been told of a match's hand, under a heading."""
        return ["", f"Table {table}, hand {hand}", *self._kept.pop(table, [])] if self._is_league else []


def _which_draw(hand: table_pb2.HandView) -> list[str]:
    form = variant_of(game_from_proto(hand.game)).form
    number = sum(street.draw for street in form.streets[: hand.round + 1])
    return [f"  Draw {number} of {form.draws}."] if form.draws > 1 else []


def _shown_words(shown: CardsShown) -> str:
    cards = " ".join(shown.cards)
    if shown.early:
        return f"turns up {cards}, with cards to come"
    low = f", and for low {shown.low_description}" if shown.low_description else ""
    return f"shows {cards}: {'the openers' if shown.openers else shown.description}{low}"


def _source_words(pot: Pot) -> str:
    if pot.half:
        return f" from the {pot.half} half of {'a side' if pot.number else 'the'} pot"
    return " from a side pot" if pot.number else ""
