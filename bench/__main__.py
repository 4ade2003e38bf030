"""`python -m bench [ROW...]`"""

import os
import platform
import sys

from bench import (
    engines,
    environments,
    flood,
    growth,
    large,
    latency,
    leagues,
    past,
    ranking,
    spectators,
    tournaments,
)

ROWS = {
    "engine": engines.rules_engine,
    "evaluator": engines.evaluator,
    "equity": ranking.exact_equity,
    "seven-cards": ranking.seven_cards,
    "env": environments.random_play,
    "platform": tournaments.whole_platform,
    "platform-holdem": tournaments.at_holdem,
    "platform-book": tournaments.with_book_bots,
    "one-replica": tournaments.one_replica,
    "one-table": latency.one_table,
    "crowd": latency.crowd,
    "big-crowd": latency.big_crowd,
    "spectators": spectators.one_table_watched,
    "flood": flood.flood,
    "large": large.large_field,
    "past": past.years_of_reading,
    "league": leagues.eight_bots,
    "full-league": leagues.full_field,
    "twenty": tournaments.twenty_in_a_row,
    "growth": growth.years_of_tournaments,
    "start": engines.offline_start,
}

if unknown := set(sys.argv[1:]) - ROWS.keys():
    sys.exit(f"There is no row {min(unknown)!r}. The rows are {', '.join(ROWS)}.")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}", flush=True)
for name in sys.argv[1:] or ROWS:
    ROWS[name]()
