"""poque eval: what hands are worth."""

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from poque.cli.render.output import say
from poque.cli.study.games import Rules, chosen_game
from poque.cli.study.typed_hands import hands_in
from poque.errors import BadInput
from poque.inputs.text import MEGABYTE, LineError, arriving_lines
from poque.rules.cards import Card, parse_cards, spell
from poque.rules.chances.given_cards import whole_hand
from poque.rules.games import Game, variant_of
from poque.rules.strength.judges import Judge, judges_of

# Every hand of a pack, in UTF-16.
_MOST_BYTES = 128 * MEGABYTE


def command(
    game: Annotated[str, typer.Option(help="The game whose pack and ranking apply; see `poque games`.")],
    hands: Annotated[
        list[str] | None,
        typer.Argument(
            help='Such as AsKsQsJsTs or "10h 10d A♠ 5c joker": your own cards and then any board. '
            "With none, one a line is read."
        ),
    ] = None,
    rule: Rules = None,
    odds: Annotated[bool, typer.Option("--odds", help="Also give the odds of each possible draw.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each hand.")] = False,
) -> None:
    """Rank hands. Exits 2 if any is bad."""
    chosen = chosen_game(game, rule)
    judges, form = judges_of(chosen), variant_of(chosen).form
    if odds:
        from poque.rules.chances.odds import check_has_draw_odds  # NumPy is slow to import

        check_has_draw_odds(chosen)
    ranked: list[tuple[str, list[int | None]]] = []
    problems = []
    for place, text in hands_in(hands, form.cards_each + form.board_cards) if hands else _lines():
        try:
            own, board = whole_hand(chosen, parse_cards(text))
        except BadInput as error:
            problems.append(f"{place}: {error}")
            say(json.dumps({"error": {"place": place, "reason": str(error)}}) if as_json else problems[-1])
            continue
        strengths = [judge.strength(own, board) for judge in judges]
        if as_json:
            answer = _as_json(judges, strengths, own, board)
            print(json.dumps(answer | {"draws": _draws(chosen, own)} if odds else answer))
            continue
        cards = spell(own, " ") + (f" | {spell(board, ' ')}" if board else "")
        names = [_in_words(*judged, own, board) for judged in zip(judges, strengths, strict=True)]
        say(f"{cards}  {'; '.join(names)}", *(_odds_in_words(chosen, own) if odds else ()))
        if hands:
            ranked.append((cards, strengths))
    if len(ranked) > 1:
        say(*_winners(ranked, ["best"] if len(judges) == 1 else ["best high", "best low"]))
    if problems:
        sys.stdout.flush()
        raise BadInput(problems[0] + (f" ({len(problems)} hands were bad.)" if problems[1:] else ""))


def _as_json(
    judges: Sequence[Judge], strengths: list[int | None], own: Sequence[Card], board: Sequence[Card]
) -> dict[str, object]:
    judge, strength = judges[0], strengths[0]
    answer: dict[str, object] = {
        "category": judge.category(strength),
        "strength": strength,
        "description": judge.describe(strength),
        "cards_that_play": spell(judge.cards_that_play(own, board)),
    }
    for judge, low in zip(judges[1:], strengths[1:], strict=True):
        answer["low"] = low
        answer["low_description"] = judge.describe(low)
        answer["low_cards_that_play"] = spell(judge.cards_that_play(own, board))
    return answer


def _in_words(judge: Judge, strength: int | None, own: Sequence[Card], board: Sequence[Card]) -> str:
    if strength is None:
        return "no low"
    is_a_choice = len(own) + len(board) > judge.hand_size
    playing = f" ({spell(judge.cards_that_play(own, board), ' ')})" if is_a_choice else ""
    return judge.describe(strength) + playing


def _winners(ranked: list[tuple[str, list[int | None]]], titles: list[str]) -> Iterator[str]:
    for contest, title in enumerate(titles):
        most = max(strengths[contest] or 0 for _, strengths in ranked)
        if best := [cards for cards, strengths in ranked if strengths[contest] == most]:
            yield f"{f'Tied for {title}' if best[1:] else title.capitalize()}: {', '.join(best)}"


def _lines() -> Iterator[tuple[str, str]]:
    """Each as it arrives, so that a person can type them. Blank lines and # comments are skipped."""
    try:
        for number, line in enumerate(arriving_lines(sys.stdin.buffer, _MOST_BYTES), 1):
            if text := line.partition("#")[0].strip():
                yield f"standard input, line {number}", text
    except LineError as error:
        raise error.within("standard input") from None


def _draws(game: Game, cards: Sequence[Card]) -> list[dict[str, object]]:
    from poque.rules.chances.odds import draw_odds

    return [draw._asdict() | {"discard": spell(draw.discard)} for draw in draw_odds(game, cards)]


def _odds_in_words(game: Game, cards: Sequence[Card]) -> Iterator[str]:
    from poque.rules.chances.odds import draw_odds

    [judge] = judges_of(game)
    low = "badugi" if judge.contest.order == "badugi" else "low"
    yield f"  {'discard':<15} improves  ends as"
    for draw in sorted(draw_odds(game, cards), key=lambda draw: -draw.improves):
        # Where low wins, nearly all that matters is within the best category.
        counts = {f"{top} {low}": ways for top, ways in reversed(draw.lows.items())}
        if counts and (others := draw.outcomes - sum(counts.values())):
            counts["anything else"] = others
        ends = [
            f"{name} {100 * ways / draw.outcomes:.3g}%" for name, ways in (counts or draw.categories).items()
        ]
        yield f"  {spell(draw.discard, ' ') or 'none':<15} {draw.improves:>8.1%}  {', '.join(ends)}"
