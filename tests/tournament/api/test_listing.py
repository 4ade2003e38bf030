"""The lobby's list, on a real Redis."""

from poque.runtime.redis.keys import MOVED_TOURNAMENTS_KEY
from poque.tournament import keys
from poque.tournament.api.listing import ListingHandlers
from poque.v1.lobby_pb2 import ListTournamentsRequest
from poque.v1.tournament_pb2 import Tournament
from tests.storage import storage  # noqa: F401

COMING, RUNNING, FINISHED = (f"TOURNAMENT_STATE_{name}" for name in ("REGISTERING", "RUNNING", "FINISHED"))


class NoArchive:
    async def summaries(self, ids):
        assert not ids
        return {}


async def test_those_that_are_not_over_come_newest_first_from_among_those_that_have_moved(storage):  # noqa: F811
    writes, states = storage.operator.pipeline(), {}
    for number in range(1000):
        states[id := f"t{number}"] = state = (COMING, FINISHED, RUNNING, FINISHED)[number % 4]
        summary = Tournament(id=id, state=state, settings={"schedule": {"zone": "UTC"}}).SerializeToString()
        writes.hset(MOVED_TOURNAMENTS_KEY if number % 4 == 1 else keys.SUMMARIES, id, summary)
        writes.zadd(keys.CHALLENGES if number == 500 else keys.CREATED, {id: number})
    writes.execute()

    async def listed(**asked):
        request, ids = ListTournamentsRequest(page_size=70, **asked), []
        while True:
            page = await handlers.ListTournaments(request, None)
            ids += [each.id for each in page.tournaments]
            if not page.next_page_token:
                return ids
            request.page_token = page.next_page_token

    async with storage.connect("tournament") as redis:
        handlers = ListingHandlers(redis, NoArchive())
        for wanted in [COMING], [COMING, RUNNING]:
            expected = [id for id in reversed(states) if states[id] in wanted and id != "t500"]
            assert await listed(states=wanted) == expected
        assert await listed(states=[COMING], challenges=True) == ["t500"]
