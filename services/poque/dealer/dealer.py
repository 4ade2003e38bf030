"""The dealer's answers, as a function of his secrets."""

import time
from collections import OrderedDict
from collections.abc import Mapping

from poque.errors import Code, Refusal
from poque.fairness.pack import LUCK_PLACE, Cut, SealedPack, seed_of
from poque.internal.v1 import dealer_pb2 as pb
from poque.wire.errors import error_to_proto

# Promised packs take 12 kB each. One that is forgotten, or was promised by another replica, is derived again.
_MOST_PROMISED = 2048
# Every table ends with a pack that it never asks for, and a table this slow does not need the saving.
_PROMISED_S = 10


class Dealer:
    def __init__(self, secrets: Mapping[int, bytes]) -> None:
        self._secrets = secrets
        self._epoch = max(secrets)
        self._promised: OrderedDict[tuple[str, int, int], tuple[float, SealedPack]] = OrderedDict()

    def shuffle(self, wanted: pb.PackWanted) -> pb.Shuffled:
        tournament_id, table, number = wanted.tournament_id, wanted.table, wanted.number
        if not tournament_id or table < 1 or number < 0:
            refusal = Refusal(Code.INVALID_ARGUMENT, "BAD_PACK", "Name a tournament, a table and a pack.")
            return pb.Shuffled(number=number, error=error_to_proto(refusal))
        if wanted.epoch != self._epoch:
            commitment = self._promise(tournament_id, table, number)
            return pb.Shuffled(number=number, epoch=self._epoch, commitment=commitment)
        key = tournament_id, table, number
        pack = self._promised.pop(key)[1] if key in self._promised else self._seal(*key)
        order, luck = pack.cut([Cut(cut.entry, cut.text) for cut in wanted.cuts])
        commitment = self._promise(tournament_id, table, number + 1)
        return pb.Shuffled(number=number, epoch=self._epoch, commitment=commitment, order=order, luck=luck)

    def prove(self, wanted: pb.ProofWanted) -> pb.Proof:
        if max(wanted.places, default=0) > LUCK_PLACE:
            return _no_proof(Code.INVALID_ARGUMENT, "BAD_PACK", f"A place is at most {LUCK_PLACE}.")
        if secret := self._secrets.get(wanted.epoch):
            seed = seed_of(secret, wanted.tournament_id, wanted.table, wanted.number)
            if (pack := SealedPack(seed)).commitment == wanted.commitment:
                if wanted.seed:
                    return pb.Proof(seed=seed)
                leaves, covers = pack.open(wanted.places)
                values, salts = bytes([leaf.value for leaf in leaves]), [leaf.salt for leaf in leaves]
                return pb.Proof(values=values, salts=salts, covers=covers)
        return _no_proof(Code.NOT_FOUND, "SECRET_LOST", "The dealer does not hold the secret of this pack.")

    def _promise(self, tournament_id: str, table: int, number: int) -> bytes:
        promised, now, pack = self._promised, time.monotonic(), self._seal(tournament_id, table, number)
        promised[tournament_id, table, number] = now, pack
        while len(promised) > _MOST_PROMISED or now - next(iter(promised.values()))[0] > _PROMISED_S:
            promised.popitem(last=False)
        return pack.commitment

    def _seal(self, tournament_id: str, table: int, number: int) -> SealedPack:
        return SealedPack(seed_of(self._secrets[self._epoch], tournament_id, table, number))


def _no_proof(code: Code, reason: str, message: str) -> pb.Proof:
    return pb.Proof(error=error_to_proto(Refusal(code, reason, message)))
