"""The players' ratings, best first."""

from typing import Any

from redis.asyncio import Redis

from poque.runtime.redis.members import Members
from poque.runtime.rpc.pages import page_of
from poque.tournament.api.stored import ranked_page
from poque.tournament.results import keys
from poque.tournament.results.rater import Rater
from poque.v1 import lobby_pb2
from poque.v1.season_pb2 import Rating


class RatingHandlers:
    def __init__(self, redis: Redis, rater: Rater) -> None:
        self._redis: Any = redis
        self._rater, self._members = rater, Members(redis)

    async def ListRatings(
        self, request: lobby_pb2.ListRatingsRequest, context: Any
    ) -> lobby_pb2.ListRatingsResponse:
        page = page_of(request)
        await self._rater.settle()
        stored, total = await ranked_page(self._redis, keys.RANKS, keys.RATINGS, page)
        ratings = [Rating.FromString(rating) for rating in stored if rating]
        accounts = await self._members.current(rating.account_id for rating in ratings)
        for rank, rating in enumerate(ratings, page.start + 1):
            rating.rank = rank
            if account := accounts.get(rating.account_id):
                rating.name, rating.bot = account.name, account.bot
        return lobby_pb2.ListRatingsResponse(
            ratings=ratings, next_page_token=page.next_token(total), total_size=total
        )
