"""A roster whose members' accounts have changed since it was given."""

import pytest

from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.runtime.redis.keys import ACCOUNTS_KEY
from poque.runtime.redis.members import Members
from poque.tournament.api.listed_members import note_changed_members
from poque.v1.account_pb2 import Account
from poque.v1.tournament_pb2 import RecordLine
from tests.calls import refused
from tests.storage import storage  # noqa: F401 (a fixture)
from tests.tournament.service import Service

NAMES = ("same", "renamed", "retired", "revoked", "erased", "merged", "twin")
ACCOUNTS = [
    Account(id="same", name="same"),
    Account(id="renamed", name="New Name", tag="private@example.org"),
    Account(id="retired", name="retired", retired=True),
    Account(id="revoked", name="revoked", revoked=True),
    Account(id="erased", name="Erased member", erased=True),
    Account(id="merged", name="merged", merged_into="heir", revoked=True),
    Account(id="twin", name="twin", merged_into="same", revoked=True),
    Account(id="heir", name="Heir"),
]


def entries(*names):
    return {"roster": [{"account_id": name, "name": name} for name in names], "invitation_only": True}


@pytest.fixture
def send(storage):  # noqa: F811
    storage.operator.hset(ACCOUNTS_KEY, mapping={each.id: each.SerializeToString() for each in ACCOUNTS})

    async def send(service, kind, *names):
        settings = {"name": "Test", "game": {"name": "bluff"}, "entries": entries(*names)}
        command = TournamentCommand(**{kind: {"settings": settings}})
        async with storage.connect("tournament") as redis:
            await note_changed_members(command, Members(redis))
        assert b"private" not in command.SerializeToString()
        step = service.send(**{field.name: value for field, value in command.ListFields()})
        stored = [line for write in step.writes if "record" in write[1] for line in write[2:]]
        return [RecordLine.FromString(line) for line in stored]

    return send


def entered(service):
    return {entry.account_id: entry.name for entry in service.machine.tournament.entries.values()}


@pytest.mark.parametrize("kind", ["create_tournament", "update_tournament"])
async def test_those_who_have_gone_are_left_out_and_the_rest_enter_as_they_are_now(send, kind):
    service = Service()
    if kind == "create_tournament":
        service.machine.tournament = None
    lines = await send(service, kind, *NAMES)
    assert entered(service) == {"same": "same", "renamed": "New Name", "heir": "Heir"}
    assert service.read().prize_pool == 30
    assert [(line.text.split(" is ")[0], line.reason) for line in lines if line.kind == "left-out"] == [
        ("retired", "They have retired."),
        ("revoked", "Their token is revoked."),
        ("A member", "Their account was erased."),
    ]
    assert [line.entry for line in lines if line.kind == "roster"] == [3, 1]
    listed = service.machine.tournament.plan.entries.lists
    assert listed("revoked") and not listed("erased")


async def test_one_who_entered_before_a_merge_is_not_entered_again_by_an_edit(send):
    service = Service(entries=entries("merged"))
    await send(service, "update_tournament", "merged")
    assert entered(service) == {"merged": "merged"}


def test_an_edit_keeps_a_seasons_invitations_even_through_a_merge_but_not_the_files():
    service = Service(entries={"invited": [{"account_id": "a1", "name": "Guest"}], "invitation_only": True})
    for id in ("a2", "merged"):
        service.send(qualify={"member": {"account_id": id, "name": id}})
    service.send(changed_members={"accounts": {"merged": Account(id="heir", name="Heir")}})
    for _ in range(2):
        settings = {"name": "Final", "game": {"name": "bluff"}, "entries": entries("same")}
        service.send(update_tournament={"settings": settings})
    assert [each.account_id for each in service.machine.tournament.plan.entries.invited] == ["a2", "heir"]


def set_revoked(service, id, *, revoked=True):
    service.send(changed_members={"accounts": {id: Account(id=id, name=id, revoked=revoked)}})


def test_one_whose_token_is_revoked_by_the_start_is_left_out_and_refunded():
    service = Service(entries=entries("a1", "a2", "a3"))
    for id in ("a2", "a3"):
        set_revoked(service, id)
    with refused("TOO_FEW_ENTRANTS"):
        service.send(start_tournament={})
    set_revoked(service, "a2", revoked=False)
    service.send(time_up=True)
    t = service.machine.tournament
    assert [(each.table, each.points_paid) for each in t.entries.values()] == [(1, 10), (1, 10), (0, 0)]
    assert [it.why.reason for it in t.out.record if it.kind == "left-out"] == ["Their token is revoked."]
