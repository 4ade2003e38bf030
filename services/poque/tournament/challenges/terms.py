"""The settings of a challenge's tournament."""

from collections.abc import Sequence

from poque.errors import BadInput
from poque.plan.league import BLOCK_HANDS, USUAL_HANDS
from poque.v1 import settings_pb2 as api
from poque.v1.account_pb2 import Account
from poque.v1.challenge_pb2 import CreateChallengeRequest


def settings_for(
    request: CreateChallengeRequest, most_hands: int, players: Sequence[Account] = (), strategy: str = ""
) -> api.TournamentSettings:
    """The challenger is the first of `players`."""
    hands = request.hands or min(USUAL_HANDS, most_hands)
    if not BLOCK_HANDS <= hands <= most_hands:
        raise BadInput(f"A challenge here has from {BLOCK_HANDS} to {most_hands:,} hands, not {hands:,}.")
    roster = [api.Member(account_id=each.id, name=each.name, bot=each.bot) for each in players]
    return api.TournamentSettings(
        name="Challenge",
        format="league",
        game=request.game,
        pace="fast",
        league=api.LeagueSettings(hands=hands, stack=request.stack or None),
        entries=api.EntrySettings(most=2, roster=roster),
        house_bots=api.HouseBotSettings(counts={strategy: 1} if strategy else {}),
        prizes=api.PrizeSettings(buy_in=0),
        notices=False,
        chat=api.ChatSettings(off=True),
    )
