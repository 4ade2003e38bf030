"""poque.v1.PlayService."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from functools import partial
from typing import Any

from prometheus_client import Gauge, Histogram

from poque.errors import Code, Refusal
from poque.gateway import limits
from poque.gateway.accounts.store import Accounts
from poque.gateway.actions import ActionCommands
from poque.gateway.admission import bad_token
from poque.gateway.agendas.agendas import Agendas
from poque.gateway.cuts import StreamCuts, cut_command
from poque.gateway.listener import Listener
from poque.gateway.session import Backends, Send, Session
from poque.gateway.visitors import VISITOR, is_visitor
from poque.gateway.visitors.access import Visitors
from poque.gateway.workload import Workload
from poque.runtime.journal.answers import Answer
from poque.runtime.process.credentials import HOUSE, token_hash
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.rpc.guard import bearer_token, caller
from poque.runtime.rpc.ids import checked_tournament_id
from poque.v1 import play_pb2 as api
from poque.v1.play_pb2_grpc import PlayServiceServicer
from poque.v1.table_pb2 import Action
from poque.wire.errors import error_to_proto

STREAMS = Gauge("poque_streams", "Open streams of players, spectators and accounts")
ACTION_SECONDS = Histogram(
    "poque_action_seconds",
    "Time from an action's arrival on a stream to its commit; one action of each message is timed",
    buckets=(0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)


class PlayService(PlayServiceServicer):
    def __init__(
        self,
        backends: Backends,
        accounts: Accounts,
        actions: limits.RateLimit,
        workload: Workload,
        visitors: Visitors,
        agendas: Agendas,
    ) -> None:
        self._agendas = agendas
        self._backends = backends
        self._tables = backends.tables
        self._accounts = accounts
        self._actions = actions
        self._idle_cuts = limits.RateLimit(limits.IDLE_CUTS_A_SECOND, saved_s=2)
        self._workload = workload
        self._visitors = visitors
        self._listeners: set[Listener] = set()
        self._streams_of: Counter[str] = Counter()
        STREAMS.set_function(lambda: len(self._listeners))

    async def Play(self, requests: AsyncIterator[api.PlayRequest], context: Any) -> None:  # type: ignore[override]
        try:
            first = await asyncio.wait_for(anext(requests, api.PlayRequest()), limits.JOIN_S)
        except TimeoutError:
            first = api.PlayRequest()
        if not first.HasField("join"):
            raise Refusal(
                Code.INVALID_ARGUMENT, "BAD_JOIN", "The first request of a stream must hold `join`."
            )
        join, listener = first.join, _listener(context, first.join, turns_only=first.join.turns_only)
        actions = self._take_actions(first, requests, listener)
        await self._stream(join.tournament_id, join.cursor, join, listener, context.write, actions)

    async def Follow(self, request: api.FollowRequest, context: Any) -> None:  # type: ignore[override]
        join, listener = request.join, _listener(context, request.join, turns_only=request.join.turns_only)
        await self._stream(join.tournament_id, join.cursor, join, listener, context.write)

    async def Watch(self, request: api.WatchRequest, context: Any) -> None:  # type: ignore[override]
        send = self._visitors.watching(request, context.write) if is_visitor(caller()) else context.write
        if len(request.tables) > limits.TABLES_A_WATCH:
            message = f"One stream watches at most {limits.TABLES_A_WATCH} tables."
            raise Refusal(Code.INVALID_ARGUMENT, "TOO_MANY_ITEMS", message)
        listener = _listener(context, request, tables=[_checked_table(table) for table in request.tables])
        await self._stream(request.tournament_id, request.cursor, None, listener, send)

    async def FollowAccount(self, request: api.FollowAccountRequest, context: Any) -> None:  # type: ignore[override]
        listener = Listener(caller().id, _hashed_token(context), tables=(), turns_only=False)
        await self._hold(listener, partial(self._agendas.follow, listener, context.write, request))

    async def Act(self, request: api.ActRequest, context: Any) -> api.ActResponse:
        commands = ActionCommands(
            self._backends.feeds, checked_tournament_id(request.tournament_id), caller().id
        )
        answer = await self._tables.call(*commands.of(request.action.turn_id, request.action))
        self._refund_if_played(caller().id, answer)
        return api.ActResponse()

    async def CutPack(self, request: api.CutPackRequest, context: Any) -> api.CutPackResponse:
        key = f"{checked_tournament_id(request.tournament_id)}/{_checked_table(request.table)}"
        await self._tables.call(key, cut_command(caller().id, request))
        return api.CutPackResponse()

    async def tend_streams(self) -> None:
        """Sends heartbeats, and ends the streams of stalled readers and of revoked tokens."""
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(0.5)
            quiet_since = loop.time() - limits.HEARTBEAT_S + 0.5
            for listener in self._listeners:
                listener.end_if_stalled()
            self._backends.feeds.waker.wake(each for each in self._listeners if each.told_at < quiet_since)
            players = [each for each in self._listeners if each.account_id not in (HOUSE, VISITOR)]
            self._workload.playing = {player.account_id for player in players if player.entries}
            try:
                revoked = await self._accounts.revoked_among([player.hashed_token for player in players])
            except STORAGE_ERRORS:
                continue
            for player in players:
                if player.hashed_token in revoked:
                    player.end(bad_token())

    async def end_streams(self) -> None:
        for listener in self._listeners:
            message = "This gateway is stopping. Reconnect with your last cursor."
            listener.end(Refusal(Code.UNAVAILABLE, "UNAVAILABLE", message))

    async def _stream(
        self,
        tournament_id: str,
        cursor: str,
        join: api.Join | None,
        listener: Listener,
        send: Send,
        *beside: Coroutine[Any, Any, None],
    ) -> None:
        async def run() -> None:
            await Session(self._backends, checked_tournament_id(tournament_id), listener, send).run(
                cursor, join
            )

        await self._hold(listener, run, *beside)

    async def _hold(
        self,
        listener: Listener,
        run: Callable[[], Coroutine[Any, Any, None]],
        *beside: Coroutine[Any, Any, None],
    ) -> None:
        """`run` is a task of its own, so that it can be ended in a blocked write to the client."""
        account_id = listener.account_id
        tasks = [asyncio.create_task(work) for work in beside]
        self._listeners.add(listener)
        self._streams_of[account_id] += 1
        try:
            if account_id != HOUSE and self._streams_of[account_id] > limits.STREAMS_A_CALLER:
                message = f"An account may hold {limits.STREAMS_A_CALLER} streams. Close one first."
                raise Refusal(Code.RESOURCE_EXHAUSTED, "TOO_MANY_STREAMS", message)
            tasks.append(running := asyncio.create_task(run()))
            either: list[asyncio.Future[Any]] = [running, listener.ended]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not running.done():
                raise listener.ended.result()
            running.result()
        finally:
            self._listeners.remove(listener)
            self._streams_of[account_id] -= 1
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _refund_if_played(self, account_id: str, answer: Answer) -> None:
        if answer.error is None and not answer.reply:
            self._actions.refund(account_id)

    async def _take_actions(
        self, first: api.PlayRequest, requests: AsyncIterator[api.PlayRequest], listener: Listener
    ) -> None:
        feeds, tournament_id, account_id = self._backends.feeds, first.join.tournament_id, listener.account_id
        is_limited, send = account_id != HOUSE, self._tables.send
        cuts = StreamCuts(self._tables, self._idle_cuts, tournament_id, account_id)
        # The calls that have no answer yet: each one's turn, and when it arrived if it is being timed.
        unanswered: dict[int, tuple[str, float]] = {}

        def answered(answer: Answer) -> None:
            turn_id, arrived = unanswered.pop(answer.call_id)
            if arrived:
                ACTION_SECONDS.observe(time.perf_counter() - arrived)
            if is_limited:
                self._refund_if_played(account_id, answer)
            listener.acknowledge(turn_id, answer.error)

        def take(actions: Sequence[Action]) -> None:
            if is_limited and len(actions) + len(unanswered) > limits.UNANSWERED_ACTIONS:
                message = (
                    f"A stream may have {limits.UNANSWERED_ACTIONS:,} actions without a receipt. Slow down."
                )
                raise Refusal(Code.RESOURCE_EXHAUSTED, "TOO_MANY_REQUESTS", message)
            arrived, commands = time.perf_counter(), ActionCommands(feeds, tournament_id, account_id)
            for action in actions:
                turn_id = action.turn_id
                try:
                    if is_limited:
                        self._actions.charge(account_id)
                    key, command = commands.of(turn_id, action)
                except Refusal as refusal:
                    listener.acknowledge(turn_id[:40], error_to_proto(refusal))
                else:
                    unanswered[send(key, command, answered)], arrived = (turn_id, arrived), 0

        try:
            cuts.take(first.cuts)
            take(first.actions)
            async for request in requests:
                if request.HasField("join"):
                    raise Refusal(
                        Code.INVALID_ARGUMENT, "BAD_JOIN", "Only a stream's first request holds `join`."
                    )
                if request.cuts:
                    cuts.take(request.cuts)
                take(request.actions[:])
            # The client has no more to say, but may still be listening for its receipts.
            await asyncio.shield(listener.ended)
        except Refusal as refusal:
            listener.end(refusal)
        finally:
            cuts.give_up()
            for call_id in unanswered:
                self._tables.give_up(call_id)


def _listener(
    context: Any, asked: api.Join | api.WatchRequest, *, tables: Sequence[int] = (), turns_only: bool = False
) -> Listener:
    hashed = _hashed_token(context)
    chat_after = asked.chat.after if asked.HasField("chat") else None
    return Listener(caller().id, hashed, tables=tables, turns_only=turns_only, chat_after=chat_after)


def _hashed_token(context: Any) -> str:
    return token_hash(bearer_token(dict(context.invocation_metadata())))


def _checked_table(table: int) -> int:
    if table < 1:
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_REQUEST", "Tables are numbered from 1.")
    return table
