"""When the bridge says that an absent entry is back."""

import asyncio
import queue
from types import SimpleNamespace

import pytest

from poque.acpc.bridge import Bridge
from poque.acpc.lines import Terms
from poque.client import Turn
from poque.errors import BadInput
from poque.v1.event_pb2 import Event
from poque.v1.table_pb2 import ACTION_KIND_FOLD, HandView
from poque.v1.table_pb2 import Turn as TurnMessage
from poque.v1.tournament_pb2 import ENTRY_CHANGE_ABSENT
from tests.acpc.leagues import league_of

LEAGUE = league_of()
HAND = HandView(
    number=1,
    game=LEAGUE.clock.level.game,
    stakes=LEAGUE.clock.level.stakes,
    pot=150,
    players=[{"entry": 2, "stack": 9900, "put_in": 100}, {"entry": 1, "stack": 9950, "put_in": 50}],
)
TIMED_OUT = Event(table=1, acted={"move": {"entry": 1, "kind": ACTION_KIND_FOLD, "timed_out": True}})
ABSENT = Event(tournament={"entry_changed": {"change": ENTRY_CHANGE_ABSENT, "entry": {"absent": True}}})


class Scripted:
    """Both a seat and its one agent."""

    entry, most_failures = SimpleNamespace(number=1), None

    def __init__(self):
        self.news, self.seen = queue.SimpleQueue(), asyncio.Queue()
        self.told, self.said, self.returns = asyncio.Queue(), asyncio.Queue(), asyncio.Queue()
        self.send = self.told.put_nowait
        self.bridge = Bridge(LEAGUE, self, Terms(10_000), lambda kind, message: None)
        self.playing = asyncio.create_task(self.bridge.play(self, self.seen.put_nowait))

    def __iter__(self):
        return iter(self.news.get, None)

    def is_open(self, turn):
        return True

    def change_in(self, event):
        return event.tournament.entry_changed.change

    def come_back(self):
        self.returns.put_nowait("back")

    async def next(self):
        return self

    async def lines(self):
        while True:
            yield await self.said.get()

    async def dismiss(self):
        self.send(None)

    async def tell(self, *events):
        for event in events:
            self.news.put(event)
            await self.seen.get()


@pytest.fixture
async def scripted():
    yield (scripted := Scripted())
    scripted.news.put(None)
    await asyncio.wait([scripted.playing])
    await scripted.bridge.close()


async def test_an_absent_entry_comes_back_only_once_its_agent_has_answered(scripted):
    scripted.news.put(Turn(TurnMessage(hand=HAND, cards=["As", "Ks"]), table=1))
    asked = await scripted.told.get()
    await scripted.tell(TIMED_OUT, ABSENT)
    assert scripted.returns.empty()
    scripted.said.put_nowait(f"{asked}:c")
    await scripted.returns.get()

    await scripted.tell(Event(table=1, seating_changed={"closed": True}))
    assert await scripted.told.get() is None


async def test_a_league_that_was_edited_after_the_agents_started_is_not_played(scripted):
    edited = Event(table=1, hand_state=HAND)
    edited.hand_state.players[0].stack += 10_000
    for event in (Event(table=1, hand_began={"number": 1}), edited):
        scripted.news.put(event)
    with pytest.raises(BadInput, match="have been changed"):
        await scripted.playing
