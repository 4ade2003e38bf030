"""An edit of a series keeps what was changed for its open occurrence alone (rule 1.5).

It is a three-way merge of what the series gave, what the occurrence has, and what the series gives now.
"""

from collections.abc import Sequence
from typing import Any

from google.protobuf.message import Message

from poque.errors import Refusal
from poque.plan import Plan
from poque.tournament.machine.state import Tournament
from poque.v1.settings_pb2 import Member, TournamentSettings
from poque.wire.plan import plan_from_proto, plan_to_proto, timestamp


def kept(t: Tournament, given: TournamentSettings, new: TournamentSettings) -> Plan:
    own = plan_to_proto(t.plan, members=True)
    if t.due_ms is not None:
        own.schedule.start_time.CopyFrom(timestamp(t.due_ms))
    # Settings of an earlier release lack the defaults of later ones.
    given = plan_to_proto(plan_from_proto(given), members=True)
    try:
        return plan_from_proto(TournamentSettings(**_merged(given, own, new)))
    except Refusal as refusal:
        advice = f"That comes of what was changed for {t.id} alone. Edit that tournament first."
        raise Refusal(refusal.code, refusal.reason, f"{refusal.message} {advice}") from None


def _merged(given: Message, own: Message, new: Message) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    stated = [{field.name: value for field, value in each.ListFields()} for each in (given, own, new)]
    for field in own.DESCRIPTOR.fields:
        name, values = field.name, [each.get(field.name) for each in stated]
        # The choices of a oneof, such as minutes or hands, are one setting.
        setting = [each.name for each in field.containing_oneof.fields] if field.containing_oneof else [name]
        if field.message_type is Member.DESCRIPTOR:
            fields[name] = _merged_members(*(members or () for members in values))
        elif all(map(_is_section, values)):
            fields[name] = _merged(*(getattr(each, name) for each in (given, own, new)))
        else:
            is_own = any(stated[0].get(part) != stated[1].get(part) for part in setting)
            fields[name] = values[1] if is_own else values[2]
    return fields


def _is_section(value: object) -> bool:
    return isinstance(value, Message) and value.DESCRIPTOR.name.endswith("Settings")


def _merged_members(given: Sequence[Member], own: Sequence[Member], new: Sequence[Member]) -> list[Member]:
    before, now = ({member.account_id for member in members} for members in (given, own))
    added = {member.account_id: member for member in own if member.account_id not in before}
    removed = before - now
    return [*({each.account_id: each for each in new if each.account_id not in removed} | added).values()]
