"""A table's next pack: the dealer's commitment to it, and the players' cuts."""

from poque.errors import Code, Refusal
from poque.fairness.proof import CUT_TEXT
from poque.internal.v1.dealer_pb2 import PackWanted, Shuffled
from poque.internal.v1.table_pb2 import Pack, PlayerCut
from poque.narration.event_buffer import EVENT, EventBuffer
from poque.narration.narrator import pack_opened
from poque.v1.event_pb2 import CutMade, PackCommitted


class NextPack:
    def __init__(self, pack: Pack, buffer: EventBuffer) -> None:
        self.pack = pack
        self._buffer = buffer

    def wanted(self, tournament_id: str) -> PackWanted:
        pack, table = self.pack, self._buffer.table
        return PackWanted(
            tournament_id=tournament_id, table=table, number=pack.number, epoch=pack.epoch, cuts=pack.cuts
        )

    def cut(self, entry: int, cut: PlayerCut, *, closed: bool) -> bool:
        """False if it is a repeat."""
        if not CUT_TEXT.fullmatch(cut.text):
            raise Refusal(Code.INVALID_ARGUMENT, "BAD_CUT", "A cut is 1 to 64 ASCII letters and digits.")
        is_next = bool(cut.commitment) and cut.commitment == self.pack.commitment.hex()
        earlier = next((made for made in self.pack.cuts if is_next and made.entry == entry), None)
        if earlier and earlier.text == cut.text:
            return False
        if earlier:
            raise Refusal(Code.ALREADY_EXISTS, "ALREADY_CUT", "You have cut this pack. Cut the next one.")
        if closed or not is_next:
            message = "That is not the table's next pack, or its deal has begun. Cut the next one."
            raise Refusal(Code.FAILED_PRECONDITION, "CUT_CLOSED", message)
        made = self.pack.cuts.add(entry=entry, text=cut.text)
        self._buffer.add_public(EVENT.cut_made.holding(CutMade(commitment=cut.commitment, cut=made)))
        return True

    def commit(self, number: int, shuffled: Shuffled) -> None:
        self.pack = Pack(number=number, epoch=shuffled.epoch, commitment=shuffled.commitment)
        self._buffer.add_public(
            EVENT.pack_committed.holding(PackCommitted(commitment=shuffled.commitment.hex()))
        )

    def open(self, shuffled: Shuffled, *, reshuffle: bool) -> Pack:
        """Each deal first publishes the commitment to the next."""
        pack = self.pack
        pack.order, pack.luck = shuffled.order, shuffled.luck
        self.commit(pack.number + 1, shuffled)
        self._buffer.add_public(pack_opened(pack, reshuffle=reshuffle))
        return pack
