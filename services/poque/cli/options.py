"""Options that several commands share."""

from typing import Annotated

import typer

from poque.errors import BadInput
from poque.inputs.text import encoding_name

InstallRedis = Annotated[
    bool,
    typer.Option("--install-redis", help="If there is no Redis server, install one with conda, apt or brew."),
]


def _known_encoding(typed: str | None) -> str | None:
    try:
        return None if typed is None else encoding_name(typed)
    except BadInput as error:
        raise BadInput(f"--encoding: {error}") from None


Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        callback=_known_encoding,
        help="The roster's encoding, such as windows-1251, if it is not UTF or Windows-1252.",
    ),
]


NeededReason = Annotated[str, typer.Option("--reason", help="Why, for the record.", show_default=False)]
Points = Annotated[int, typer.Argument(help="How many. With a minus, they are taken away.")]
