"""Sign-up on a real Redis, with the gateway's rights. Each `SignUps` stands for a gateway."""

import asyncio
from collections import Counter
from types import SimpleNamespace

import pytest

from poque.errors import BadInput, Code, Refusal
from poque.gateway.accounts import codes, guesses
from poque.gateway.accounts.codes import Codes
from poque.gateway.accounts.guesses import Guesses
from poque.gateway.accounts.sign_up import SignUps
from poque.gateway.accounts.store import Accounts
from poque.plan.fields import DAY_MS
from poque.runtime.process.clock import now_ms
from poque.runtime.redis.members import Members
from poque.v1 import account_pb2 as api
from tests.calls import refused
from tests.storage import storage  # noqa: F401 (a fixture)


class Club:
    def __init__(self, redis):
        self.redis, self.accounts, self.codes = redis, Accounts(redis), Codes(redis)
        self.gateways = [self.gateway(is_open=False) for _ in range(3)]

    def gateway(self, *, is_open):
        return SignUps(self.accounts, Members(self.redis), self.codes, is_open=is_open)

    async def code(self, **fields):
        return (await self.codes.create(api.CreateSignUpCodeRequest(**fields))).code

    async def sign_up(self, name, code, tag, gateway=0):
        return await self.gateways[gateway % 3].admit(api.SignUpRequest(name=name, code=code, tag=tag))

    async def race(self, code, names_and_tags):
        """How each ended, when all ask at once at different gateways."""
        asked = (self.sign_up(name, code, tag, at) for at, (name, tag) in enumerate(names_and_tags))
        outcomes = await asyncio.gather(*asked, return_exceptions=True)
        return Counter(each.reason if isinstance(each, Exception) else "made" for each in outcomes)


@pytest.fixture
async def club(storage):  # noqa: F811
    async with storage.connect("gateway") as redis:
        yield Club(redis)


async def test_a_code_opens_a_closed_door_until_it_is_ended_or_expires(club, monkeypatch):
    closed = club.gateways[0]
    assert await closed.options() == api.GetSignUpOptionsResponse(open=False, by_code=False)
    code, brief = await club.code(bots=True), await club.code(lifetime={"seconds": 3600})
    assert (await closed.options()).by_code
    with refused("SIGN_UP_CLOSED"):
        await club.sign_up("Ada", "", "")
    with refused("CODE_UNKNOWN"):
        await club.sign_up("Ada", code[:-1], "s1")
    with pytest.raises(BadInput, match="give your id"):
        await club.sign_up("Ada", code, " ")
    with pytest.raises(BadInput, match="only with the organiser's code"):
        await club.gateway(is_open=True).admit(api.SignUpRequest(name="Ada", tag="s1"))

    copied = f" {code.lower().replace('-', '– ').replace('0', 'O').replace('1', 'l')}\u200b\n"
    made = (await club.sign_up("Ada", copied, " s1 ")).account
    assert (made.name, made.tag, made.bot, made.role) == ("Ada", "s1", True, api.ROLE_PLAYER)
    ended = await club.codes.end(code)
    assert (ended.uses, ended.state) == (1, api.SIGN_UP_CODE_STATE_ENDED)
    assert await club.codes.end(code) == ended

    monkeypatch.setattr(codes, "now_ms", lambda: now_ms() + DAY_MS)
    for each, why in ((code, "was ended"), (brief, "has expired")):
        with pytest.raises(Refusal, match=why):
            await club.sign_up("Bea", each, "s2")
    assert not (await closed.options()).by_code


async def test_gateways_that_race_keep_to_the_uses_and_admit_one_of_each_name_and_id(club):
    code = await club.code(most_uses=9)
    lookalikes = ["Ada", "ADA", "Аda", "A d a", "Ａda", "Ad\u200da"]
    outcomes = await club.race(code, [(name, f"a{at}") for at, name in enumerate(lookalikes)])
    assert outcomes == {"made": 1, "NAME_TAKEN": 5}
    assert await club.race(code, [(f"Rival {at}", "s7") for at in range(6)]) == {"made": 1, "TAG_TAKEN": 5}
    outcomes = await club.race(code, [(f"Student {at}", f"t{at}") for at in range(20)])
    assert outcomes == {"made": 7, "CODE_CLOSED": 13}
    [listed] = await club.codes.every()
    assert (listed.uses, listed.state) == (9, api.SIGN_UP_CODE_STATE_USED_UP)
    assert (await club.accounts.version()).accounts == 9


async def test_what_a_director_makes_or_changes_is_heeded_at_once(club):
    code = await club.code()
    squatter = (await club.sign_up("Squatter", code, "s1")).account
    await club.accounts.create([api.Account(name="Bea", tag=tag) for tag in ("one", "other")])
    with refused("NAME_TAKEN"):
        await club.sign_up("Веа", code, "s2")
    await club.accounts.change([squatter.id], lambda account: account.ClearField("tag"))
    assert (await club.sign_up("Owner", code, "s1")).account.tag == "s1"


async def test_codes_have_limits_and_old_ones_are_forgotten(club, monkeypatch):
    for wrong in (
        {"most_uses": -1},
        {"most_uses": 20_001},
        {"lifetime": {}},
        {"lifetime": {"seconds": 10**9}},
    ):
        with pytest.raises(BadInput):
            await club.code(**wrong)
    monkeypatch.setattr(codes, "MOST_OPEN", 2)
    monkeypatch.setattr(codes, "CLOSED_KEPT", 1)
    first, second = await club.code(), await club.code()
    with refused("TOO_MANY_CODES"):
        await club.code()
    await club.codes.end(first)
    await club.codes.end(second)
    third = await club.code()
    assert [each.code for each in await club.codes.every()] == [third, second]


def test_wrong_codes_shut_out_their_network_for_a_minute(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 1000.0)
    monkeypatch.setattr(guesses, "time", clock)
    limit = Guesses(2)

    def fail(host, reason):
        with limit.sign_up(host):
            raise Refusal(Code.NOT_FOUND, reason, "")

    for reason in ("NAME_TAKEN", "NAME_TAKEN", "CODE_UNKNOWN", "CODE_UNKNOWN"):
        with refused(reason):
            fail("2001:db8::1", reason)
    with refused("TOO_MANY_REQUESTS"), limit.sign_up("2001:db8::2"):
        pass
    with refused("CODE_UNKNOWN"):
        fail("192.0.2.1", "CODE_UNKNOWN")
    clock.monotonic = lambda: 1060.0
    with refused("CODE_UNKNOWN"):
        fail("2001:db8::1", "CODE_UNKNOWN")
