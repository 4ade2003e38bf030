"""A blocking client of the whole public API."""

import math
import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import grpc
from google.protobuf.message import Message

from poque.client.endpoint import Endpoint, read_endpoint
from poque.errors import Refusal
from poque.v1.account_pb2_grpc import AccountServiceStub
from poque.v1.books_pb2_grpc import BooksServiceStub
from poque.v1.calendar_pb2_grpc import CalendarServiceStub
from poque.v1.challenge_pb2_grpc import ChallengeServiceStub
from poque.v1.chat_pb2_grpc import ChatServiceStub
from poque.v1.check_pb2_grpc import CheckServiceStub
from poque.v1.correction_pb2_grpc import CorrectionServiceStub
from poque.v1.director_pb2_grpc import DirectorServiceStub
from poque.v1.evaluator_pb2_grpc import EvaluatorServiceStub
from poque.v1.fair_play_pb2_grpc import FairPlayServiceStub
from poque.v1.formats_pb2_grpc import FormatServiceStub
from poque.v1.history_pb2_grpc import HistoryServiceStub
from poque.v1.league_pb2_grpc import LeagueServiceStub
from poque.v1.live_director_pb2_grpc import LiveDirectorServiceStub
from poque.v1.lobby_pb2_grpc import LobbyServiceStub
from poque.v1.notices_pb2_grpc import NoticeServiceStub
from poque.v1.platform_pb2_grpc import PlatformServiceStub
from poque.v1.play_pb2_grpc import PlayServiceStub
from poque.v1.roll_call_pb2_grpc import RollCallServiceStub
from poque.v1.roster_pb2_grpc import RosterServiceStub
from poque.v1.seasons_pb2_grpc import SeasonServiceStub
from poque.wire.status import refusal_of

# A call that was refused for one of these changed nothing, and may well succeed a moment later.
_BUSY = ("TOO_MANY_IN_FLIGHT", "GATEWAY_BUSY", "EVALUATOR_BUSY", "ARCHIVE_BUSY")
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.1, 5.0


class _Paged(Protocol):
    @property
    def next_page_token(self) -> str: ...


Request = TypeVar("Request", bound=Message)
Page = TypeVar("Page", bound=_Paged)


class Client:
    """Every call carries the token, and raises `Refusal` if it fails. A unary call has a deadline,
    until which it is repeated if the platform is busy.

    TLS is used if `tls` is true, if there is a `ca_certificate` to trust, or if the address starts with https://.
    """

    def __init__(
        self,
        address: str,
        token: str = "",
        *,
        tls: bool = False,
        ca_certificate: Path | str | None = None,
        timeout_s: float = 60,
    ) -> None:
        self.endpoint = read_endpoint(address, token, tls=tls, ca_certificate=ca_certificate)
        self._same = partial(Client, address, tls=tls, ca_certificate=ca_certificate, timeout_s=timeout_s)
        self.channel = grpc.intercept_channel(self.endpoint.channel(), _Calls(self.endpoint, timeout_s))
        self.accounts = AccountServiceStub(self.channel)
        self.books = BooksServiceStub(self.channel)
        self.challenges = ChallengeServiceStub(self.channel)
        self.chat = ChatServiceStub(self.channel)
        self.check = CheckServiceStub(self.channel)
        self.calendar = CalendarServiceStub(self.channel)
        self.corrections = CorrectionServiceStub(self.channel)
        self.director = DirectorServiceStub(self.channel)
        self.evaluator = EvaluatorServiceStub(self.channel)
        self.formats = FormatServiceStub(self.channel)
        self.fair_play = FairPlayServiceStub(self.channel)
        self.history = HistoryServiceStub(self.channel)
        self.leagues = LeagueServiceStub(self.channel)
        self.live_director = LiveDirectorServiceStub(self.channel)
        self.lobby = LobbyServiceStub(self.channel)
        self.notices = NoticeServiceStub(self.channel)
        self.platform = PlatformServiceStub(self.channel)
        self.play = PlayServiceStub(self.channel)
        self.rosters = RosterServiceStub(self.channel)
        self.roll_call = RollCallServiceStub(self.channel)
        self.seasons = SeasonServiceStub(self.channel)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.channel.close()

    def with_token(self, token: str) -> "Client":
        """A new client of the same platform, for another account."""
        return self._same(token)

    @staticmethod
    def pages(rpc: Callable[[Request], Page], request: Request) -> Iterator[Page]:
        """Every page of a list, as in `client.pages(client.lobby.ListEntries, request)`."""
        asking = type(request)()
        asking.CopyFrom(request)
        while True:
            page = rpc(asking)
            yield page
            if not page.next_page_token:
                return
            asking.page_token = page.next_page_token  # type: ignore[attr-defined]


class _Details(NamedTuple):
    method: str
    timeout: float | None
    metadata: tuple[tuple[str, str | bytes], ...]


class _Calls(
    grpc.UnaryUnaryClientInterceptor, grpc.UnaryStreamClientInterceptor, grpc.StreamStreamClientInterceptor
):
    def __init__(self, endpoint: Endpoint, timeout_s: float) -> None:
        self._endpoint, self._timeout_s = endpoint, timeout_s

    def intercept_unary_unary(self, continuation: Any, client_call_details: Any, request: Any) -> Any:
        details = self._details(client_call_details, self._timeout_s)
        deadline = time.monotonic() + (math.inf if details.timeout is None else details.timeout)
        pause_s = _FIRST_PAUSE_S
        while isinstance(error := (outcome := continuation(details, request)).exception(), grpc.RpcError):
            refusal = _refusal(error, self._endpoint)
            if refusal.reason not in _BUSY or time.monotonic() + 2 * pause_s > deadline:
                raise refusal
            time.sleep(random.uniform(pause_s / 2, pause_s))
            pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)
            if details.timeout is not None:
                details = details._replace(timeout=deadline - time.monotonic())
        return outcome

    def intercept_unary_stream(self, continuation: Any, client_call_details: Any, request: Any) -> Any:
        return _Stream(continuation(self._details(client_call_details, None), request), self._endpoint)

    def intercept_stream_stream(
        self, continuation: Any, client_call_details: Any, request_iterator: Any
    ) -> Any:
        return self.intercept_unary_stream(continuation, client_call_details, request_iterator)

    def _details(self, given: Any, timeout_s: float | None) -> _Details:
        metadata = (*self._endpoint.metadata, *(given.metadata or ()))
        return _Details(given.method, timeout_s if given.timeout is None else given.timeout, metadata)


class _Stream:
    """A streaming call, `cancel` and all, whose failure is a Refusal."""

    def __init__(self, call: Any, endpoint: Endpoint) -> None:
        self._call, self._endpoint = call, endpoint

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        try:
            return next(self._call)
        except grpc.RpcError as error:
            raise _refusal(error, self._endpoint) from None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._call, name)


def _refusal(error: grpc.RpcError, endpoint: Endpoint) -> Refusal:
    refusal = refusal_of(error)
    if refusal.reason != "UNREACHABLE":
        return refusal
    how = "with" if endpoint.tls else "without"
    message = (
        f"No platform answered at {endpoint.address} ({how} TLS). Check the address, or try again shortly."
    )
    if endpoint.tls:
        message += " If its certificate is from no usual authority, name it in POQUE_CA_CERTIFICATE."
    return Refusal(refusal.code, refusal.reason, message)
