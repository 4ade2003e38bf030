"""Takes an erased member's name out of one tournament's state, its receipts and its summary."""

from functools import partial

from google.protobuf import descriptor_pool, message_factory

from poque.internal.v1.erasure_pb2 import Cast, Erased, Erasure
from poque.internal.v1.tournament_pb2 import RequestReceipt
from poque.plan import Member, Plan
from poque.plan.fields import MOST_DESCRIPTION_CHARS, MOST_NAME_CHARS
from poque.runtime.journal.machine import Step
from poque.tournament import keys
from poque.tournament.commands import orders, views
from poque.tournament.commands.orders import Order
from poque.tournament.commands.receipts import Receipts
from poque.tournament.machine import snapshot
from poque.tournament.machine.outbox import Outbox
from poque.tournament.machine.state import Tournament
from poque.wire.eraser import Eraser


def erase(
    t: Tournament, receipts: Receipts, erasure: Erasure, now_ms: int, *, is_dormant: bool
) -> Step[Order]:
    """The journal of one that is not dormant may hold what its state does not, so it is always dropped."""
    cast = _cast(t, erasure)
    eraser, before = Eraser(erasure, cast), snapshot.dump(t)
    t.now_ms, t.out = now_ms, Outbox()
    _erase_state(t, eraser)
    found = receipts.rewrite(partial(_erased_reply, eraser)) or snapshot.dump(t) != before

    erased = Erased(found=found, over=t.over, cast=cast)
    if cast.entry:
        for number, table in t.tables.items():
            erased.tables[number].seating_version, erased.tables[number].hand = (
                table.version,
                table.hands_dealt,
            )
        for number, version in t.closing.items():
            erased.tables[number].seating_version = version
    if is_dormant and not found:
        return Step(erased.SerializeToString(), changed=False)
    summary = ("HSET", keys.SUMMARIES, t.id, views.tournament(t).SerializeToString())
    return Step(erased.SerializeToString(), writes=[summary], effects=orders.new_orders(t), compact=True)


def _cast(t: Tournament, erasure: Erasure) -> Cast:
    own = t.by_account.get(erasure.account_id)
    alike = Eraser(erasure).alike(entry.name for entry in t.entries.values())
    return Cast(
        present=own is not None or t.plan.entries.lists(erasure.account_id),
        entry=own.number if own else 0,
        others={
            each.number: each.name for each in t.entries.values() if each.name in alike and each is not own
        },
    )


def _erase_state(t: Tournament, eraser: Eraser) -> None:
    if (entry := t.by_account.get(eraser.account_id)) and entry.name != eraser.label:
        entry.name = eraser.label
        for number in entry.all_tables:
            t.tables[number].version += 1
            t.out.seatings.append(number)
    t.plan = _erased_plan(t.plan, eraser)
    t.reason = eraser.text(t.reason)
    for made in t.corrections:
        made.actor = eraser.actor(made.actor, made.entry)
        made.text, made.reason = eraser.text(made.text, made.entry), eraser.text(made.reason, made.entry)
    if t.announcement:
        t.announcement = t.announcement[0], eraser.text(t.announcement[1])


def _erased_plan(plan: Plan, eraser: Eraser) -> Plan:
    def listed(members: tuple[Member, ...]) -> tuple[Member, ...]:
        return tuple(
            each.model_copy(update={"name": eraser.label}) if each.account_id == eraser.account_id else each
            for each in members
        )

    lists = {"invited": listed(plan.entries.invited), "roster": listed(plan.entries.roster)}
    if satellite := plan.satellite:
        target_name = eraser.text(satellite.target_name)[:MOST_NAME_CHARS]
        satellite = satellite.model_copy(update={"target_name": target_name})
    return plan.model_copy(
        update={
            "satellite": satellite,
            "name": eraser.text(plan.name)[:MOST_NAME_CHARS],
            "description": eraser.text(plan.description)[:MOST_DESCRIPTION_CHARS],
            "entries": plan.entries.model_copy(update=lists),
        }
    )


def _erased_reply(eraser: Eraser, receipt: RequestReceipt) -> bytes:
    """One that does not say what it is loses its reply, and still keeps a repeat from being applied."""
    if not eraser.may_be_in(receipt.reply):
        return receipt.reply
    name = f"{receipt.request_type.removesuffix('Request')}Response"
    try:
        response = descriptor_pool.Default().FindMessageTypeByName(name)
    except KeyError:
        return b""
    return eraser.encoded(message_factory.GetMessageClass(response), receipt.reply)
