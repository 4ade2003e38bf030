"""A writer's answers to calls, and how they travel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from poque.internal.v1.writer_pb2 import ExchangeResponse
from poque.v1.play_pb2 import Error


@dataclass(slots=True)
class Answer:
    call_id: int
    reply: bytes = b""
    # How many commands had changed the machine when it replied.
    version: int = 0
    error: Error | None = None
    # This replica does not hold the key: ask the one that does.
    elsewhere: bool = False


Deliver = Callable[[Answer], None]


def answers_to_proto(answers: Sequence[Answer]) -> ExchangeResponse:
    return ExchangeResponse(
        ids=[answer.call_id for answer in answers],
        replies=[answer.reply for answer in answers],
        versions=[answer.version for answer in answers],
        refusals={row: answer.error for row, answer in enumerate(answers) if answer.error is not None},
        elsewhere=[row for row, answer in enumerate(answers) if answer.elsewhere],
    )


def answers_from_proto(response: ExchangeResponse) -> list[Answer]:
    answers = list(map(Answer, response.ids[:], response.replies[:], response.versions[:]))
    for row, error in response.refusals.items():
        answers[row].error = error
    for row in response.elsewhere:
        answers[row].elsewhere = True
    return answers
