"""poque eval: what hands are worth."""

import json
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from poque.cli.render.output import say
from poque.cli.study.games import Rules, chosen_game
from poque.errors import BadInput
from poque.inputs.text import MEGABYTE, LineError, arriving_lines
from poque.rules.cards import Card, parse_cards, spell
from poque.rules.games import Game
from poque.rules.ranking import check_hand, ranking_of

# Every hand of a pack, in UTF-16.
_MOST_BYTES = 128 * MEGABYTE


def command(
    game: Annotated[str, typer.Option(help="The game whose pack and ranking apply; see `poque games`.")],
    hands: Annotated[
        list[str] | None,
        typer.Argument(help='Such as AsKsQsJsTs or "10h 10d A♠ 5c joker". With none, one a line is read.'),
    ] = None,
    rule: Rules = None,
    odds: Annotated[bool, typer.Option("--odds", help="Also give the odds of each possible draw.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each hand.")] = False,
) -> None:
    """Rank hands. Exits 2 if any is bad."""
    chosen = chosen_game(game, rule)
    ranking = ranking_of(chosen)
    ranked: list[tuple[int, str]] = []
    problems = []
    for place, text in _arguments(hands) if hands else _lines():
        try:
            cards = parse_cards(text)
            check_hand(chosen, cards)
        except BadInput as error:
            problems.append(f"{place}: {error}")
            say(json.dumps({"error": {"place": place, "reason": str(error)}}) if as_json else problems[-1])
            continue
        strength = ranking.strength(cards)
        category, name = ranking.category(strength), ranking.describe(strength)
        if as_json:
            answer = {"category": category, "strength": strength, "description": name}
            print(json.dumps(answer | {"draws": _draws(chosen, cards)} if odds else answer))
        else:
            say(f"{spell(cards, ' ')}  {name}", *(_odds_in_words(chosen, cards) if odds else ()))
            if hands:
                ranked.append((strength, spell(cards, " ")))
    if len(ranked) > 1:
        best = [cards for strength, cards in ranked if strength == max(ranked)[0]]
        say(f"Best: {best[0]}" if len(best) == 1 else f"Tied for best: {', '.join(best)}")
    if problems:
        sys.stdout.flush()
        raise BadInput(problems[0] + (f" ({len(problems)} hands were bad.)" if problems[1:] else ""))


def _arguments(words: list[str]) -> list[tuple[str, str]]:
    """A hand typed without quotes arrives as an argument a card."""
    if len(words) > 1 and all(
        len(word.strip(",")) <= 3 or word.lower().strip(",") == "joker" for word in words
    ):
        words = [" ".join(words[start : start + 5]) for start in range(0, len(words), 5)]
    return [(f"hand {number}", text) for number, text in enumerate(words, 1)]


def _lines() -> Iterator[tuple[str, str]]:
    """Each as it arrives, so that a person can type them. Blank lines and # comments are skipped."""
    try:
        for number, line in enumerate(arriving_lines(sys.stdin.buffer, _MOST_BYTES), 1):
            if text := line.partition("#")[0].strip():
                yield f"standard input, line {number}", text
    except LineError as error:
        raise error.within("standard input") from None


def _draws(game: Game, cards: list[Card]) -> list[dict[str, object]]:
    from poque.rules.odds import draw_odds  # NumPy is slow to import

    return [draw._asdict() | {"discard": spell(draw.discard)} for draw in draw_odds(game, cards)]


def _odds_in_words(game: Game, cards: list[Card]) -> Iterator[str]:
    from poque.rules.odds import draw_odds

    yield f"  {'discard':<15} improves  ends as"
    for draw in sorted(draw_odds(game, cards), key=lambda draw: -draw.improves):
        ends = ", ".join(
            f"{name} {100 * ways / draw.outcomes:.3g}%" for name, ways in draw.categories.items()
        )
        yield f"  {spell(draw.discard, ' ') or 'none':<15} {draw.improves:>8.1%}  {ends}"
