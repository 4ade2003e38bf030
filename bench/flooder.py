"""The flooding account, in a process of its own so that its calls do not delay the players' clocks.

A line on standard input names a method to flood. The next line stops it, and the outcomes come back.
"""

import asyncio
import json
import subprocess
import sys
from collections import Counter

import grpc
from google.protobuf.message import Message

from poque.evaluator.server import MOST_WORK
from poque.rules.chances.equity import MOST_SAMPLES, USUAL_SAMPLES, Question
from poque.v1 import evaluator_pb2 as pb
from poque.v1 import history_pb2, lobby_pb2
from poque.v1.game_pb2 import GameChoice
from poque.wire.channels import channel_options
from poque.wire.game import game_from_choice
from poque.wire.status import refusal_of

METHODS = {
    "RankHands": "EvaluatorService",
    "GetDrawOdds": "EvaluatorService",
    "GetEquity": "EvaluatorService",
    "ListTournaments": "LobbyService",
    "ExportHands": "HistoryService",
}
_IN_FLIGHT = 500
_WAIT = "wait"


class Remote:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def start(self, method: str) -> None:
        print(method, file=self._process.stdin, flush=True)

    def stop(self) -> Counter[str]:
        print(file=self._process.stdin, flush=True)
        return Counter(json.loads(self._process.stdout.readline()))

    def wait_for_a_turn(self) -> None:
        print(_WAIT, file=self._process.stdin, flush=True)
        self._process.stdout.readline()


def _largest(method: str, exported: str) -> Message:
    game, hand = {"name": "draw-1895"}, {"cards": ["As", "Kd", "9h", "9c", "2s"]}
    match method:
        case "RankHands":
            return pb.RankHandsRequest(game=game, hands=[hand] * 10_000)
        case "GetDrawOdds":
            return pb.GetDrawOddsRequest(game=game, hands=[hand] * 16)
        case "GetEquity":
            return _most_equity()
        case "ListTournaments":
            return lobby_pb2.ListTournamentsRequest(page_size=1000)
    return history_pb2.ExportHandsRequest(tournament_id=exported, page_size=500)


def _most_equity() -> Message:
    """Eight unknown hands, at as many samples as a call may have."""
    seats, game = 8, {"name": "holdem"}
    work_a_sample = Question(game_from_choice(GameChoice(**game)), [[]] * seats).work / USUAL_SAMPLES
    deals = int(MOST_WORK / work_a_sample)
    count = -(-deals // MOST_SAMPLES)
    return pb.GetEquityRequest(game=game, matchups=[{"hands": [{}] * seats}] * count, samples=deals // count)


async def _serve(address: str, token: str, exported: str) -> None:
    metadata = (("authorization", f"Bearer {token}"),)

    async def call(path: str, request: bytes) -> str:
        try:
            await channel.unary_unary(f"/poque.v1.{path}")(request, metadata=metadata)
        except grpc.aio.AioRpcError as error:
            return refusal_of(error).reason
        return "OK"

    async def keep_calling(method: str, request: bytes, outcomes: Counter[str]) -> None:
        while True:
            outcome = await call(f"{METHODS[method]}/{method}", request)
            outcomes[outcome] += 1

    async with grpc.aio.insecure_channel(address, channel_options()) as channel:
        while method := (await asyncio.to_thread(sys.stdin.readline)).strip():
            outcomes: Counter[str] = Counter()
            if method == _WAIT:
                while (outcome := await call("LobbyService/ListSeries", b"")) == "TOO_MANY_IN_FLIGHT":
                    pass
                assert outcome == "OK", outcome
            else:
                request = _largest(method, exported).SerializeToString()
                calls = [
                    asyncio.create_task(keep_calling(method, request, outcomes)) for _ in range(_IN_FLIGHT)
                ]
                await asyncio.to_thread(sys.stdin.readline)
                for each in calls:
                    each.cancel()
                await asyncio.wait(calls)
            print(json.dumps(outcomes), flush=True)


if __name__ == "__main__":
    asyncio.run(_serve(*sys.argv[1:]))
