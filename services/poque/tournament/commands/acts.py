"""Requests that change a tournament. Each is named after its field of TournamentCommand."""

from collections.abc import Callable
from typing import Any, NamedTuple

from google.protobuf.message import Message

from poque.errors import BadInput, Code, Refusal
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.plan import Member, Plan, make_plan
from poque.plan.sections import strategy_name
from poque.rules.games import named_game
from poque.runtime.process.credentials import HOUSE
from poque.runtime.rpc.rights import require_active
from poque.stored import first_defaults
from poque.tournament.commands import carry_over, own_changes, rosters, views
from poque.tournament.commands.requests import check_reason, declared_in, request_of
from poque.tournament.machine import (
    amendments,
    chat,
    corrections,
    deals,
    director,
    entries,
    hands,
    no_shows,
    purchases,
    starting,
)
from poque.tournament.machine.amendments import Amendment
from poque.tournament.machine.outbox import Why
from poque.tournament.machine.refusals import entry_numbered, entry_of, invalid, require_not_started
from poque.tournament.machine.state import DealMethod, Entry, FinalDeal, Tournament
from poque.v1 import correction_pb2, director_pb2, live_director_pb2, lobby_pb2, settings_pb2
from poque.v1 import tournament_pb2 as api
from poque.wire.plan import (
    member_from_proto,
    milliseconds,
    or_bad_settings,
    plan_from_proto,
    plan_with_levels,
)

_METHODS = {api.FINAL_DEAL_METHOD_ICM: DealMethod.ICM, api.FINAL_DEAL_METHOD_CHIPS: DealMethod.CHIPS}

Subject = Entry | FinalDeal | Amendment | None


class Act(NamedTuple):
    """`apply` returns what the response is about. With None, that is the tournament."""

    apply: Callable[[Tournament, TournamentCommand], Subject]
    response: Callable[..., Message]

    def respond(self, t: Tournament, command: TournamentCommand, subject: Subject) -> Message:
        if isinstance(subject, FinalDeal):
            return self.response(final_deal=views.final_deal(t, subject))
        if isinstance(subject, Entry):
            view = views.own_entry if subject is t.by_account.get(command.caller.id) else views.entry
            return self.response(entry=view(t, subject))
        if isinstance(subject, Amendment):
            left = {"too_late": subject.too_late} if subject.too_late else {}
            changes = views.setting_changes(subject.changes)
            return self.response(tournament=views.tournament(t), changes=changes, **left)
        return self.response(tournament=views.tournament(t))


ACTS: dict[str, Act] = {}


def _act(
    response: Callable[..., Message],
) -> Callable[[Callable[[Tournament, TournamentCommand], Any]], None]:
    def enrol(apply: Callable[[Tournament, TournamentCommand], Any]) -> None:
        ACTS[apply.__name__] = Act(apply, response)

    return enrol


def new_tournament(id: str, command: TournamentCommand, now_ms: int) -> Tournament:
    plan = _plan(command)
    due_ms = _due_ms(plan, command, now_ms)
    if earlier := carry_over.earlier_in(command):
        plan = carry_over.plan_of(earlier, command, plan, now_ms)
        due_ms = plan.schedule.start_ms
    plan = rosters.as_it_is_now(plan, command.listed_members.accounts)
    return starting.create(
        id, plan, command.seed, now_ms, series_id=command.occurrence.series_id, due_ms=due_ms
    )


@_act(lobby_pb2.RegisterResponse)
def register(t: Tournament, command: TournamentCommand) -> Entry:
    caller = command.caller
    require_active(caller)
    member = _member(settings_pb2.Member(account_id=caller.id, name=caller.name, bot=caller.bot))
    return entries.register(t, member, declared_in(command.register.abilities))


@_act(lobby_pb2.WithdrawResponse)
def withdraw(t: Tournament, command: TournamentCommand) -> Entry:
    return _on_own_entry(entries.withdraw, t, command)


@_act(lobby_pb2.ReEnterResponse)
def re_enter(t: Tournament, command: TournamentCommand) -> Entry:
    return _on_own_entry(entries.re_enter, t, command)


@_act(lobby_pb2.RebuyResponse)
def rebuy(t: Tournament, command: TournamentCommand) -> Entry:
    return _on_own_entry(purchases.rebuy, t, command)


@_act(lobby_pb2.DeclineRebuyResponse)
def decline_rebuy(t: Tournament, command: TournamentCommand) -> Entry:
    return _on_own_entry(purchases.decline_rebuy, t, command)


@_act(lobby_pb2.TakeAddOnResponse)
def take_add_on(t: Tournament, command: TournamentCommand) -> Entry:
    return _on_own_entry(purchases.take_add_on, t, command)


@_act(lobby_pb2.SitOutResponse)
def sit_out(t: Tournament, command: TournamentCommand) -> Entry:
    return _on_own_entry(hands.sit_out, t, command)


@_act(lobby_pb2.ComeBackResponse)
def come_back(t: Tournament, command: TournamentCommand) -> Entry:
    return _on_own_entry(hands.come_back, t, command)


@_act(lobby_pb2.SetStandingChoicesResponse)
def set_standing_choices(t: Tournament, command: TournamentCommand) -> Entry:
    entry, choices = entry_of(t, command.caller.id), command.set_standing_choices.choices
    hands.choose(
        t, entry, straddle=choices.straddle, age_blind=choices.age_blind, always_show=choices.always_show
    )
    return entry


@_act(lobby_pb2.ProposeFinalDealResponse)
def propose_final_deal(t: Tournament, command: TournamentCommand) -> FinalDeal:
    if (method := _METHODS.get(command.propose_final_deal.method)) is None:
        raise invalid("BAD_METHOD", "Say whether the deal is by ICM or by chips.")
    return deals.propose(t, entry_of(t, command.caller.id), method)


@_act(lobby_pb2.AnswerFinalDealResponse)
def answer_final_deal(t: Tournament, command: TournamentCommand) -> FinalDeal:
    request = command.answer_final_deal
    return deals.answer(t, entry_of(t, command.caller.id), request.number, accept=request.accept)


@_act(director_pb2.CreateTournamentResponse)
def create_tournament(t: Tournament, command: TournamentCommand) -> None:
    roster, changed = [*command.create_tournament.settings.entries.roster], command.listed_members.accounts
    if earlier := carry_over.earlier_in(command):
        carry_over.open_registration(t, earlier, changed, _why(command))
        roster = [member for member in roster if member.account_id not in earlier.by_account]
    else:
        starting.open_registration(t, _why(command))
    rosters.record_changes(t, roster, changed)
    if command.challenge:
        t.challenge = True
        director.start(t, _why(command))


@_act(director_pb2.UpdateTournamentResponse)
def update_tournament(t: Tournament, command: TournamentCommand) -> None:
    require_not_started(t, "Only its later levels, clock and entries can be amended now.")
    if command.occurrence.HasField("given"):
        plan = own_changes.kept(t, command.occurrence.given, command.update_tournament.settings)
        due_ms = plan.schedule.start_ms
    else:
        plan = _plan(command)
        # An occurrence keeps its time unless it is given another.
        keeps_time = t.series_id and plan.schedule.start_ms is None and not command.HasField("occurrence")
        due_ms = t.due_ms if keeps_time else _due_ms(plan, command, t.now_ms)
    # One who entered before their account changed keeps that entry, and gets no second.
    changed = {
        id: account for id, account in command.listed_members.accounts.items() if id not in t.by_account
    }
    director.edit(t, rosters.as_it_is_now(plan, changed), due_ms, _why(command))
    rosters.record_changes(t, plan.entries.roster, changed)


@_act(director_pb2.UpdateLevelsResponse)
def update_levels(t: Tournament, command: TournamentCommand) -> None:
    request = command.update_levels
    games = named_game if command.rules_version else first_defaults.game
    director.edit_levels(
        t,
        request.first_level,
        lambda plan, first: plan_with_levels(plan, first, request.levels, games),
        _why(command),
    )


@_act(director_pb2.StartTournamentResponse)
def start_tournament(t: Tournament, command: TournamentCommand) -> None:
    director.start(t, _why(command))


@_act(director_pb2.PauseTournamentResponse)
def pause_tournament(t: Tournament, command: TournamentCommand) -> None:
    director.pause(t, _why(command))


@_act(director_pb2.ResumeTournamentResponse)
def resume_tournament(t: Tournament, command: TournamentCommand) -> None:
    director.resume(t, _why(command))


@_act(director_pb2.CancelTournamentResponse)
def cancel_tournament(t: Tournament, command: TournamentCommand) -> None:
    if command.HasField("occurrence"):
        # A series that skips an occurrence must not cancel one that started a moment ago.
        require_not_started(t)
    director.cancel(t, _why(command))


@_act(director_pb2.AddTimeResponse)
def add_time(t: Tournament, command: TournamentCommand) -> None:
    ms, more_hands = milliseconds(command.add_time.duration), command.add_time.hands
    if ms and more_hands:
        raise invalid("BAD_AMOUNT", "Add time or hands, not both.")
    if more_hands:
        director.add_hands(t, more_hands, _why(command))
    else:
        director.add_time(t, ms, _why(command))


@_act(director_pb2.SetLevelResponse)
def set_level(t: Tournament, command: TournamentCommand) -> None:
    director.set_level(t, command.set_level.level, _why(command))


@_act(director_pb2.AddPlayerResponse)
def add_player(t: Tournament, command: TournamentCommand) -> Entry:
    return director.add_player(t, _member(command.add_player.member), _why(command))


@_act(director_pb2.UpdateTournamentResponse)
def qualify(t: Tournament, command: TournamentCommand) -> None:
    member = _member(command.qualify.member)
    if not command.qualify.enter:
        director.invite(t, member, _why(command))
    elif member.account_id not in t.by_account:
        director.add_player(t, member, _why(command))


@_act(director_pb2.AddHouseBotsResponse)
def add_house_bots(t: Tournament, command: TournamentCommand) -> None:
    request = command.add_house_bots
    try:
        strategy = strategy_name(request.strategy or t.plan.house_bots.strategy)
    except BadInput as error:
        raise invalid("BAD_SETTINGS", f"strategy: {error}") from None
    director.add_house_bots(t, strategy, request.count, _why(command))


@_act(director_pb2.WithdrawPlayerResponse)
def withdraw_player(t: Tournament, command: TournamentCommand) -> Entry:
    entry = entry_numbered(t, command.withdraw_player.entry)
    director.withdraw(t, entry, _why(command))
    return entry


@_act(director_pb2.DisqualifyPlayerResponse)
def disqualify_player(t: Tournament, command: TournamentCommand) -> Entry:
    entry = entry_numbered(t, command.disqualify_player.entry)
    director.disqualify(t, entry, _why(command))
    return entry


@_act(director_pb2.SetChatResponse)
def set_chat(t: Tournament, command: TournamentCommand) -> None:
    chat.switch(t, _why(command), off=command.set_chat.off)


@_act(director_pb2.SilencePlayerResponse)
def silence_player(t: Tournament, command: TournamentCommand) -> None:
    request = command.silence_player
    chat.silence(t, _member(request.member).account_id, _why(command), silenced=not request.lift)


@_act(director_pb2.AnnounceResponse)
def announce(t: Tournament, command: TournamentCommand) -> None:
    director.announce(t, command.announce.text, _why(command))


@_act(live_director_pb2.AmendTournamentResponse)
def amend_tournament(t: Tournament, command: TournamentCommand) -> Amendment:
    return or_bad_settings(lambda: amendments.amend(t, _plan(command), _why(command)))


@_act(live_director_pb2.SetTurnClockResponse)
def set_turn_clock(t: Tournament, command: TournamentCommand) -> Amendment:
    request = command.set_turn_clock
    turn_ms = milliseconds(request.turn) if request.HasField("turn") else None
    bank_ms = milliseconds(request.time_bank) if request.HasField("time_bank") else None
    return or_bad_settings(lambda: amendments.set_turn_clock(t, turn_ms, bank_ms, _why(command)))


@_act(live_director_pb2.ExtendEntriesResponse)
def extend_entries(t: Tournament, command: TournamentCommand) -> Amendment:
    late, rebuys = command.extend_entries.late_levels, command.extend_entries.rebuy_levels
    return or_bad_settings(lambda: amendments.extend_entries(t, late, rebuys, _why(command)))


@_act(live_director_pb2.RemoveNoShowResponse)
def remove_no_show(t: Tournament, command: TournamentCommand) -> Entry:
    entry = entry_numbered(t, command.remove_no_show.entry)
    no_shows.remove(t, entry, _why(command))
    return entry


@_act(live_director_pb2.PutBackNoShowResponse)
def put_back_no_show(t: Tournament, command: TournamentCommand) -> Entry:
    entry = entry_numbered(t, command.put_back_no_show.entry)
    director.put_back(t, entry, _why(command))
    return entry


@_act(correction_pb2.VoidTournamentResponse)
def void_tournament(t: Tournament, command: TournamentCommand) -> None:
    corrections.void(t, _why(command))


@_act(correction_pb2.DisqualifyAfterEndResponse)
def disqualify_after_end(t: Tournament, command: TournamentCommand) -> Entry:
    entry = entry_numbered(t, command.disqualify_after_end.entry)
    corrections.disqualify(t, entry, _why(command))
    return entry


@_act(correction_pb2.AdjustEntryResponse)
def adjust_entry(t: Tournament, command: TournamentCommand) -> Entry:
    entry = entry_numbered(t, command.adjust_entry.entry)
    corrections.adjust(t, entry, command.adjust_entry.points, _why(command))
    return entry


def _plan(command: TournamentCommand) -> Plan:
    """A command that bears no version is replayed from a journal of format 1."""
    make = make_plan if command.rules_version else first_defaults.plan
    return plan_from_proto(request_of(command).settings, make)


def _on_own_entry(
    act: Callable[[Tournament, Entry], None], t: Tournament, command: TournamentCommand
) -> Entry:
    entry = entry_of(t, command.caller.id)
    act(t, entry)
    return entry


def _member(member: settings_pb2.Member) -> Member:
    if member.account_id == HOUSE:
        message = "House bots join through the tournament's settings."
        raise Refusal(Code.PERMISSION_DENIED, "BOTS_NOT_ALLOWED", message)
    return member_from_proto(member)


def _why(command: TournamentCommand) -> Why:
    reason = request_of(command).reason.strip()
    check_reason(reason)
    return Why(reason, command.caller.name)


def _due_ms(plan: Plan, command: TournamentCommand, now_ms: int) -> int | None:
    if command.HasField("occurrence"):
        return command.occurrence.due_ms or None
    schedule = plan.schedule
    if schedule.cron:
        raise invalid("BAD_SETTINGS", "schedule.cron: One tournament has one start. Create a series instead.")
    if schedule.reopen:
        raise invalid("BAD_SETTINGS", "schedule.reopen: One tournament opens once. Create a series instead.")
    if schedule.start_ms is not None and schedule.start_ms + schedule.grace_ms < now_ms:
        raise invalid("BAD_SETTINGS", "schedule.start_time: That time has passed.")
    return schedule.start_ms
