"""The players whom the check seats against the client. They play to bring about its turns, not to win."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from functools import partial

import grpc

from poque.client import Action, Runner, Strategy, Turn
from poque.client.endpoint import Endpoint
from poque.client_check.tournaments import MOST_RISKED
from poque.v1.game_pb2 import Abilities
from poque.v1.play_pb2 import Join
from poque.v1.play_pb2_grpc import PlayServiceStub

# At tables where the client does not sit, so that those leave it the machine.
_DAWDLE_S = 0.1


def meek(turn: Turn) -> Action:
    """Stays in for the least, so that the client reaches the draw and the later rounds."""
    if turn.is_draw:
        return turn.draw(turn.cards[:1])
    staying = turn.stay()
    return staying if turn.me.put_in + turn.to_call + staying.to <= MOST_RISKED else turn.default()


def bold_by_turns(turn: Turn) -> Action:
    """In every other hand, raises once in each round."""
    hand = turn.hand
    has_spoken = any(move.entry == hand.to_act and move.round == hand.round for move in hand.moves)
    if hand.number % 2 and turn.can_raise and not has_spoken and turn.options.least_raise_to < MOST_RISKED:
        return turn.bet()
    return meek(turn)


def pressing(turn: Turn) -> Action:
    """With the larger stack, puts the client all-in."""
    (client,), me = turn.opponents, turn.me
    if turn.can_raise and me.stack > client.bet + client.stack:
        return turn.bet()
    return meek(turn)


def folding(turn: Turn) -> Action:
    """Ends a hand that the client has no part in."""
    return turn.fold() if turn.options.fold else turn.default()


class Opponents:
    """They are entered first, so the client has the last entry."""

    def __init__(self, players: Sequence[Endpoint]) -> None:
        self.strategy: Strategy = meek
        self.client_entry = len(players) + 1
        self._players = players

    @contextlib.asynccontextmanager
    async def playing(self, channel: grpc.aio.Channel, tournament_id: str) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(self._play(channel, each, tournament_id)) for each in self._players]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _play(self, channel: grpc.aio.Channel, player: Endpoint, tournament_id: str) -> None:
        def on_turn(entry: int, turn: Turn) -> None:
            client = next((each for each in turn.hand.players if each.entry == self.client_entry), None)
            if client is None:
                asyncio.get_running_loop().call_later(_DAWDLE_S, runner.answer, entry, turn, folding(turn))
            else:
                runner.answer(entry, turn, folding(turn) if client.folded else self.strategy(turn))

        abilities = Abilities(any_game=True, leagues=True)
        runner = Runner(
            partial(PlayServiceStub(channel).Play, metadata=player.metadata),
            Join(tournament_id=tournament_id, turns_only=True, abilities=abilities),
            on_turn=on_turn,
            on_event=lambda event: None,
            on_trouble=lambda trouble: None,
        )
        await runner.run()
