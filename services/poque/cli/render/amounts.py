"""Stakes, times and lengths in words."""

from typing import Protocol
from zoneinfo import ZoneInfo

from poque.plan.fields import MINUTE_MS, SECOND_MS
from poque.plan.schedule import from_ms
from poque.words import counted


class AnyStakes(Protocol):
    """The rules' stakes, or their message."""

    @property
    def ante(self) -> int: ...
    @property
    def blind(self) -> int: ...
    @property
    def big_blind(self) -> int: ...
    @property
    def min_bet(self) -> int: ...
    @property
    def big_bet(self) -> int: ...
    @property
    def limit(self) -> int: ...
    @property
    def bring_in(self) -> int: ...


class AnyGame(Protocol):
    @property
    def big_blind_ante(self) -> bool: ...


def stakes_words(game: AnyGame, stakes: AnyStakes) -> str:
    parts = [f"{'big-blind ' if game.big_blind_ante else ''}ante {stakes.ante:,}"] if stakes.ante else []
    if stakes.bring_in:
        parts.append(f"bring-in {stakes.bring_in:,}")
    if stakes.big_blind:
        parts.append(f"blinds {stakes.blind:,}/{stakes.big_blind:,}")
    elif stakes.blind:
        parts.append(f"blind {stakes.blind:,}")
    if stakes.big_bet:
        parts.append(f"bets {stakes.min_bet:,} and {stakes.big_bet:,}")
    else:
        parts.append(
            f"bets {stakes.min_bet:,} to {stakes.limit:,}"
            if stakes.limit
            else f"bets from {stakes.min_bet:,}"
        )
    return ", ".join(parts)


def time_words(ms: int, zone: str | None = None, *, seconds: bool = False) -> str:
    """In the named zone, or else in this computer's. With `seconds`, the times of a column are alike."""
    moment = from_ms(ms).astimezone(ZoneInfo(zone) if zone else None)
    return moment.strftime(f"%a %Y-%m-%d %H:%M{':%S' if seconds or moment.second else ''} %Z")


def tenths(value: float) -> float:
    """Adding zero turns -0.0 into 0.0."""
    return round(value, 1) + 0.0


def rate_words(rate: float, ci95: float) -> str:
    return f"{tenths(rate):+,.1f} ± {ci95:,.1f}"


def clock_face(ms: int) -> str:
    minutes, seconds = divmod(-(-max(ms, 0) // SECOND_MS), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def rough_length(ms: int) -> str:
    minutes = max(1, round(ms / MINUTE_MS))
    hours, minutes = divmod(minutes if minutes < 30 else round(minutes, -1), 60)
    return " ".join(counted(count, unit) for count, unit in ((hours, "hour"), (minutes, "minute")) if count)
