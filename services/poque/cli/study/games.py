"""poque games: each game, explained from its settings."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from poque.cli.render.output import say
from poque.cli.render.rankings import RANKING_HEADINGS, ranking_lines, wrapped
from poque.errors import BadInput
from poque.rules.explain import categories_in_words, explain
from poque.rules.games import GAMES, Game, named_game

Rules = Annotated[
    list[str] | None,
    typer.Option(
        "--rule", metavar="SETTING=VALUE", help="Change a setting, as in joker=true. May be repeated."
    ),
]


def command(
    name: Annotated[str | None, typer.Argument(help="One game to explain. With none, all are.")] = None,
    rule: Rules = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the settings as JSON.")] = False,
) -> None:
    """Explain the games and their rankings."""
    if name is None and rule:
        raise BadInput("--rule changes one game: name it, as in `poque games draw-1858 --rule joker=true`.")
    games = list(GAMES.values()) if name is None else [chosen_game(name, rule)]
    if as_json:
        data = [
            asdict(game)
            | {"max_seats": game.max_seats, "seats": game.default_seats, "contests": game.contests}
            for game in games
        ]
        print(json.dumps(data if name is None else data[0]))
    elif name is None:
        _list(games)
    else:
        _explain(games[0])


def chosen_game(name: str, rules: list[str] | None) -> Game:
    return named_game(name, overrides_in(rules))


def overrides_in(rules: list[str] | None) -> dict[str, str]:
    for rule in rules or []:
        if "=" not in rule:
            raise BadInput(f"--rule takes SETTING=VALUE, as in joker=true, not {rule!r}.")
    return dict(rule.split("=", 1) for rule in rules or [])


def _list(games: list[Game]) -> None:
    for game in games:
        flags = [key.replace("_", " ") for key in _FLAGS if getattr(game, key)]
        limit = "no limit" if game.limit == "none" else f"{game.limit} limit"
        facts = [
            f"{len(game.cards)} cards",
            game.form,
            game.opening,
            limit,
            *flags,
            f"2-{game.max_seats} players",
        ]
        say(f"{game.name:<14}{', '.join(facts)}")
        say(*wrapped(" " * 14, _what_wins(game)))
    say("", "`poque games NAME` explains one in full.")


_FLAGS = ("joker", "check", "straddle", "age_leads", "age_chooses", "big_blind_ante")


def _what_wins(game: Game) -> str:
    first, *lows = game.contests
    low = "" if first == "high" else f"{first} low: "
    halves = "".join(f"; half the pot to the best {other}" for other in lows)
    return low + " > ".join(categories_in_words(game)) + halves


def _explain(game: Game) -> None:
    say(game.name)
    for heading, text in explain(game).items():
        if heading not in RANKING_HEADINGS:
            say(*wrapped(f"  {heading:<9}", text))
    say(*ranking_lines(game))
