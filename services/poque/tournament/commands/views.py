"""A tournament's state as the messages of the public API."""

import heapq
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import attrgetter
from weakref import finalize

from poque.errors import Refusal
from poque.plan import Plan
from poque.plan.changes import SettingChange
from poque.tournament.machine import chat, clock, entries, league_scores, prizes, purchases
from poque.tournament.machine.state import Correction, DealState, Entry, FinalDeal, Phase, Table, Tournament
from poque.v1 import tournament_pb2 as api
from poque.v1.settings_pb2 import TournamentSettings
from poque.wire.dates import date_of
from poque.wire.plan import duration, level_to_proto, plan_to_proto, timestamp

LEADERS = 10
BRIEF_PRIZES = 20

_level = lru_cache(maxsize=256)(level_to_proto)
# By the identity of a plan, which cannot be hashed, and for as long as it lives.
_settings: dict[int, TournamentSettings] = {}


def tournament(t: Tournament) -> api.Tournament:
    paid = prize_list(t)
    message = api.Tournament(
        id=t.id,
        series_id=t.series_id,
        settings=_settings_of(t.plan),
        state=state(t),
        state_reason=t.reason,
        create_time=timestamp(t.created_ms),
        due_time=None if t.due_ms is None else timestamp(t.due_ms),
        start_time=None if t.started_ms is None else timestamp(t.started_ms),
        end_time=None if t.ended_ms is None else timestamp(t.ended_ms),
        clock=_clock(t),
        counts=_counts(t),
        entries_open=t.entries_open,
        hand_for_hand=t.hand_for_hand,
        round=len(t.rounds),
        satellite_seats=prizes.seats(t),
        prize_pool=prizes.pool(t),
        paid_places=len(paid) if _ended_in_deal(t) else prizes.paid_places(t),
        prizes=paid[:BRIEF_PRIZES],
        leaders=[entry(t, leader) for leader in _leaders(t)],
        final_deal=final_deal(t, t.deal) if t.deal else None,
        announcement=announcement(t),
        chat_off=chat.is_off(t),
        challenge=t.challenge,
        voided=t.voided,
        revision=t.revision,
        corrections=map(correction, t.corrections),
    )
    message.date = date_of(message)
    return message


def prize_list(t: Tournament) -> Sequence[int]:
    """From first place on. A deal sets the ladder aside, so then it is what was paid."""
    if not _ended_in_deal(t):
        return prizes.ladder(t)
    paid = [player.prize for player in standings(t) if t.plays_for_prizes(player)]
    return paid[: max((place for place, prize in enumerate(paid, 1) if prize), default=0)]


def _ended_in_deal(t: Tournament) -> bool:
    return t.phase is Phase.FINISHED and t.deal is not None and t.deal.state is DealState.AGREED


def correction(made: Correction) -> api.RecordLine:
    return api.RecordLine(
        number=made.number,
        time=timestamp(made.time_ms),
        kind=made.kind,
        actor=made.actor,
        entry=made.entry,
        text=made.text,
        reason=made.reason,
    )


def announcement(t: Tournament) -> api.Announcement | None:
    if t.announcement is None:
        return None
    time_ms, text = t.announcement
    return api.Announcement(time=timestamp(time_ms), text=text)


def entry(t: Tournament, player: Entry) -> api.Entry:
    """What anyone may know of an entry."""
    offer = t.rebuy_offers.get(player.number)
    return api.Entry(
        tournament_id=t.id,
        number=player.number,
        account_id=player.account_id,
        name=player.name,
        bot=player.bot,
        strategy=player.strategy,
        state=_entry_state(t, player),
        table=player.table,
        seat=player.seat,
        tables=player.tables,
        chips=player.chips,
        absent=player.absent,
        sitting_out=player.sitting_out,
        timeouts=player.turns_timed_out,
        refused=player.turns_refused,
        time_bank=duration(player.time_bank_ms),
        place=prizes.place_of(t, player),
        prize=prizes.prize_of(t, player),
        bounty=player.bounty,
        bounties=player.bounties,
        knockouts=player.knockouts,
        won_seat=player.number in t.seats_won and not (t.voided or player.disqualified),
        adjustment=player.adjustment,
        provisional=prizes.is_provisional(t, player),
        re_entries=player.re_entries,
        rebuys=player.rebuys,
        add_on=player.add_on,
        no_show=player.no_show,
        rebuy_deadline=timestamp(clock.to_wall_ms(t, offer.lapses)) if offer else None,
    )


def own_entry(t: Tournament, player: Entry) -> api.Entry:
    message = entry(t, player)
    message.choices.CopyFrom(
        api.StandingChoices(
            straddle=player.straddle, age_blind=player.age_blind, always_show=player.always_show
        )
    )
    message.may_buy.SetInParent()
    if t.entries_open and player.account_id:
        message.may_buy.re_entry = _passes(entries.check_re_entry, t, player)
        message.may_buy.rebuy = _passes(purchases.check_rebuy, t, player)
        message.may_buy.add_on = _passes(purchases.check_add_on, t, player)
    return message


def standings(t: Tournament) -> list[Entry]:
    """Those still in by chips or by score, and then the others by place. Equals are in order of entry."""
    field = [player for player in t.entries.values() if player.in_field]
    still_in = [player for player in field if not player.finish]
    if t.matches:
        merits = league_scores.merits(t)
        still_in.sort(key=lambda player: merits.get(player.number, -1), reverse=True)
    else:
        still_in.sort(key=attrgetter("chips"), reverse=True)
    return still_in + sorted(
        (player for player in field if player.finish), key=attrgetter("finish"), reverse=True
    )


def table_seating(t: Tournament, table: Table) -> api.TableSeating:
    return api.TableSeating(
        table=table.number,
        hands=table.hands_dealt - (table.hand is not None),
        entries=[entry(t, player) for player in t.players_at(table)],
    )


def setting_changes(changes: Sequence[SettingChange]) -> list[api.SettingChange]:
    return [api.SettingChange(**change._asdict()) for change in changes]


def final_deal(t: Tournament, deal: FinalDeal) -> api.FinalDeal:
    return api.FinalDeal(
        number=deal.number,
        method=api.FinalDealMethod.Value(f"FINAL_DEAL_METHOD_{deal.method.name}"),
        state=api.FinalDealState.Value(f"FINAL_DEAL_STATE_{deal.state.name}"),
        proposer=deal.proposer,
        shares=[
            api.FinalDealShare(
                entry=number,
                name=t.entries[number].name,
                chips=chips,
                prize=deal.prizes[number],
                accepted=number in deal.accepted,
            )
            for number, chips in deal.chips.items()
        ],
        deadline=None if deal.lapses is None or t.over else timestamp(clock.to_wall_ms(t, deal.lapses)),
    )


def _settings_of(plan: Plan) -> TournamentSettings:
    if id(plan) not in _settings:
        _settings[id(plan)] = plan_to_proto(plan)
        finalize(plan, _settings.pop, id(plan))
    return _settings[id(plan)]


def state(t: Tournament) -> api.TournamentState.ValueType:
    match t.phase:
        case Phase.REGISTERING:
            return api.TOURNAMENT_STATE_REGISTERING
        case Phase.FINISHED:
            return api.TOURNAMENT_STATE_FINISHED
        case Phase.CANCELLED:
            return api.TOURNAMENT_STATE_CANCELLED
    if t.paused:
        return api.TOURNAMENT_STATE_PAUSED
    return api.TOURNAMENT_STATE_RUNNING if t.clock.break_ends is None else api.TOURNAMENT_STATE_ON_BREAK


def _entry_state(t: Tournament, player: Entry) -> api.EntryState.ValueType:
    if player.disqualified:
        return api.ENTRY_STATE_DISQUALIFIED
    if player.withdrawn or t.phase is Phase.CANCELLED:
        return api.ENTRY_STATE_WITHDRAWN
    if player.finish:
        return api.ENTRY_STATE_FINISHED
    if player.number in t.rebuy_offers:
        return api.ENTRY_STATE_REBUY_OFFERED
    return api.ENTRY_STATE_REGISTERED if t.phase is Phase.REGISTERING else api.ENTRY_STATE_PLAYING


def _leaders(t: Tournament) -> list[Entry]:
    if t.phase is Phase.FINISHED:
        return heapq.nlargest(
            LEADERS, (each for each in t.entries.values() if each.finish), attrgetter("finish")
        )
    if t.phase is Phase.PLAYING and t.matches:
        return [each for each in standings(t)[:LEADERS] if not each.removed]
    if t.phase is Phase.PLAYING:
        return [
            each for each in heapq.nlargest(LEADERS, t.entries.values(), attrgetter("chips")) if each.table
        ]
    return []


def _clock(t: Tournament) -> api.TournamentClock:
    level, started = t.level, t.started_ms is not None
    message = api.TournamentClock(
        read_time=timestamp(t.now_ms),
        level=_level(level),
        next_level=None if t.plan.league else _level(t.plan.level(level.number + 1)),
        running=state(t) == api.TOURNAMENT_STATE_RUNNING,
    )
    left_ms = clock.level_time_left_ms(t) if started else level.ms
    if left_ms is not None:
        message.time_left.CopyFrom(duration(left_ms))
    else:
        # A shootout's table that has its winner plays no more.
        playing = (table for table in t.tables.values() if table.size > 1 or not t.rounds)
        fewest = min((table.level_hands - (table.hand is not None) for table in playing), default=0)
        share = 0 if t.matches and t.over else t.clock.level_hands or level.hands or 0
        message.hands_left = max(0, share - max(0, fewest))
    if t.over:
        return message
    if t.clock.break_ends is not None:
        message.break_left.CopyFrom(duration(max(0, t.clock.break_ends - t.time)))
    if break_level := t.plan.next_break_level(level.number):
        message.next_break_level = break_level
        lengths = [left_ms, *(t.plan.level(later).ms for later in range(level.number + 1, break_level + 1))]
        if None not in lengths:
            message.time_to_break.CopyFrom(duration(sum(filter(None, lengths))))
    return message


def _counts(t: Tournament) -> api.TournamentCounts:
    counts = t.counts
    return api.TournamentCounts(
        entrants=counts.entrants,
        players_left=0 if t.over else t.players_left,
        re_entries=counts.re_entries,
        rebuys=counts.rebuys,
        add_ons=counts.add_ons,
        tables=len(t.tables),
        tables_opened=counts.table,
        no_shows=_no_shows(t),
        tables_at_start=counts.tables_at_start,
        hands=counts.hands,
        actions=counts.actions,
        chips_in_play=counts.chips_issued - counts.chips_removed,
        play_duration=duration((counts.last_hand_ms or 0) - (counts.first_deal_ms or 0)),
    )


def _no_shows(t: Tournament) -> int:
    if t.plan.entries.no_shows != "remove":
        return 0
    return sum(player.no_show and not player.in_field for player in t.by_account.values())


def _passes(check: Callable[[Tournament, Entry], object], t: Tournament, player: Entry) -> bool:
    """What is offered and what is refused come from one check."""
    try:
        check(t, player)
    except Refusal:
        return False
    return True
