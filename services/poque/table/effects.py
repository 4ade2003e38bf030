"""What a table asks of the world once its state is committed."""

from typing import NamedTuple, TypeAlias

from poque.internal.v1.dealer_pb2 import PackWanted
from poque.internal.v1.luck_pb2 import LuckQuestion
from poque.internal.v1.showdown_pb2 import Showdown


class ShowdownWanted(NamedTuple):
    hand: int
    showdown: Showdown


class LuckWanted(NamedTuple):
    hand: int
    question: LuckQuestion


class HandCounted(NamedTuple):
    """For the metrics, which must not count a hand again when its journal is replayed."""

    actions: int
    timeouts: int
    refused: int


Effect: TypeAlias = PackWanted | ShowdownWanted | LuckWanted | HandCounted
