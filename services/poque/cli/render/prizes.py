"""What an entry costs and what the house promises, in words."""

from poque.plan import Prizes
from poque.v1.settings_pb2 import PrizeSettings
from poque.words import counted


def price_words(prizes: Prizes | PrizeSettings) -> str:
    parts = [f"buy-in {counted(prizes.buy_in, 'point')}"]
    if prizes.fee:
        parts.append(f"fee {prizes.fee:,}")
    if prizes.bounty:
        parts.append(f"{'progressive ' if prizes.progressive else ''}bounty {prizes.bounty:,}")
    return ", ".join(parts)


def promise_words(prizes: PrizeSettings) -> str:
    promises = ((prizes.added, "added"), (prizes.guarantee, "guaranteed"))
    return ", ".join(f"{points:,} {how}" for points, how in promises if points)
