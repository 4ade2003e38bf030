"""The players' ratings, best first."""

from typing import Any

from redis.asyncio import Redis

from poque.runtime.rpc.pages import page_of
from poque.tournament.api.stored import ranked_page
from poque.tournament.season import keys
from poque.v1 import lobby_pb2
from poque.v1.season_pb2 import Rating


class RatingHandlers:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis

    async def ListRatings(
        self, request: lobby_pb2.ListRatingsRequest, context: Any
    ) -> lobby_pb2.ListRatingsResponse:
        page = page_of(request)
        stored, total = await ranked_page(self._redis, keys.RANKS, keys.RATINGS, page)
        ratings = [Rating.FromString(rating) for rating in stored]
        for rank, rating in enumerate(ratings, page.start + 1):
            rating.rank = rank
        return lobby_pb2.ListRatingsResponse(
            ratings=ratings, next_page_token=page.next_token(total), total_size=total
        )
