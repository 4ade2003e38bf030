"""What is stored as JSON, key by key. No key has a default, so one that is missing or unknown is an error.

A field bears the name of the attribute that it holds. After a rename, keep the key: `field(name="old")`.
A new field needs a line in `migrations`.
"""

from typing import Literal

from msgspec import Struct, field


class Shape(Struct, forbid_unknown_fields=True, gc=False):
    pass


class Game(Shape):
    name: str
    pack: str
    joker: bool
    low_ace: bool
    ranking: tuple[str, ...]
    form: str
    opening: str
    limit: str
    raise_cap: int | None
    check: bool
    straddle: bool
    age_leads: bool
    age_chooses: bool
    mishaps: float
    first_dealer: str
    big_blind_ante: bool


class Stakes(Shape):
    ante: int
    blind: int
    big_blind: int
    min_bet: int
    big_bet: int
    limit: int
    bring_in: int


class Level(Shape):
    number: int
    game: Game
    stakes: Stakes
    ms: int | None
    hands: int | None
    break_ms: int


class ResolvedLevels(Shape):
    game: Game
    opening_unit: int
    listed: tuple[Level, ...]
    base: int
    played: tuple[Level, ...]


class LevelPlan(Shape):
    game: str
    rules: dict[str, str]
    ante: int | None
    blind: int | None
    big_blind: int | None
    min_bet: int | None
    big_bet: int | None
    limit: int | None
    bring_in: int | None
    ms: int | None
    hands: int | None
    break_ms: int | None


class Structure(Shape):
    level_ms: int | None
    level_hands: int | None
    rise: float | None
    break_every: int
    break_ms: int


class Schedule(Shape):
    start_ms: int | None
    cron: str
    zone: str
    when_full: bool
    grace_ms: int
    first_date: str
    last_date: str
    skip: tuple[str, ...]
    reopen: bool


class Member(Shape):
    account_id: str
    name: str
    bot: bool


class Entries(Shape):
    least: int
    most: int
    invitation_only: bool
    invited: tuple[Member, ...]
    roster: tuple[Member, ...]
    outside_bots: bool
    late_levels: int
    re_entries: int
    no_shows: Literal["keep", "remove"]


class HouseBots(Shape):
    counts: dict[str, int]
    fill_to: int
    strategy: str
    prizes: bool


class TurnClock(Shape):
    turn_ms: int
    time_bank_ms: int
    between_hands_ms: int


class FieldShares(Shape):
    entries: int
    shares: tuple[float, ...]


class Prizes(Shape):
    buy_in: int
    shares: tuple[float, ...]
    shares_by_field: tuple[FieldShares, ...]
    fee: int
    bounty: int
    progressive: bool
    added: int
    guarantee: int


class Chat(Shape):
    off: bool
    silenced: tuple[str, ...]


class Satellite(Shape):
    target: str
    target_name: str
    price: int | None
    seats: int


class Rebuys(Shape):
    levels: int
    most: int
    cost: int
    chips: int


class AddOn(Shape):
    cost: int
    chips: int


class SeasonChoice(Shape):
    name: str
    weight: float


class Scoring(Shape):
    points: tuple[int, ...]
    best: int


class League(Shape):
    hands: int
    stack: int
    thinking_ms: int


class Plan(Shape):
    name: str
    game: str
    rules: dict[str, str]
    description: str
    notices: bool
    format: Literal["freezeout", "shootout", "league"]
    league: League | None
    pace: Literal["human", "fast"]
    seats: int
    stack: int
    seating: Literal["random", "first-jack", "high-card"]
    reseat_ms: int | None
    schedule: Schedule
    entries: Entries
    house_bots: HouseBots
    chat: Chat
    clock: TurnClock
    structure: Structure
    levels: tuple[LevelPlan, ...]
    prizes: Prizes
    satellite: Satellite | None
    rebuys: Rebuys | None
    add_on: AddOn | None
    series: Scoring
    season: SeasonChoice | None
    resolved: ResolvedLevels


class SeededRandom(Shape):
    seed: str
    draws: int


class Abilities(Shape):
    games: tuple[str, ...]
    any_game: bool
    leagues: bool


class Entry(Shape):
    number: int
    name: str
    account_id: str
    bot: bool
    strategy: str
    crew: int
    in_field: bool
    withdrawn: bool
    disqualified: bool
    revoked: bool
    has_connected: bool
    connected_ms: int | None
    no_show: bool
    table: int
    seat: int
    tables: list[int]
    chips: int
    chips_bought: int
    time_bank_ms: int
    timeouts: int
    turns_timed_out: int
    turns_refused: int
    returns: int
    absent_since: int
    sitting_out: bool
    straddle: bool
    age_blind: int
    always_show: bool
    abilities: Abilities | None
    posted_in: int = field(name="big_blind_in")
    points_paid: int
    fees_paid: int
    bounties_paid: int
    bounty: int
    bounty_pooled: int
    bounties: int
    knockouts: int
    put_out_by: tuple[int, ...]
    re_entries: int
    rebuys: int
    add_on: bool
    proposed_in: int
    finish: tuple[int, int] | None
    prize: int
    own_bounty: int
    adjustment: int


class Hand(Shape):
    level: int
    players: list[int]
    not_before_ms: int
    no_small_blind: bool
    dead_button: int
    bank_change_ms: int


class Posts(Shape):
    opening: str
    seat: int
    seat_before: int


class Table(Shape):
    number: int
    seats: list[int]
    size: int
    version: int
    deal_from: int | None
    posts: Posts | None
    hands_dealt: int
    level_hands: int
    hand: Hand | None
    rest_until_ms: int
    redraws_seen: int
    newcomers: list[int]
    leavers: list[int]


class Clock(Shape):
    lost_ms: int
    paused_at_ms: int | None
    running_since_ms: int
    level: int
    furthest_level: int
    levels_begun: int
    level_ends: int | None
    level_hands: int | None
    break_ends: int | None
    next_redraw: int | None
    redraws: int


class RebuyOffer(Shape):
    lapses: int
    finish: tuple[int, int]


class FinalDeal(Shape):
    number: int
    method: Literal["icm", "chips"]
    proposer: int
    accepted: list[int]
    state: Literal["proposed", "agreed", "declined", "lapsed"]
    chips: dict[int, int]
    prizes: dict[int, int]
    lapses: int | None


class Match(Shape):
    players: list[int]
    winner: int


class Round(Shape):
    serial: int
    matches: dict[int, Match]
    closed: bool


class Side(Shape):
    entry: int
    thinking_ms: int
    time_bank_ms: int
    timeouts: int
    turns_timed_out: int
    turns_refused: int


class Sums(Shape):
    count: int
    total: float
    squares: float
    cubes: float


class MatchSums(Shape):
    won_dealing: Sums
    won_not_dealing: Sums
    adjusted_dealing: Sums
    adjusted_not_dealing: Sums


class LeagueMatch(Shape):
    table: int
    sides: tuple[Side, Side]
    chips: int
    sums: MatchSums
    shown: MatchSums
    moments: list[tuple[int, float, float, float, float]]


class WonSeat(Shape):
    state: Literal["owed", "given", "points"]
    reason: str


class Correction(Shape):
    number: int
    time_ms: int
    kind: str
    actor: str
    entry: int
    text: str
    reason: str


class Counts(Shape):
    entrants: int
    house_bots: int
    seated: int
    re_entries: int
    rebuys: int
    add_ons: int
    chips_issued: int
    chips_removed: int
    tables_at_start: int
    hands: int
    actions: int
    first_deal_ms: int | None
    last_hand_ms: int | None
    table: int
    crew: int
    serial: int
    record_line: int


class Tournament(Shape):
    id: str
    plan: Plan
    random: SeededRandom = field(name="luck")
    created_ms: int
    series_id: str
    due_ms: int | None
    challenge: bool
    started_ms: int | None
    ended_ms: int | None
    rules_version: int
    phase: Literal["registering", "playing", "finished", "cancelled"]
    reason: str
    announcement: tuple[int, str] | None
    chat_off: bool | None
    silenced: dict[str, bool]
    qualified: list[str]
    entries: dict[int, Entry]
    tables: dict[int, Table]
    closing: dict[int, int]
    crews: dict[int, int]
    clock: Clock
    counts: Counts
    pool: int
    added: int
    overlay: int
    bounties_made_good: int
    house_net: int | None
    entries_open: bool
    no_shows_taken: bool
    rebuy_offers: dict[int, RebuyOffer]
    add_on_offers: dict[int, None]
    add_on_lapses: int | None
    hand_for_hand: bool
    round_losers: dict[int, int]
    all_absent: bool
    idle_hands: int
    held: bool
    deal: FinalDeal | None
    rounds: list[Round]
    matches: dict[int, LeagueMatch]
    seats_won: dict[int, WonSeat]
    seat_target: str
    seat_answers: dict[str, dict[int, str]]
    progress_due_ms: int | None
    revision: int
    corrections: list[Correction]
    voided: bool


class Crew(Shape):
    """The keyword arguments of the Celery task that places a crew of house bots."""

    tournament_id: str
    number: int
    entries: dict[str, list[int]]
    human_pace: bool


class Credentials(Shape):
    """A service's file of secrets."""

    name: str
    token: str
    redis_password: str
    callers: dict[str, str]
    director: str
