"""One short Redis stream that says whose entries have changed, so that no gateway polls for its accounts.

It holds only ids. A gateway that hears of a change, or may have missed one, asks the tournament.
"""

from collections.abc import Collection

from poque.runtime.redis.writes import Write

# Among the feeds, so that gateways may read it and backups leave it out. No tournament's id has a tilde.
ENTRY_NEWS_KEY = "feed:~entries"
KEPT_NEWS = 1000
_ACCOUNTS_NAMED = 50


def news_of(tournament_id: str, account_ids: Collection[str] = ()) -> Write:
    """With no accounts, it is news for all who have entered."""
    named = " ".join(sorted(account_ids)) if len(account_ids) <= _ACCOUNTS_NAMED else ""
    return ("XADD", ENTRY_NEWS_KEY, "MAXLEN", KEPT_NEWS, "*", tournament_id, named)


def read_news(tournament_id: bytes, named: bytes) -> tuple[str, list[str]]:
    """From an entry's one field and its value."""
    return tournament_id.decode(), named.decode().split()
