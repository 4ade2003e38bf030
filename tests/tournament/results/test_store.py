"""From outcomes to standings and ratings, on a real Redis and a real SQLite file."""

import asyncio
import random

import pytest

from poque.internal.v1.tournament_pb2 import Outcome
from poque.plan import Scoring
from poque.runtime.redis.keys import ACCOUNT_CHANGES_KEY, ACCOUNTS_KEY
from poque.tournament.keys import OUTCOMES
from poque.tournament.past.lists import Lists
from poque.tournament.results import keys
from poque.tournament.results.outcomes import Outcomes
from poque.tournament.results.rater import Rater
from poque.tournament.results.standings import series_standings
from poque.tournament.results.store import Results
from poque.tournament.results.upgrade import Upgrade
from poque.v1.account_pb2 import Account
from poque.v1.season_pb2 import Rating, Series
from poque.v1.tournament_pb2 import ENTRY_STATE_DISQUALIFIED
from tests.storage import storage  # noqa: F401
from tests.tournament.past.test_lists import LocalArchive, past  # noqa: F401
from tests.tournament.results.nights import placed


class SeriesUntold(Outcomes):
    async def _tell_series(self, outcome):
        pass


class Replica:
    def __init__(self, redis, operator, archive):
        self.redis, self.operator, self.lists = redis, operator, Lists(redis, archive)
        self.results = Results(redis, self.lists, Upgrade(redis, None, archive))
        self.rater, self.outcomes = Rater(redis, self.results), SeriesUntold(redis, None)

    def account(self, id, **fields):
        self.operator.hset(ACCOUNTS_KEY, id, Account(id=id, **{"name": id} | fields).SerializeToString())
        if fields:
            self.operator.rpush(ACCOUNT_CHANGES_KEY, id)

    async def report(self, id, entries, revision=0, *, voided=False):
        tournament = {"id": id, "series_id": "weekly", "voided": voided}
        outcome = Outcome(tournament=tournament, results=entries, revision=revision)
        await self.redis.xadd(OUTCOMES, {"outcome": outcome.SerializeToString()})

    async def count(self, *outcome, **how):
        await self.report(*outcome, **how)
        await self.outcomes.take_oldest()

    async def published(self):
        await self.rater.settle()
        table = await self.results.fold("weekly", lambda history: series_standings(history, Scoring(best=4)))
        (series,) = await self.results.counted_in([Series(id="weekly")])
        ranks = await self.redis.zrange(keys.RANKS, 0, -1, withscores=True)
        return table, series.finished_tournaments, await self.redis.hgetall(keys.RATINGS), ranks


@pytest.fixture
async def replica(storage, past):  # noqa: F811
    async with storage.connect("tournament") as redis:
        yield lambda: Replica(redis, storage.operator, LocalArchive(past))


async def test_replicas_that_race_for_an_outcome_count_it_once(replica):
    replicas = [replica() for _ in range(3)]
    redis = replicas[0].redis
    for id in "one", "two":
        await replicas[0].report(id, placed(*map(str, range(2500))))
        await asyncio.gather(*(each.outcomes.take_oldest() for each in replicas))
        await asyncio.gather(*(each.rater.catch_up() for each in replicas))
    ratings = [Rating.FromString(stored) for stored in await redis.hvals(keys.RATINGS)]
    assert len(ratings) == await redis.zcard(keys.RANKS) == 2500
    assert {rating.tournaments for rating in ratings} == {2}
    assert await redis.llen(keys.RESULTS) == 2


async def test_no_name_is_stored_and_names_are_shown_as_they_are_now(replica):
    club, night = replica(), placed("a", "b")
    night[0].name = "Ann Example"
    club.account("a", name="Ann Example")
    await club.count("one", night)
    assert (await club.published())[0][0].name == "Ann Example"
    club.account("a", name="Ann Sample")
    table, _, ratings, _ = await club.published()
    assert table[0].name == "Ann Sample"
    assert b"Ann" not in b"".join([*ratings.values(), *await club.redis.lrange(keys.RESULTS, 0, -1)])


@pytest.mark.parametrize("seed", range(4))
async def test_rule_8_3_after_corrections_and_merges_all_is_as_if_so_from_the_first(replica, seed):
    luck, club = random.Random(seed), replica()
    members = [f"m{number}" for number in range(12)]
    for id in members:
        club.account(id)
    # The true history: each night's order of finishing, and who was disqualified.
    nights, revisions, heirs = {}, {}, {}

    def entries(id, *, merged=False):
        order, out = nights[id]
        listed = placed(*(now(who) if merged else who for who in order))
        for entry in listed[len(listed) - out :]:
            entry.state = ENTRY_STATE_DISQUALIFIED
        return listed

    def now(who):
        return now(heirs[who]) if who in heirs else who

    def never_met(pair):
        return not any(set(pair) <= set(map(now, order)) for order, _ in nights.values())

    for step in range(40):
        act = luck.choice(["play"] * 5 + ["void", "disqualify", "merge", "merge", "move"])
        if act == "play" or not nights:
            order = luck.sample([*members, "book 1", "book 2"], luck.randint(2, 5))
            nights[id := f"t{step}"], revisions[id] = (order, 0), 0
            await club.count(id, entries(id))
        elif act == "move":
            await club.lists.move([keys.RESULTS])
        elif act == "merge":
            if len(members) > 5 and never_met(pair := luck.sample(members, 2)):
                members.remove(pair[0])
                heirs[pair[0]] = pair[1]
                club.account(pair[0], merged_into=pair[1])
        else:
            revisions[id := luck.choice(list(nights))] += 1
            order, out = nights[id]
            nights[id] = [*order[1:], order[0]], min(out + 1, len(order) - 1)
            await club.count(id, entries(id), revisions[id], voided=act == "void")
            if act == "void":
                del nights[id]
        if luck.random() < 0.5:
            await club.published()
    corrected = await club.published()
    assert heirs and any(revisions.values())

    club.operator.flushall()
    club = replica()
    for id in members:
        club.account(id)
    for id in nights:
        await club.count(id, entries(id, merged=True))
        await club.rater.catch_up()
    assert await club.published() == corrected
