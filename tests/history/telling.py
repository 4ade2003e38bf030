"""The betting in any telling of a hand, so that each can be held to that of `poque replay`."""

import re

from poque.archive.records import play_again
from poque.history.commentary import tell

_DEEDS = "folds|checks|passes|calls|brings it in for|opens for|bets|completes to|raises to"
_BET = re.compile(rf"Player (\d+)\u2069? ({_DEEDS})(?: (\d+(?:,\d{{3}})*))?")


def bets_in(lines):
    """Each as the entry, the deed and its chips."""
    return [(entry, deed, chips.replace(",", "")) for entry, deed, chips in _BET.findall("\n".join(lines))]


def replayed(hand):
    return list(tell(play_again(hand.record).hand, [f"Player {entry}" for entry in hand.entries]))


def bets_replayed(hand):
    return bets_in(replayed(hand))
