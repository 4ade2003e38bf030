"""A tournament's players and spectators, each on a stream of his own, who note all that they are told."""

import asyncio
import contextlib
import random
import threading
import time
from collections import Counter
from dataclasses import dataclass, field, replace

import grpc

from poque.client import Client
from poque.client.runner import Runner
from poque.errors import Code, Refusal
from poque.v1 import account_pb2, director_pb2, lobby_pb2, play_pb2
from poque.v1.event_pb2 import GAP_REWOUND
from poque.v1.play_pb2_grpc import PlayServiceStub
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED
from poque.wire.status import refusal_of
from tests.platform import wait_for

SEATS, STACK = 6, 1000
_DRAW = "modern-draw"
_TABLES_A_WATCH = 16
_PLAYERS_A_CONNECTION = 10


@dataclass
class Transcript:
    """What one client was told, over however many connections."""

    events: list = field(default_factory=list)
    # His actions whose receipts said that they were stored, by turn.
    acknowledged: dict = field(default_factory=dict)
    refusals: list = field(default_factory=list)
    streams_opened: int = 0


def patiently(rpc, request):
    def attempt():
        try:
            return [rpc(request)]
        except Refusal as refusal:
            if refusal.code != Code.UNAVAILABLE:
                raise

    return wait_for(attempt, "the platform to answer")[0]


def _least(game):
    return {"blind": 1, "big_blind": 2} if game == _DRAW else {"min_bet": 4}


class Field:
    """Creates a tournament with a level for each game, and plays it from a thread while the block runs.

    The players keep their pots small while no more than `spared` are left, so a test decides when it ends.
    """

    def __init__(
        self,
        address,
        director_token,
        *,
        players,
        house_bots,
        turn_s=600,
        think_s=0.1,
        via=None,
        ca_certificate=None,
        games=(_DRAW,),
    ):
        self.games, self._level, self._director_token = games, 1, director_token
        self.director = Client(address, director_token, ca_certificate=ca_certificate)
        self.size = self.spared = players + house_bots
        self.think_s = think_s
        self.via = via or address
        self.players = [Transcript() for _ in range(players)]
        self.tables = range(1, -(-self.size // SEATS) + 1)
        self.spectators = [Transcript() for _ in self.tables[::_TABLES_A_WATCH]]
        # As the spectators see it: when each action came at each open table, and who is out.
        self.action_times = {table: [] for table in self.tables}
        self.out = set()
        self.timed_out = []
        self.standings = []
        self._random = random.Random(1895)
        self._create(house_bots, turn_s)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._playing = self._loop.create_task(self._play())
        self._thread = threading.Thread(target=self._run)
        self._thread.start()
        try:
            self.wait_for(lambda: all(each.events for each in self.players + self.spectators), "the welcomes")
            self.direct("StartTournament")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._playing.cancel)
        self._thread.join()
        self._loop.close()
        self.director.close()

    def wait_for(self, condition, what, timeout_s=120):
        """A client's failure is raised here."""

        def met():
            if self._playing.done():
                self._playing.result()
            return condition()

        return wait_for(met, what, timeout_s)

    def wait_for_play(self, actions=3):
        """Returns once every open table has seen this many more actions."""
        before = Counter({table: len(times) for table, times in self._open_tables()})

        def stalled():
            return [table for table, times in self._open_tables() if len(times) < before[table] + actions]

        try:
            self.wait_for(lambda: not stalled(), "play", timeout_s=90)
        except AssertionError:
            raise AssertionError(f"Play did not resume at the tables {stalled()}.") from None

    def go_to_level(self, level):
        """A level lasts half an hour, so only we, or a clock's fault, can have ended one."""
        if level != self._level:
            now = self.ask("GetTournament").tournament.clock.level.number
            assert now == self._level, f"level {self._level} gave way to {now} by itself"
            self._level = level
            self.direct("SetLevel", level=level)

    def cancel(self):
        """For after the block, if the tournament could not be finished."""
        self.direct_as(self._director_token)
        with self.director:
            self.direct("CancelTournament")

    def finish(self):
        """Everyone goes all-in at once, at stakes that leave the house bots no choice."""
        self.spared = self.think_s = 0
        self.direct("SetLevel", level=len(self.games) + 1)
        self.wait_for(self._playing.done, "the end of the tournament")
        self._playing.result()
        self.tournament = self.ask("GetTournament").tournament
        assert self.tournament.state == TOURNAMENT_STATE_FINISHED
        self.standings = list(self.ask("ListEntries", page_size=1000).entries)

    def direct_as(self, token):
        self.director.close()
        self.director = Client(self.director.endpoint.address, token)

    def was_rewound(self):
        clients = self.players + self.spectators
        return all(any(event.welcome.gap == GAP_REWOUND for event in list(each.events)) for each in clients)

    def direct(self, rpc, **fields):
        request_id = "-".join(map(str, [rpc, *fields.values()]))
        request = getattr(director_pb2, f"{rpc}Request")(
            tournament_id=self.id, request_id=request_id, **fields
        )
        return patiently(getattr(self.director.director, rpc), request)

    def ask(self, rpc, **fields):
        request = getattr(lobby_pb2, f"{rpc}Request")(tournament_id=self.id, **fields)
        return patiently(getattr(self.director.lobby, rpc), request)

    def _run(self):
        self._loop.run_until_complete(asyncio.wait([self._playing]))
        # gRPC leaves a task for each call that was cancelled.
        if tasks := asyncio.all_tasks(self._loop):
            self._loop.run_until_complete(asyncio.wait(tasks, timeout=5))

    def _open_tables(self):
        return list(self.action_times.items())

    def _create(self, house_bots, turn_s):
        tag = f"{time.time_ns()}"
        wanted = [account_pb2.Account(name=f"Player {n + 1}", tag=tag) for n in range(len(self.players))]
        wanted.append(account_pb2.Account(name="Spectator", tag=tag))
        issued = self.director.accounts.CreateAccounts(account_pb2.CreateAccountsRequest(accounts=wanted))
        *self._tokens, self._spectator_token = [each.token for each in issued.accounts]
        settings = {
            "name": "Under fire",
            "game": {"name": self.games[0]},
            "pace": "fast",
            "seats": SEATS,
            "stack": STACK,
            "clock": {"turn": {"seconds": turn_s}, "time_bank": {}},
            "levels": [
                *(
                    {"game": {"name": game}, **_least(game), "duration": {"seconds": 1800}}
                    for game in self.games
                ),
                {"game": {"name": _DRAW}, "blind": STACK, "big_blind": 2 * STACK, "duration": {"seconds": 1}},
            ],
            "entries": {"roster": [{"account_id": each.account.id} for each in issued.accounts[:-1]]},
            "house_bots": {"counts": {"caller": house_bots} if house_bots else {}},
        }
        request = director_pb2.CreateTournamentRequest(settings=settings)
        self.id = self.director.director.CreateTournament(request).tournament.id

    async def _play(self):
        async with contextlib.AsyncExitStack() as stack, asyncio.TaskGroup() as group:

            async def connect():
                channel = replace(self.director.endpoint, address=self.via).asyncio_channel()
                return PlayServiceStub(await stack.enter_async_context(channel))

            for number, (transcript, token) in enumerate(zip(self.players, self._tokens, strict=True)):
                if number % _PLAYERS_A_CONNECTION == 0:
                    stub = await connect()
                group.create_task(self._sit(stub, token, transcript))
            for number, transcript in enumerate(self.spectators):
                tables = self.tables[number * _TABLES_A_WATCH :][:_TABLES_A_WATCH]
                group.create_task(self._watch(await connect(), tables, transcript))

    async def _sit(self, stub, token, transcript):
        def think(entry, turn):
            delay_s = self._random.uniform(0, 2 * self.think_s)
            self._loop.call_later(delay_s, runner.answer, entry, turn, self._choose(turn))

        sent, metadata = {}, [("authorization", f"Bearer {token}")]
        runner = Runner(
            lambda: _Tapped(stub.Play(metadata=metadata), transcript, sent),
            play_pb2.Join(tournament_id=self.id),
            on_turn=think,
            on_event=lambda event: None,
            on_trouble=lambda trouble: None,
        )
        await runner.run()

    def _choose(self, turn):
        luck, is_thinning = self._random.random(), self.size - len(self.out) > self.spared
        if turn.is_draw:
            return turn.draw(turn.cards[: int(4 * luck)])
        if is_thinning and (luck < 0.1 or not self.spared):
            return turn.bet(turn.options.most_raise_to)
        if turn.to_call > 20 and not is_thinning:
            return turn.fold()
        return turn.bet() if luck > 0.9 else turn.default() if luck > 0.7 else turn.stay()

    async def _watch(self, stub, tables, transcript):
        request = play_pb2.WatchRequest(tournament_id=self.id, tables=tables)
        metadata = [("authorization", f"Bearer {self._spectator_token}")]
        while True:
            try:
                async for response in stub.Watch(request, metadata=metadata):
                    transcript.events += response.events
                    request.cursor = response.cursor or request.cursor
                    for event in response.events:
                        self._note(event)
            except grpc.RpcError as error:
                if refusal_of(error).code != Code.UNAVAILABLE:
                    raise
                await asyncio.sleep(0.1)
            else:
                return

    def _note(self, event):
        if event.HasField("acted"):
            self.action_times.setdefault(event.table, []).append(time.monotonic())
            if event.acted.move.timed_out:
                self.timed_out.append(f"{event.acted.turn_id} of entry {event.acted.move.entry}")
        elif event.seating_changed.closed:
            self.action_times.pop(event.table, None)
        elif event.welcome.gap:
            self.out.clear()
        self.out.update(chips.entry for chips in event.hand_ended.stacks if not chips.amount)


class _Tapped:
    """A player's stream, with all that passes on it noted."""

    def __init__(self, stream, transcript, sent):
        self._stream, self._transcript, self._sent = stream, transcript, sent
        transcript.streams_opened += 1

    def __getattr__(self, name):
        return getattr(self._stream, name)

    async def write(self, request):
        self._sent.update({action.turn_id: action for action in request.actions})
        await self._stream.write(request)

    async def __aiter__(self):
        async for response in self._stream:
            self._transcript.events += response.events
            for receipt in response.receipts:
                if receipt.HasField("error"):
                    self._transcript.refusals.append(receipt)
                else:
                    self._transcript.acknowledged[receipt.turn_id] = self._sent[receipt.turn_id]
            yield response
