"""The answer to each item of a request. A bad item gets an error in its place."""

from collections.abc import Sequence

from poque.errors import BadInput, Code
from poque.internal.v1.showdown_pb2 import Showdown, Verdict
from poque.rules.cards import ALL_CARDS, Card, names, parse_card
from poque.rules.games import MOST_SEATS, Game, variant_of
from poque.rules.judges import judges_of
from poque.rules.odds import Odds, draw_odds
from poque.rules.ranking import check_hand, ranking_of
from poque.v1 import evaluator_pb2 as pb
from poque.v1.play_pb2 import Error
from poque.wire.game import game_from_proto
from poque.wire.showdown import verdict_of

_LONGEST_SPELLING = 16


def judge(showdown: Showdown) -> Verdict:
    try:
        game = game_from_proto(showdown.game)
    except BadInput as error:
        return Verdict(error=_error(error, "BAD_GAME"))
    hands, board, judges = showdown.hands, showdown.board, judges_of(game)
    form, cards = variant_of(game).form, b"".join([*hands, board])
    sizes = {len(hand) + len(board) for hand in hands}
    if sizes != {form.cards_each + form.board_cards} or len(game.cards.intersection(cards)) != len(cards):
        # No card is named, since the table may log this.
        return Verdict(error=_error(BadInput("A showdown takes whole hands from one pack.")))
    return verdict_of(game, [tuple([judge.strength(hand, board) for judge in judges]) for hand in hands])


def rank(game: Game, texts: Sequence[str]) -> pb.HandRank:
    try:
        cards = _cards(texts)
        check_hand(game, cards)
    except BadInput as error:
        return pb.HandRank(error=_error(error))
    ranking = ranking_of(game)
    strength = ranking.strength(cards)
    return pb.HandRank(
        category=ranking.category(strength), strength=strength, description=ranking.describe(strength)
    )


def compare(game: Game, comparison: pb.Comparison) -> pb.ComparisonResult:
    if not 2 <= len(comparison.hands) <= MOST_SEATS:
        problem = BadInput(f"A comparison takes 2 to {MOST_SEATS} hands, not {len(comparison.hands)}.")
        return pb.ComparisonResult(error=_error(problem))
    ranks = [rank(game, hand.cards) for hand in comparison.hands]
    for place, each in enumerate(ranks):
        if each.HasField("error"):
            return pb.ComparisonResult(error=_error(BadInput(f"Hand {place}: {each.error.message}")))
    best = max(each.strength for each in ranks)
    winners = [place for place, each in enumerate(ranks) if each.strength == best]
    return pb.ComparisonResult(winners=winners, ranks=ranks)


def odds(game: Game, hand: pb.DrawingHand) -> pb.HandOdds:
    try:
        draws = draw_odds(game, _cards(hand.cards), _cards(hand.dead_cards))
    except BadInput as error:
        return pb.HandOdds(error=_error(error))
    return pb.HandOdds(rank=rank(game, hand.cards), draws=map(_draw, draws))


def _draw(draw: Odds) -> pb.DrawOdds:
    categories = [
        pb.CategoryOdds(category=category, outcomes=ways, chance=ways / draw.outcomes)
        for category, ways in draw.categories.items()
    ]
    return pb.DrawOdds(
        discard=names(draw.discard), outcomes=draw.outcomes, categories=categories, improves=draw.improves
    )


def _cards(texts: Sequence[str]) -> list[Card]:
    if len(texts) > len(ALL_CARDS):
        raise BadInput(f"No pack has {len(texts)} cards.")
    if any(len(text) > _LONGEST_SPELLING for text in texts):
        raise BadInput('Give each card as a string of its own, such as "As".')
    return [parse_card(text) for text in texts]


def _error(error: BadInput, reason: str = "BAD_HAND") -> Error:
    return Error(code=Code.INVALID_ARGUMENT, reason=reason, message=str(error))
