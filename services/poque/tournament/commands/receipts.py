"""The first answers to requests that have an id, so that a repeat gets the same one (AIP 155)."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from hashlib import blake2b

from google.protobuf.message import Message

from poque.internal.v1.tournament_pb2 import RequestReceipt
from poque.runtime.rpc.ids import reused_request_id

WINDOW_MS = 10 * 60_000
# Enough for the largest field to register within the window. Past it the oldest go early.
MOST_RECEIPTS = 50_000


class Receipts:
    def __init__(self, stored: Iterable[RequestReceipt] = ()) -> None:
        self._kept = OrderedDict(((each.account_id, each.request_id), each) for each in stored)

    def stored(self) -> list[RequestReceipt]:
        return list(self._kept.values())

    def find(self, account_id: str, request_id: str, request: Message, now_ms: int) -> bytes | None:
        receipt = self._kept.get((account_id, request_id))
        if receipt is None or receipt.time_ms + WINDOW_MS < now_ms:
            return None
        if receipt.digest != digest(request):
            raise reused_request_id()
        return receipt.reply

    def keep(self, account_id: str, request_id: str, request: Message, reply: bytes, now_ms: int) -> None:
        self._kept[account_id, request_id] = RequestReceipt(
            account_id=account_id,
            request_id=request_id,
            time_ms=now_ms,
            digest=digest(request),
            reply=reply,
            request_type=request.DESCRIPTOR.full_name,
        )
        self._kept.move_to_end((account_id, request_id))

    def rewrite(self, change: Callable[[RequestReceipt], bytes]) -> bool:
        """Gives each receipt the reply that `change` makes of it. Says whether any differs."""
        changed = False
        for receipt in self._kept.values():
            if (reply := change(receipt)) != receipt.reply:
                receipt.reply, changed = reply, True
        return changed

    def forget_old(self, now_ms: int) -> None:
        kept = self._kept
        while kept and (len(kept) > MOST_RECEIPTS or next(iter(kept.values())).time_ms + WINDOW_MS < now_ms):
            kept.popitem(last=False)


def digest(request: Message) -> bytes:
    whole = request.DESCRIPTOR.name.encode() + request.SerializeToString(deterministic=True)
    return blake2b(whole, digest_size=8).digest()
