"""poque odds: each hand's share of the pot, if all stay in to the showdown."""

import json
from typing import Annotated

import typer

from poque.cli.render.output import say
from poque.cli.study.games import Rules, chosen_game
from poque.cli.study.typed_hands import hands_in
from poque.errors import BadInput
from poque.rules.cards import UNKNOWN, Card, parse_cards, spell
from poque.rules.chances.equity import USUAL_SAMPLES, Question
from poque.rules.games import MOST_SEATS, variant_of
from poque.words import counted


def command(
    game: Annotated[str, typer.Option(help="The game; see `poque games`.")],
    hands: Annotated[
        list[str],
        typer.Argument(help="Each player's cards so far, such as AsKs; in a draw game, those that are kept."),
    ],
    board: Annotated[str, typer.Option(metavar="CARDS", help="The board so far.")] = "",
    dead: Annotated[str, typer.Option(metavar="CARDS", help="Cards that cannot come.")] = "",
    against: Annotated[
        int | None,
        typer.Option(min=0, max=MOST_SEATS - 1, help="Add so many unknown hands. A hand alone meets one."),
    ] = None,
    samples: Annotated[int, typer.Option(help="Deals to try where there are too many.")] = USUAL_SAMPLES,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="Chooses the deals that are tried.")] = 0,
    rule: Rules = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Give each hand's equity: exact where that is quick, otherwise sampled."""
    chosen = chosen_game(game, rule)
    each = variant_of(chosen).form.cards_each
    held = [_cards(place, text) for place, text in hands_in(hands, each)]
    held += [[]] * (int(len(held) == 1) if against is None else against)
    question = Question(chosen, held, _cards("--board", board), _cards("--dead", dead), samples)
    answers = question.answer(seed)
    shown = [[*cards, *[UNKNOWN] * (each - len(cards))] for cards in held]
    if as_json:
        rows = [{"cards": spell(cards)} | row._asdict() for cards, row in zip(shown, answers, strict=True)]
        print(json.dumps({"hands": rows, "exact": question.is_exact, "deals": question.deals}))
        return
    is_split, width = len(chosen.contests) > 1, 3 * each - 1
    interval = "" if question.is_exact else " " * 8
    say(f"{'hand':<{width}}   equity{interval}      win      tie" + "  from low" * is_split)
    for cards, row in zip(shown, answers, strict=True):
        interval = "" if question.is_exact else f" ± {row.ci95:5.2%}"
        low = f"{row.low_equity:10.2%}" * is_split
        say(f"{spell(cards, ' ')}{row.equity:9.2%}{interval}{row.win:9.2%}{row.tie:9.2%}{low}")
    if question.is_exact:
        say(f"Exact, over {counted(question.deals, 'deal')}.")
    else:
        say(f"Sampled from {question.deals:,} deals with seed {seed}; ± is a 95% interval.")
    if variant_of(chosen).form.draws and question.deals > 1:
        say("Each hand keeps the cards given and draws the rest, once.")


def _cards(place: str, text: str) -> list[Card]:
    try:
        return parse_cards(text)
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None
