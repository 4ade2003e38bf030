"""What beats what, as lines for a person."""

import textwrap

from poque.rules.explain import categories_in_words, explain
from poque.rules.games import Game

RANKING_HEADINGS = ("Pot", "Hands")


def ranking_lines(game: Game) -> list[str]:
    """How a split pot is shared, how hands are made, and their categories from the best down."""
    headed = [(heading, text) for heading, text in explain(game).items() if heading in RANKING_HEADINGS]
    return [
        *(line for heading, text in headed for line in wrapped(f"  {heading:<9}", text)),
        *(f"{'':<13}{category:<17}{words}" for category, words in categories_in_words(game).items()),
    ]


def wrapped(lead: str, text: str) -> list[str]:
    return textwrap.wrap(
        text, 100, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )
