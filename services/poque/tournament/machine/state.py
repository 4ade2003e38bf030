"""Everything that a tournament knows. The fields are stored (see stored/shapes.py); the rest is rebuilt."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from operator import itemgetter

from poque.plan import Level, Plan
from poque.plan.absence import ABSENT_AFTER_TIMEOUTS
from poque.plan.changes import SettingChange, spell_changes
from poque.plan.league import League
from poque.plan.win_rates import MatchSums
from poque.rules import versions
from poque.tournament.machine.floor import Floor
from poque.tournament.machine.outbox import Change, EntryNews, News, Outbox, RecordLine, Why
from poque.tournament.machine.scoreboard import Figures, Scoreboard
from poque.tournament.machine.seeded_random import SeededRandom

IDLE_HANDS_A_PLAYER = 50

# Orders the players who are out: the later, and then the greater, places higher. Equal ones tie.
Finish = tuple[int, int]
_FINISH = itemgetter(0)


class Phase(StrEnum):
    REGISTERING = "registering"
    PLAYING = "playing"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class DealMethod(StrEnum):
    ICM = "icm"
    CHIPS = "chips"


class SeatState(StrEnum):
    OWED = "owed"
    GIVEN = "given"
    POINTS = "points"


class DealState(StrEnum):
    PROPOSED = "proposed"
    AGREED = "agreed"
    DECLINED = "declined"
    LAPSED = "lapsed"


@dataclass(frozen=True, slots=True)
class Abilities:
    """What a client has declared that it can play. With nothing declared, the games of the first release."""

    games: tuple[str, ...] = ()
    any_game: bool = False
    leagues: bool = False


@dataclass(slots=True)
class Entry:
    """One player's part in the tournament, through all his re-entries."""

    number: int
    name: str
    account_id: str = ""  # a house bot has none
    bot: bool = False
    strategy: str = ""
    crew: int = 0
    in_field: bool = True  # false for one who left before the start, or as a no-show
    withdrawn: bool = False
    disqualified: bool = False
    revoked: bool = False  # the token, since they entered
    has_connected: bool = False  # by a player's stream, and not too early to count
    connected_ms: int | None = None  # when their latest stream opened, if that is known
    no_show: bool = False  # taken out for not connecting, or to be when the hand ends
    table: int = 0
    seat: int = 0
    tables: list[int] = field(default_factory=list)  # in a league, of the matches that are not over
    chips: int = 0  # as of his last finished hand
    chips_bought: int = 0  # paid for, and waiting for his hand to end
    time_bank_ms: int = 0
    timeouts: int = 0  # in a row
    turns_timed_out: int = 0  # in all
    turns_refused: int = 0
    returns: int = 0  # how often he has said that he is back
    absent_since: int = 0  # the clock's `levels_begun` at the time
    sitting_out: bool = False  # by choice, and so until they say that they are back
    straddle: bool = False
    age_blind: int = 0
    always_show: bool = False
    abilities: Abilities | None = None  # of the player's latest client, if any has registered or joined
    posted_in: int = 0  # if they had the big blind or the age in their latest hand, that hand's serial
    points_paid: int = 0  # in all, of which the next two are parts
    fees_paid: int = 0
    bounties_paid: int = 0
    bounty: int = 0  # on their head now
    bounty_pooled: int = 0  # what has gone from their head to the pool
    bounties: int = 0  # won, and paid
    knockouts: int = 0
    put_out_by: tuple[int, ...] = ()  # the entries that last took their last chip, in order
    re_entries: int = 0
    rebuys: int = 0
    add_on: bool = False
    proposed_in: int = 0  # the clock's `levels_begun` when he last proposed a final deal
    finish: Finish | None = None
    prize: int = 0  # set when it is paid
    own_bounty: int = 0  # the part of `bounties` that they took off their own head at the end
    adjustment: int = 0  # by the director, after the end

    @property
    def net(self) -> int:
        """What play has made of the player's balance. A house bot's is part of the house's."""
        return self.prize + self.bounties - self.points_paid

    @property
    def absent(self) -> bool:
        return self.timeouts >= ABSENT_AFTER_TIMEOUTS

    @property
    def removed(self) -> bool:
        return self.withdrawn or self.disqualified

    @property
    def all_tables(self) -> list[int]:
        return [self.table] if self.table else self.tables


@dataclass(slots=True)
class Hand:
    """A hand that has been ordered, and whose result has not come."""

    level: int
    players: list[int]  # from the dealer's left
    not_before_ms: int
    no_small_blind: bool = False
    dead_button: int = 0  # the button's seat, if no one there is dealt in
    bank_change_ms: int = 0  # what the director has since added to every time bank


@dataclass(slots=True)
class Posts:
    """Where a table's latest forced bets came from."""

    opening: str
    seat: int  # of the big blind, or the age
    seat_before: int  # of the small blind, even an empty one, or of the age's dealer


@dataclass(slots=True)
class Table:
    number: int
    seats: list[int]  # the entry in each seat, clockwise, or 0
    size: int = 0
    version: int = 0  # rises whenever the table is told who sits there
    deal_from: int | None = None  # the first player from this index of `seats` on deals next
    posts: Posts | None = None  # none if it starts afresh
    hands_dealt: int = 0
    level_hands: int = 0  # dealt in this level
    hand: Hand | None = None
    rest_until_ms: int = 0
    redraws_seen: int = 0
    newcomers: list[int] = field(default_factory=list)  # waiting to be seated by the first jack
    leavers: list[int] = field(default_factory=list)  # to be taken out when the hand ends


@dataclass(slots=True)
class Clock:
    """Times here are the tournament's own, which stands still in a pause and skips an outage."""

    lost_ms: int = 0  # how far it is behind the wall clock
    paused_at_ms: int | None = None  # by the wall clock
    running_since_ms: int = 0  # by the wall clock; no outage before this is still to be given back
    level: int = 1
    furthest_level: int = 1  # going back a level reopens nothing
    levels_begun: int = 0
    level_ends: int | None = None  # for a level in time
    level_hands: int | None = None  # for a level in hands, each table's share
    break_ends: int | None = None
    next_redraw: int | None = None
    redraws: int = 0


@dataclass(slots=True)
class RebuyOffer:
    lapses: int
    finish: Finish  # his, should he not take it


@dataclass(slots=True)
class FinalDeal:
    number: int
    method: DealMethod
    proposer: int
    accepted: list[int]
    state: DealState = DealState.PROPOSED
    # The terms, most chips first. They are reckoned once no hand is in play.
    chips: dict[int, int] = field(default_factory=dict)
    prizes: dict[int, int] = field(default_factory=dict)
    lapses: int | None = None


@dataclass(slots=True)
class Match:
    """One table of a shootout's round."""

    players: list[int]  # who began it, in order of seat
    winner: int = 0


@dataclass(slots=True)
class Round:
    serial: int
    matches: dict[int, Match]  # by table, in the order of the draw
    closed: bool = False  # whether the places of those who went out in it are final

    @property
    def tie(self) -> Finish:
        """That of everyone who loses their chips in it."""
        return self.serial, 0


@dataclass(slots=True)
class Side:
    """One player's clocks and faults in one match of a league."""

    entry: int
    thinking_ms: int
    time_bank_ms: int
    timeouts: int = 0  # in a row
    turns_timed_out: int = 0
    turns_refused: int = 0


@dataclass(slots=True)
class LeagueMatch:
    """Its figures are those of the first side, who entered first."""

    table: int
    sides: tuple[Side, Side]
    chips: int = 0
    sums: MatchSums = field(default_factory=MatchSums)  # secret, for they move with each hand's luck
    shown: MatchSums = field(default_factory=MatchSums)  # the sums as of the latest whole block of hands
    moments: list[Figures] = field(default_factory=list)  # some of the scores that were shown

    def side_of(self, entry: int) -> Side:
        return self.sides[entry != self.sides[0].entry]


@dataclass(slots=True)
class WonSeat:
    """In a satellite's target."""

    state: SeatState = SeatState.OWED
    reason: str = ""  # why it is paid as points


@dataclass(slots=True)
class Correction:
    """A line of the record that was written after the end."""

    number: int
    time_ms: int
    kind: str
    actor: str
    entry: int
    text: str
    reason: str


@dataclass(slots=True)
class Counts:
    entrants: int = 0
    house_bots: int = 0  # among the entrants
    seated: int = 0
    re_entries: int = 0
    rebuys: int = 0
    add_ons: int = 0
    chips_issued: int = 0
    chips_removed: int = 0
    tables_at_start: int = 0
    hands: int = 0
    actions: int = 0
    first_deal_ms: int | None = None
    last_hand_ms: int | None = None
    # The last number given to each of these.
    table: int = 0
    crew: int = 0
    serial: int = 0
    record_line: int = 0


@dataclass
class Tournament:
    id: str
    plan: Plan
    random: SeededRandom
    created_ms: int
    series_id: str = ""
    due_ms: int | None = None
    challenge: bool = False  # rule 9.5
    started_ms: int | None = None
    ended_ms: int | None = None
    rules_version: int = 0  # the one that it started under, and 0 until then
    phase: Phase = Phase.REGISTERING
    reason: str = ""  # why it is paused or was cancelled
    announcement: tuple[int, str] | None = None
    chat_off: bool | None = None  # the director's word, if they have given one
    silenced: dict[str, bool] = field(default_factory=dict)  # likewise, by account
    qualified: list[str] = field(default_factory=list)  # the accounts that a season has invited
    entries: dict[int, Entry] = field(default_factory=dict)
    tables: dict[int, Table] = field(default_factory=dict)
    closing: dict[int, int] = field(default_factory=dict)  # tables yet to confirm it, and their versions
    crews: dict[int, int] = field(default_factory=dict)  # how many house bots each crew has seated
    clock: Clock = field(default_factory=Clock)
    counts: Counts = field(default_factory=Counts)
    pool: int = 0  # the house puts in the next two only at the finish, so see `prizes.pool`
    added: int = 0
    overlay: int = 0  # what the guarantee cost
    bounties_made_good: int = 0  # by the house, to players who were refunded after theirs was won
    house_net: int | None = None  # the sum of the house's lines, once they are written
    entries_open: bool = True
    no_shows_taken: bool = False
    rebuy_offers: dict[int, RebuyOffer] = field(default_factory=dict)  # by entry, oldest first
    add_on_offers: dict[int, None] = field(default_factory=dict)
    add_on_lapses: int | None = None
    hand_for_hand: bool = False
    round_losers: dict[int, int] = field(default_factory=dict)  # entry and rank at his table, from 0
    all_absent: bool = False  # for a whole level
    idle_hands: int = 0  # in a row, in which the least bet covered every stack and yet no chip was won
    held: bool = False  # whether tables were kept from dealing at the end of the last step
    deal: FinalDeal | None = None
    rounds: list[Round] = field(default_factory=list)  # of a shootout
    matches: dict[int, LeagueMatch] = field(default_factory=dict)  # of a league that has started, by table
    seats_won: dict[int, WonSeat] = field(default_factory=dict)  # in a satellite, by entry
    seat_target: str = ""  # the tournament to which they are offered
    # To the seats offered here, by satellite and entry there: why each was not given, or nothing.
    seat_answers: dict[str, dict[int, str]] = field(default_factory=dict)
    progress_due_ms: int | None = None
    revision: int = 0  # how often it was corrected after the end
    corrections: list[Correction] = field(default_factory=list)  # the latest few
    voided: bool = False

    def __post_init__(self) -> None:
        self.now_ms = 0  # the wall clock of the step being taken
        self.command_rules = versions.FIRST  # the version of the rules that the step's command bears
        self.out = Outbox()
        self.level: Level = self.plan.level(self.clock.level)
        self.floor = Floor(self.plan.seats, self.tables.values())
        self.scoreboard = Scoreboard(self.matches.values())
        self.touched: dict[int, None] = {}  # tables that this step has changed
        self.by_account = {entry.account_id: entry for entry in self.entries.values() if entry.account_id}
        self.index_finishes()

    def index_finishes(self) -> None:
        self.finishes = sorted(entry.finish for entry in self.entries.values() if entry.finish)
        # With each one's number, since the odd points of a tie go by order of entry.
        self.prize_finishes = sorted(
            (entry.finish, entry.number)
            for entry in self.entries.values()
            if entry.finish and self.plays_for_prizes(entry)
        )

    def prize_tie(self, finish: Finish) -> range:
        """Where those with this finish stand in `prize_finishes`."""
        ranked = self.prize_finishes
        return range(bisect_left(ranked, finish, key=_FINISH), bisect_right(ranked, finish, key=_FINISH))

    @property
    def time(self) -> int:
        """The tournament's own time."""
        clock = self.clock
        return (self.now_ms if clock.paused_at_ms is None else clock.paused_at_ms) - clock.lost_ms

    @property
    def league(self) -> League:
        assert self.plan.league is not None
        return self.plan.league

    @property
    def paused(self) -> bool:
        return self.clock.paused_at_ms is not None

    @property
    def over(self) -> bool:
        return self.ended_ms is not None

    @property
    def players_left(self) -> int:
        return self.counts.entrants - len(self.finishes)

    @property
    def stalemate(self) -> bool:
        """An uncalled blind comes back, so no stakes can part players who always fold to the age."""
        waiting_winners = len(self.floor.idle(1)) if self.rounds else 0
        return self.idle_hands >= IDLE_HANDS_A_PLAYER * max(2, self.counts.seated - waiting_winners)

    @property
    def open_round(self) -> Round | None:
        """The round of a shootout that is being played, unless it is the last."""
        latest = self.rounds[-1] if self.rounds else None
        return latest if latest and len(latest.matches) > 1 and not latest.closed else None

    @property
    def tables_with_players(self) -> int:
        return len(self.tables) - len(self.floor.idle(0))

    def is_out_in_open_round(self, entry: Entry) -> bool:
        playing = self.open_round
        return bool(playing and entry.finish and entry.finish[0] >= playing.serial)

    def plays_for_prizes(self, entry: Entry) -> bool:
        """Rule 7.8."""
        return bool(entry.account_id) or self.plan.house_bots.prizes

    def players_at(self, table: Table) -> list[Entry]:
        return [self.entries[number] for number in table.seats if number]

    def is_seated(self, entry: Entry) -> bool:
        """In a league that is until they have a place, though their own matches may be over."""
        if self.matches:
            return entry.in_field and not entry.finish and not self.over
        return bool(entry.table)

    def seated(self) -> list[Entry]:
        if self.matches:
            return [*filter(self.is_seated, self.entries.values())]
        return [entry for table in self.tables.values() for entry in self.players_at(table)]

    def in_hand(self, entry: Entry) -> bool:
        hand = self.tables[entry.table].hand if entry.table else None
        return hand is not None and entry.number in hand.players

    def touch_tables_of(self, entry: Entry) -> None:
        self.touched |= dict.fromkeys(entry.all_tables)

    def next_serial(self) -> int:
        self.counts.serial += 1
        return self.counts.serial

    def announce(self, news: News) -> None:
        self.out.notices.append(news)

    def tell(self, entry: Entry, change: Change, reason: str = "") -> None:
        self.out.notices.append(EntryNews(change, entry.number, reason))

    def record(
        self,
        kind: str,
        text: str,
        why: Why,
        entry: Entry | None = None,
        *,
        changes: Sequence[SettingChange] = (),
    ) -> None:
        """Rule 6."""
        if changes:
            text = f"{text.removesuffix('.')}: {spell_changes(changes)}."
        self.counts.record_line += 1
        self.out.record.append(
            RecordLine(self.counts.record_line, kind, text, why, entry.number if entry else 0, changes)
        )

    def note_progress(self) -> None:
        """The figures change with every hand and go to every stream, so they are told only now and then.

        That is once a second, and up to half a minute apart where many players have streams of their own.
        """
        if self.progress_due_ms is None:
            self.progress_due_ms = self.now_ms + min(max(1000, 20 * len(self.by_account)), 30_000)
