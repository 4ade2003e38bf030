"""The evaluator service's process. It keeps no state, and showdowns come before everything else."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from poque.errors import BadInput, Code, Refusal
from poque.evaluator import answers
from poque.internal.v1 import luck_pb2, luck_pb2_grpc, showdown_pb2, showdown_pb2_grpc
from poque.rules.chances.equity import USUAL_SAMPLES, Question, check_samples
from poque.rules.chances.odds import check_has_draw_odds
from poque.rules.games import Game, variant_of
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.v1 import evaluator_pb2 as pb
from poque.v1 import evaluator_pb2_grpc
from poque.v1.game_pb2 import GameChoice
from poque.wire.game import game_from_choice

MOST_HANDS = 10_000
MOST_COMPARISONS = 1_000
MOST_ODDS = 16
MOST_MATCHUPS = 16
MOST_WORK = 50_000_000  # of a call for equity; see Question.work
MOST_WAITING_FOR_ODDS = 32
_LUCKS_BETWEEN_SHOWDOWNS = 16
# A showdown takes the interpreter from the odds' thread several times, and by default waits 5 ms for each.
_SWITCH_S = 0.0005

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Showdowns(showdown_pb2_grpc.ShowdownServiceServicer):
    async def Judge(
        self, requests: AsyncIterator[showdown_pb2.JudgeRequest], context: object
    ) -> AsyncIterator[showdown_pb2.JudgeResponse]:
        async for request in requests:
            yield showdown_pb2.JudgeResponse(verdicts=map(answers.judge, request.showdowns))


class Luck(luck_pb2_grpc.LuckServiceServicer):
    async def Measure(
        self, requests: AsyncIterator[luck_pb2.MeasureRequest], context: object
    ) -> AsyncIterator[luck_pb2.MeasureResponse]:
        async for request in requests:
            response = luck_pb2.MeasureResponse()
            for start in range(0, len(request.questions), _LUCKS_BETWEEN_SHOWDOWNS):
                await asyncio.sleep(0)
                response.answers.extend(
                    answers.lucks(request.questions[start : start + _LUCKS_BETWEEN_SHOWDOWNS])
                )
            yield response


class Evaluator(evaluator_pb2_grpc.EvaluatorServiceServicer):
    def __init__(self) -> None:
        # Odds are NumPy's work, most of which lets go of the interpreter, so one thread keeps it aside.
        self._odds_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="odds")
        self._waiting_for_odds = 0

    async def RankHands(self, request: pb.RankHandsRequest, context: object) -> pb.RankHandsResponse:
        game = _admit(request.game, len(request.hands), MOST_HANDS)
        ranks = await _in_slices(
            lambda hand: answers.rank(game, hand.cards, hand.board),
            request.hands,
            _hands_between_showdowns(game),
        )
        return pb.RankHandsResponse(ranks=ranks)

    async def CompareHands(self, request: pb.CompareHandsRequest, context: object) -> pb.CompareHandsResponse:
        game = _admit(request.game, len(request.comparisons), MOST_COMPARISONS)
        compare = partial(answers.compare, game)
        results = await _in_slices(compare, request.comparisons, _hands_between_showdowns(game) // 8)
        return pb.CompareHandsResponse(results=results)

    async def GetDrawOdds(self, request: pb.GetDrawOddsRequest, context: object) -> pb.GetDrawOddsResponse:
        game = _admit(request.game, len(request.hands), MOST_ODDS)
        with _refusing("BAD_GAME"):
            check_has_draw_odds(game)
        return pb.GetDrawOddsResponse(odds=await self._aside(partial(answers.odds, game), request.hands))

    async def GetEquity(self, request: pb.GetEquityRequest, context: object) -> pb.GetEquityResponse:
        game = _admit(request.game, len(request.matchups), MOST_MATCHUPS)
        with _refusing("BAD_SAMPLES"):
            check_samples(samples := request.samples or USUAL_SAMPLES)
        questions = [answers.question(game, matchup, samples) for matchup in request.matchups]
        if (work := sum(asked.work for asked in questions if isinstance(asked, Question))) > MOST_WORK:
            message = (
                f"This call would rank and shuffle {work:,} hands and cards, and the most is {MOST_WORK:,}. "
                "Ask for fewer matchups or samples."
            )
            raise Refusal(Code.INVALID_ARGUMENT, "TOO_MUCH_WORK", message)
        results = await self._aside(partial(answers.equity, seed=request.seed), questions)
        return pb.GetEquityResponse(results=results)

    async def _aside(self, answer: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
        """One item at a time, so that calls take turns and a cancelled one stops."""
        if self._waiting_for_odds >= MOST_WAITING_FOR_ODDS:
            message = "Too many calls are waiting for odds. Try again shortly."
            raise Refusal(Code.RESOURCE_EXHAUSTED, "EVALUATOR_BUSY", message)
        run = asyncio.get_running_loop().run_in_executor
        self._waiting_for_odds += 1
        try:
            return [await run(self._odds_thread, answer, item) for item in items]
        finally:
            self._waiting_for_odds -= 1


def _admit(choice: GameChoice, items: int, most: int) -> Game:
    if items > most:
        message = f"This call takes at most {most} items, not {items}. Send them in several calls."
        raise Refusal(Code.INVALID_ARGUMENT, "TOO_MANY_ITEMS", message)
    with _refusing("BAD_GAME"):
        return game_from_choice(choice)


@contextmanager
def _refusing(reason: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise Refusal(Code.INVALID_ARGUMENT, reason, str(error)) from None


def _hands_between_showdowns(game: Game) -> int:
    """Fewer where there are cards to choose among, which takes longer."""
    form = variant_of(game).form
    return 128 if form.cards_each + form.board_cards <= 5 else 16


async def _in_slices(answer: Callable[[Item], Answer], items: Sequence[Item], size: int) -> list[Answer]:
    """Between slices the event loop can serve showdowns."""
    answered: list[Answer] = []
    for start in range(0, len(items), size):
        answered += map(answer, items[start : start + size])
        await asyncio.sleep(0)
    return answered


async def serve(settings: Settings) -> None:
    sys.setswitchinterval(_SWITCH_S)
    service = Service("evaluator", settings)
    showdown_pb2_grpc.add_ShowdownServiceServicer_to_server(Showdowns(), service.server)
    luck_pb2_grpc.add_LuckServiceServicer_to_server(Luck(), service.server)
    evaluator_pb2_grpc.add_EvaluatorServiceServicer_to_server(Evaluator(), service.server)
    await service.run()
