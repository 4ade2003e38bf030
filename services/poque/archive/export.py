"""Records as histories for one reader: what to ask of the dealer, and what to write once he has answered."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from poque.archive.records import history_of, play_again, promises_of
from poque.fairness.pack import Opened, Opening
from poque.fairness.proof import Proof, places_to_open
from poque.history.write import ORGANISER, Viewer, to_toml
from poque.internal.v1 import dealer_pb2
from poque.internal.v1.table_pb2 import HandRecord
from poque.v1 import history_pb2 as api


class Reader(NamedTuple):
    """Someone who has been granted a viewpoint on a tournament."""

    tournament_name: str
    viewpoint: api.Viewpoint.ValueType
    entry: int = 0

    def viewer(self, record: HandRecord) -> Viewer:
        if self.viewpoint == api.VIEWPOINT_ORGANISER:
            return ORGANISER
        entries = [player.entry for player in record.order.players]
        is_player = self.viewpoint == api.VIEWPOINT_PLAYER and self.entry in entries
        return entries.index(self.entry) if is_player else None


class History(NamedTuple):
    table: dict[str, Any]
    text: str


class Export:
    def __init__(
        self, records: Sequence[HandRecord], reader: Reader, tags: Mapping[str, str] | None = None
    ) -> None:
        self._reader, self._tags = reader, tags
        self._hands = [(record, play_again(record), reader.viewer(record)) for record in records]
        self.request = dealer_pb2.ProveRequest()
        for record, stock, viewer in self._hands:
            if viewer == ORGANISER:
                places = [b""] * len(record.packs)
            else:
                places = places_to_open(stock, viewer, promises_of(record))
            for pack, to_open in zip(record.packs, places, strict=True):
                self.request.packs.add(
                    tournament_id=record.tournament_id,
                    table=record.table,
                    number=pack.number,
                    epoch=pack.epoch,
                    commitment=pack.commitment,
                    places=to_open,
                    seed=viewer == ORGANISER,
                )

    def histories(self, response: dealer_pb2.ProveResponse) -> Iterator[History]:
        answers = zip(self.request.packs, response.proofs, strict=True)
        for record, stock, viewer in self._hands:
            proofs = [_proved(promise, *next(answers)) for promise in promises_of(record)]
            table = history_of(record, stock.hand, viewer, proofs, self._reader.tournament_name, self._tags)
            yield History(table, to_toml(f"{record.table}-{record.order.number}", table))


def _proved(promise: Proof, wanted: dealer_pb2.ProofWanted, answer: dealer_pb2.Proof) -> Proof:
    """A hand whose secret is lost is still exported, and fails to verify."""
    if answer.HasField("error"):
        return promise
    if wanted.seed:
        return promise._replace(seed=answer.seed)
    leaves = tuple(map(Opened, wanted.places, answer.values, answer.salts))
    return promise._replace(opening=Opening(leaves, tuple(answer.covers)))
