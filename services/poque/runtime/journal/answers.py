"""A writer's answers to calls, and how they travel."""

from collections.abc import Callable, Sequence
from itertools import compress, count

from msgspec import Struct
from msgspec.structs import astuple

from poque.internal.v1.writer_pb2 import ExchangeResponse
from poque.v1.play_pb2 import Error


class Answer(Struct, gc=False):
    call_id: int
    reply: bytes = b""
    # How many commands had changed the machine when it replied.
    version: int = 0
    error: Error | None = None
    # This replica does not hold the key: ask the one that does.
    elsewhere: bool = False


Deliver = Callable[[Answer], None]


def answers_to_proto(answers: Sequence[Answer]) -> ExchangeResponse:
    ids, replies, versions, errors, elsewhere = zip(*map(astuple, answers), strict=True)
    response = ExchangeResponse(ids=ids, replies=replies, versions=versions)
    for row in compress(count(), errors):
        response.refusals[row].CopyFrom(errors[row])
    response.elsewhere.extend(compress(count(), elsewhere))
    return response


def answers_from_proto(response: ExchangeResponse) -> list[Answer]:
    answers = list(map(Answer, response.ids[:], response.replies[:], response.versions[:]))
    for row, error in response.refusals.items():
        answers[row].error = error
    for row in response.elsewhere:
        answers[row].elsewhere = True
    return answers
