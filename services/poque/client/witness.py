"""A player's part in a fair deal: cutting each pack, and keeping what he saw for `poque verify --seen`."""

import asyncio
import contextlib
import json
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path

import grpc

from poque.errors import BadInput
from poque.v1.event_pb2 import Event
from poque.v1.play_pb2 import CutPackRequest
from poque.v1.table_pb2 import Cut

# A league deals at many tables at once, and a call costs the platform more than an action does.
_LEAGUE_CUTS_A_SECOND = 20
_TEXT_BYTES = 16


class SeenFile:
    """JSON Lines, only ever added to, so that one file can serve many tournaments."""

    def __init__(self, file: Path, tournament_id: str) -> None:
        self._tournament_id = tournament_id
        self._hands: dict[int, int] = {}
        try:
            self._out = file.open("a", encoding="utf-8", buffering=1)
        except OSError as error:
            raise BadInput(f"{file}: {error.strerror}.") from None

    def close(self) -> None:
        self._out.close()

    def see(self, event: Event) -> None:
        table = event.table
        match event.WhichOneof("kind"):
            case "table_state":
                view = event.table_state
                self._hands[table] = view.hand.number
                if view.commitment:
                    self._write(table, committed=view.commitment)
                for cut in view.cuts:
                    self.see_cut(table, view.commitment, cut)
            case "hand_began":
                self._hands[table] = event.hand_began.number
            case "pack_committed":
                self._write(table, committed=event.pack_committed.commitment)
            case "cut_made":
                self.see_cut(table, event.cut_made.commitment, event.cut_made.cut)
            case "pack_opened":
                opened = event.pack_opened
                for cut in opened.cuts:
                    self.see_cut(table, opened.commitment, cut)
                if hand := self._hands.get(table):
                    self._write(table, hand=hand, opened=opened.commitment)

    def see_cut(self, table: int, commitment: str, cut: Cut) -> None:
        self._write(table, commitment=commitment, entry=cut.entry, cut=cut.text)

    def _write(self, table: int, **fields: object) -> None:
        self._out.write(json.dumps({"tournament": self._tournament_id, "table": table, **fields}) + "\n")


class Cutter:
    """Cuts each pack that is committed at the player's tables, with text that no one could guess.

    A league's cuts go on the stream, unless they are kept in `seen`, which needs the answer to a call.
    """

    def __init__(
        self,
        cut_pack: Callable[[CutPackRequest], Awaitable[object]],
        cut_on_stream: Callable[[int, str, str], None],
        tournament_id: str,
        entry: int,
        seen: SeenFile | None,
    ) -> None:
        self._cut_pack, self._tournament_id, self._entry, self._seen = cut_pack, tournament_id, entry, seen
        self._cut_on_stream, self._uses_stream = cut_on_stream, False
        # By table. Only its latest pack can still be cut, so one that waits is replaced, and keeps its place.
        self._latest: dict[int, str] = {}
        self._committed = asyncio.Event()

    def see(self, event: Event) -> None:
        match event.WhichOneof("kind"):
            case "pack_committed":
                self._committed_to(event.table, event.pack_committed.commitment)
            case "table_state":
                view = event.table_state
                if view.commitment and all(cut.entry != self._entry for cut in view.cuts):
                    self._committed_to(event.table, view.commitment)
            case "welcome":
                self._uses_stream = event.welcome.tournament.settings.HasField("league") and not self._seen

    async def run(self) -> None:
        while True:
            await self._committed.wait()
            self._committed.clear()
            while self._latest:
                table = next(iter(self._latest))
                await self._cut(table, self._latest.pop(table))
                if self._latest.keys() - {table}:
                    await asyncio.sleep(1 / _LEAGUE_CUTS_A_SECOND)

    def _committed_to(self, table: int, commitment: str) -> None:
        if self._uses_stream:
            self._cut_on_stream(table, commitment, secrets.token_hex(_TEXT_BYTES))
        else:
            self._latest[table] = commitment
            self._committed.set()

    async def _cut(self, table: int, commitment: str) -> None:
        text = secrets.token_hex(_TEXT_BYTES)
        # No one waits for a cut, so one that comes after the deal has begun is refused, and no harm done.
        with contextlib.suppress(grpc.RpcError):
            await self._cut_pack(
                CutPackRequest(
                    tournament_id=self._tournament_id, table=table, commitment=commitment, text=text
                )
            )
            if self._seen:
                self._seen.see_cut(table, commitment, Cut(entry=self._entry, text=text))
