"""The answer to each item of a request. A bad item gets an error in its place."""

from collections.abc import Sequence

from poque.errors import BadInput, Code
from poque.internal.v1.luck_pb2 import LuckAnswer, LuckQuestion
from poque.internal.v1.showdown_pb2 import Showdown, Verdict
from poque.rules.cards import ALL_CARDS, Card, names, parse_card
from poque.rules.chances.equity import Question
from poque.rules.chances.given_cards import whole_hand
from poque.rules.chances.luck import measure
from poque.rules.chances.odds import Odds, draw_odds
from poque.rules.games import MOST_SEATS, Game, variant_of
from poque.rules.strength.judges import Judge, judges_of
from poque.v1 import evaluator_pb2 as pb
from poque.v1.play_pb2 import Error
from poque.wire.game import game_from_proto
from poque.wire.luck import question_from_proto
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


def lucks(messages: Sequence[LuckQuestion]) -> list[LuckAnswer]:
    """Measured together, which is several times faster than one by one."""
    answers, asked = [LuckAnswer() for _ in messages], {}
    for place, message in enumerate(messages):
        try:
            asked[place] = question_from_proto(message)
        except BadInput as error:
            answers[place].error.CopyFrom(_error(error))
    for place, chips in zip(asked, measure(list(asked.values())), strict=True):
        answers[place].chips = chips
    return answers


def rank(game: Game, texts: Sequence[str], board_texts: Sequence[str] = ()) -> pb.HandRank:
    try:
        own, board = whole_hand(game, _cards(texts), _cards(board_texts))
    except BadInput as error:
        return pb.HandRank(error=_error(error))
    first, *lows = [_rank(judge, own, board) for judge in judges_of(game)]
    ranked = first or pb.HandRank()
    for low in filter(None, lows):
        ranked.low.CopyFrom(low)
    return ranked


def _rank(judge: Judge, own: Sequence[Card], board: Sequence[Card]) -> pb.HandRank | None:
    if (strength := judge.strength(own, board)) is None:
        return None
    return pb.HandRank(
        category=judge.category(strength),
        strength=strength,
        description=judge.describe(strength),
        cards_that_play=names(judge.cards_that_play(own, board)),
    )


def compare(game: Game, comparison: pb.Comparison) -> pb.ComparisonResult:
    if not 2 <= len(comparison.hands) <= MOST_SEATS:
        problem = BadInput(f"A comparison takes 2 to {MOST_SEATS} hands, not {len(comparison.hands)}.")
        return pb.ComparisonResult(error=_error(problem))
    ranks = [rank(game, hand.cards, hand.board or comparison.board) for hand in comparison.hands]
    for place, each in enumerate(ranks):
        if each.HasField("error"):
            return pb.ComparisonResult(error=_error(BadInput(f"Hand {place}: {each.error.message}")))
    return pb.ComparisonResult(
        winners=_winners([each.strength for each in ranks]),
        low_winners=_winners([each.low.strength for each in ranks]),
        ranks=ranks,
    )


def _winners(strengths: list[int]) -> list[int]:
    best = max(strengths)
    return [place for place, strength in enumerate(strengths) if strength == best > 0]


def odds(game: Game, hand: pb.DrawingHand) -> pb.HandOdds:
    try:
        draws = draw_odds(game, _cards(hand.cards), _cards(hand.dead_cards))
    except BadInput as error:
        return pb.HandOdds(error=_error(error))
    return pb.HandOdds(rank=rank(game, hand.cards), draws=map(_draw, draws))


def _draw(draw: Odds) -> pb.DrawOdds:
    def chances(counts: dict[str, int]) -> list[pb.CategoryOdds]:
        return [
            pb.CategoryOdds(category=name, outcomes=ways, chance=ways / draw.outcomes)
            for name, ways in counts.items()
        ]

    return pb.DrawOdds(
        discard=names(draw.discard),
        outcomes=draw.outcomes,
        categories=chances(draw.categories),
        improves=draw.improves,
        lows=chances(draw.lows),
    )


def question(game: Game, matchup: pb.Matchup, samples: int) -> Question | Error:
    """Quick, and it tells what the answer will cost."""
    try:
        if len(matchup.hands) > MOST_SEATS:
            raise BadInput(f"No game seats {len(matchup.hands)} players.")
        hands = [_cards(hand.cards) for hand in matchup.hands]
        return Question(game, hands, _cards(matchup.board), _cards(matchup.dead_cards), samples)
    except BadInput as error:
        return _error(error)


def equity(asked: Question | Error, seed: int) -> pb.MatchupEquity:
    if isinstance(asked, Error):
        return pb.MatchupEquity(error=asked)
    hands = [pb.HandEquity(**each._asdict()) for each in asked.answer(seed)]
    return pb.MatchupEquity(hands=hands, exact=asked.is_exact, deals=asked.deals)


def _cards(texts: Sequence[str]) -> list[Card]:
    if len(texts) > len(ALL_CARDS):
        raise BadInput(f"No pack has {len(texts)} cards.")
    if any(len(text) > _LONGEST_SPELLING for text in texts):
        raise BadInput('Give each card as a string of its own, such as "As".')
    return [parse_card(text) for text in texts]


def _error(error: BadInput, reason: str = "BAD_HAND") -> Error:
    return Error(code=Code.INVALID_ARGUMENT, reason=reason, message=str(error))
