"""Wrote format-1.backup: `python -m tests.operations.format_1`. Once the format is released, keep the file.

It holds accounts, a series, a finished tournament with its ledger and ratings, and one in mid-hand.
"""

import asyncio
from pathlib import Path

from poque.operations.access import Access
from poque.operations.backup import back_up
from poque.v1 import director_pb2, lobby_pb2
from tests.chaos.field import Field
from tests.platform import LivePlatform, wait_for

SERIES = {
    "name": "New Year's draw",
    "game": {"name": "draw-1895"},
    "schedule": {"cron": "0 19 1 1 *", "zone": "UTC"},
}


def main():
    with LivePlatform() as platform:
        with Field(platform.address, platform.director_token, players=3, house_bots=0) as field:
            field.finish()
        client = platform.client()
        wait_for(lambda: client.lobby.ListRatings(lobby_pb2.ListRatingsRequest()).ratings)
        client.director.CreateTournament(director_pb2.CreateTournamentRequest(settings=SERIES))
        # No one will play these two seats after a restore, so their turns are short.
        with (
            Field(platform.address, platform.director_token, players=2, house_bots=4, turn_s=1) as field,
            Path(__file__).with_name("format-1.backup").open("wb") as out,
        ):
            field.wait_for_play(actions=60)
            asyncio.run(back_up(Access.read(platform.redis_url, platform.operator_file), out))


if __name__ == "__main__":
    main()
