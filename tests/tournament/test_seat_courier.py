import asyncio
from types import SimpleNamespace

from poque.errors import Code, Refusal
from poque.internal.v1.satellite_pb2 import SeatAnswers, SeatOffer
from poque.tournament import seat_courier


async def test_seats_that_stay_owed_are_a_problem_until_the_target_answers(monkeypatch):
    monkeypatch.setattr(seat_courier, "_RETRY_S", 0)
    problems, seen, submitted, tasks = {}, [], [], []

    async def ask(*_):
        seen.append(problems.get("SEATS_OWED"))
        if len(seen) < 3:
            raise Refusal(Code.UNAVAILABLE, "ARCHIVE_UNAVAILABLE", "The archive is down.")
        return SeatAnswers()

    service = SimpleNamespace(
        redis=None, spawn=tasks.append, problems=SimpleNamespace(set=problems.__setitem__)
    )
    writer = SimpleNamespace(machines={"sat"}, submit=lambda key, _: submitted.append(key))
    courier = seat_courier.SeatCourier(service, writer, SimpleNamespace(ask=ask))
    courier.carry(SeatOffer(satellite_id="sat", tournament_id="final"))
    await asyncio.gather(*tasks)
    assert seen[:2] == [None, None] and "sat (ARCHIVE_UNAVAILABLE)" in seen[2]
    assert (submitted, problems) == (["sat"], {"SEATS_OWED": None})
