import asyncio

import pytest
from redis.exceptions import NoPermissionError

from poque.dealer.dealer import Dealer
from poque.dealer.secrets import SECRETS_KEY, load_secrets
from poque.fairness.pack import Cut, SealedPack
from poque.internal.v1.dealer_pb2 import PackWanted, ProofWanted
from poque.runtime.process.credentials import SERVICES
from poque.runtime.redis.keys import EPOCH_KEY

OLD, NEW = b"o" * 32, b"n" * 32
PACK = {"tournament_id": "t", "table": 3, "number": 7}


def wanted(**fields):
    return PackWanted(**PACK | fields)


def test_a_pack_is_promised_before_it_is_given_and_comes_with_the_next_promise():
    dealer = Dealer({1: OLD})
    promise = dealer.shuffle(wanted())
    assert (promise.epoch, promise.order, promise.luck) == (1, b"", b"")
    given = dealer.shuffle(wanted(epoch=1, cuts=[{"entry": 2, "text": "abc"}]))
    pack = SealedPack(
        dealer.prove(ProofWanted(**PACK, epoch=1, commitment=promise.commitment, seed=True)).seed
    )
    assert (pack.commitment, pack.cut([Cut(2, "abc")])) == (promise.commitment, (given.order, given.luck))
    assert given.commitment == dealer.shuffle(wanted(number=8)).commitment


def test_a_repeat_gets_the_same_answer_from_any_replica():
    first, request = Dealer({1: OLD}), wanted(epoch=1, cuts=[{"entry": 2, "text": "abc"}])
    first.shuffle(wanted())
    assert first.shuffle(request) == first.shuffle(request) == Dealer({1: OLD}).shuffle(request)


def test_no_two_tables_or_tournaments_share_a_pack():
    others = [{}, {"number": 8}, {"table": 4}, {"tournament_id": "u"}, {"table": 7, "number": 3}]
    others += [{"table": 1, "number": 11}, {"table": 11, "number": 1}]
    assert len({Dealer({1: OLD}).shuffle(wanted(**other)).commitment for other in others}) == len(others)


def test_after_a_restore_an_old_pack_is_never_dealt_but_can_still_be_proved():
    promised, dealer = Dealer({1: OLD}).shuffle(wanted()).commitment, Dealer({1: OLD, 2: NEW})
    answer = dealer.shuffle(wanted(epoch=1))
    assert (answer.epoch, answer.order) == (2, b"")
    assert answer.commitment not in (b"", promised)
    proof = dealer.prove(ProofWanted(**PACK, epoch=1, commitment=promised, places=bytes([0, 5])))
    assert (len(proof.values), len(proof.salts), proof.seed) == (2, 2, b"")


def test_a_bad_item_gets_an_error_in_its_place():
    dealer = Dealer({1: OLD})
    assert dealer.shuffle(PackWanted()).error.reason == "BAD_PACK"
    assert dealer.prove(ProofWanted(**PACK, epoch=1, places=b"\xff")).error.reason == "BAD_PACK"
    for epoch in (1, 2):
        proof = dealer.prove(ProofWanted(**PACK, epoch=epoch, commitment=bytes(32), seed=True))
        assert (proof.error.reason, proof.seed) == ("SECRET_LOST", b"")


async def test_replicas_that_start_together_agree_and_a_restore_brings_one_new_secret(storage):
    async def start_replicas():
        first, *others = await asyncio.gather(*(load_secrets(redis) for _ in range(8)))
        assert others == [first] * 7
        return first

    async with storage.connect("dealer") as redis:
        before = await start_replicas()
        assert [(epoch, len(secret)) for epoch, secret in before.items()] == [(1, 32)]
        assert await start_replicas() == before

        storage.operator.set(EPOCH_KEY, "restored")
        after = await start_replicas()
        assert (list(after), after[1]) == ([1, 2], before[1])
        assert after[2] != after[1]

        storage.fill()
        assert await start_replicas() == after


async def test_no_other_service_can_read_the_secrets(storage):
    for name in set(SERVICES) - {"dealer"}:
        async with storage.connect(name) as redis:
            with pytest.raises(NoPermissionError):
                await redis.lrange(SECRETS_KEY, 0, -1)
