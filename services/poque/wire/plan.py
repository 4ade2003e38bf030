"""A tournament's settings and levels, to and from their messages."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from poque.errors import Code, Refusal
from poque.plan import Level, Member, Plan, SettingError, make_plan
from poque.plan.fields import Place
from poque.plan.resolved import Games
from poque.rules.games import variant_of
from poque.rules.opening import most_age_blind
from poque.v1 import game_pb2, settings_pb2, tournament_pb2
from poque.v1.settings_pb2 import LevelSettings, TournamentSettings
from poque.wire.game import game_to_proto, stakes_to_proto

Made = TypeVar("Made")

# The messages mirror the plan field for field, but for the times, which the plan holds as milliseconds.
_PLAN_NAMES = {
    "reseat_interval": "reseat_ms",
    "start_time": "start_ms",
    "grace": "grace_ms",
    "thinking": "thinking_ms",
    "turn": "turn_ms",
    "time_bank": "time_bank_ms",
    "between_hands": "between_hands_ms",
    "level_duration": "level_ms",
    "duration": "ms",
    "break_duration": "break_ms",
}
_WIRE_NAMES = {plan_name: wire_name for wire_name, plan_name in _PLAN_NAMES.items()}


def plan_from_proto(
    settings: TournamentSettings, make: Callable[[Mapping[str, Any]], Plan] = make_plan
) -> Plan:
    """Raises a Refusal, BAD_SETTINGS, that names the field."""
    plan = or_bad_settings(lambda: make(stated(settings)))
    for member in (*plan.entries.invited, *plan.entries.roster):
        if not member.account_id:
            raise _bad_settings(f"entries: {member.name!r} has no account_id.")
    return plan


def plan_with_levels(plan: Plan, first: int, levels: Iterable[LevelSettings], games: Games) -> Plan:
    """The plan with other levels from `first` on. Raises a Refusal, BAD_SETTINGS."""
    return or_bad_settings(lambda: plan.with_levels(first, [stated(level) for level in levels], games))


def plan_to_proto(plan: Plan, *, members: bool = False) -> TournamentSettings:
    """The invited and the roster are left out unless `members` is set, for only a director may see them."""
    hidden = None if members else {"entries": {"invited", "roster"}}
    return TournamentSettings(**_fields(plan.model_dump(exclude=hidden, exclude_none=True)))


def price_of(settings: TournamentSettings) -> int:
    """All that an entry costs."""
    return settings.prizes.buy_in + settings.prizes.fee + settings.prizes.bounty


def stop_recurring(settings: TournamentSettings) -> None:
    """Leaves of a series' settings those that one occurrence can have."""
    for name in ("cron", "first_date", "last_date", "skip", "reopen"):
        settings.schedule.ClearField(name)


def level_to_proto(level: Level) -> tournament_pb2.Level:
    message = tournament_pb2.Level(
        number=level.number,
        game=game_to_proto(level.game),
        stakes=stakes_to_proto(level.stakes),
        duration=None if level.ms is None else duration(level.ms),
        break_duration=duration(level.break_ms) if level.break_ms else None,
        offered_choices=tournament_pb2.OfferedChoices(
            straddle=level.game.has_straddle,
            age_blind=level.game.has_choice_of_blind,
            always_show=variant_of(level.game).rulebook.mucks,
        ),
    )
    if level.hands is not None:
        message.hands = level.hands
    if level.game.has_choice_of_blind:
        offered, stakes = message.offered_choices, level.stakes
        offered.least_age_blind, offered.most_age_blind = stakes.blind, most_age_blind(stakes)
    return message


def member_from_proto(member: settings_pb2.Member) -> Member:
    """Raises a Refusal, BAD_MEMBER."""
    try:
        if member.account_id:
            return Member(account_id=member.account_id, name=member.name, bot=member.bot)
    except ValueError:
        pass
    raise Refusal(Code.INVALID_ARGUMENT, "BAD_MEMBER", "Give the player's account id and name, as listed.")


def duration(ms: int) -> Duration:
    message = Duration()
    message.FromMilliseconds(ms)
    return message


def timestamp(ms: int) -> Timestamp:
    return Timestamp(seconds=ms // 1000, nanos=ms % 1000 * 1_000_000)


def milliseconds(time: Duration | Timestamp) -> int:
    """Unlike protobuf's own conversions, it does not raise for a value out of range."""
    return time.seconds * 1000 + int(time.nanos / 1_000_000)


def wire_place(place: Place) -> Place:
    return tuple(_WIRE_NAMES.get(step, step) if isinstance(step, str) else step for step in place)


def stated(message: Message) -> dict[str, Any]:
    """The fields that are set, by the plan's names."""
    fields: dict[str, Any] = {}
    for field, value in message.ListFields():
        if isinstance(value, game_pb2.GameChoice):
            fields |= {"game": value.name, "rules": dict(value.rules)}
        else:
            fields[_PLAN_NAMES.get(field.name, field.name)] = _plain(value)
    return fields


def _plain(value: Any) -> Any:
    if isinstance(value, Duration | Timestamp):
        return milliseconds(value)
    if isinstance(value, Message):
        return stated(value)
    if isinstance(value, str | int | float):
        return value
    return dict(value) if isinstance(value, Mapping) else [_plain(item) for item in value]


def _fields(section: dict[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in section.items():
        if name in _WIRE_NAMES:
            fields[_WIRE_NAMES[name]] = timestamp(value) if name == "start_ms" else duration(value)
        elif isinstance(value, tuple):
            fields[name] = [_fields(item) if isinstance(item, dict) else item for item in value]
        elif name not in ("game", "rules"):
            fields[name] = _fields(value) if isinstance(value, dict) and name != "counts" else value
    if section.get("game") or section.get("rules"):
        fields["game"] = game_pb2.GameChoice(name=section["game"], rules=section["rules"])
    return fields


def or_bad_settings(make: Callable[[], Made]) -> Made:
    """A SettingError becomes a Refusal, BAD_SETTINGS, that names the field as the API does."""
    try:
        return make()
    except SettingError as error:
        raise _bad_settings(str(SettingError(wire_place(error.place), error.cause))) from None


def _bad_settings(message: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, "BAD_SETTINGS", message)
