"""The organiser's files, read with a word on anything that was guessed."""

from pathlib import Path
from typing import Annotated

import typer

from poque.cli.render.output import note
from poque.inputs.tournament_file import TournamentFile, read_tournament_file
from poque.runtime.process.clock import now_ms

File = Annotated[Path, typer.Argument(help="A tournament file, in TOML.", show_default=False)]


def read_file(file: Path, roster_encoding: str | None) -> TournamentFile:
    read = read_tournament_file(file, now_ms(), roster_encoding)
    for path, roster in read.rosters.items():
        note_encoding(path, roster.encoding)
    return read


def note_encoding(file: Path | str, encoding: str | None) -> None:
    if encoding and not encoding.startswith("utf"):
        advice = "If a name looks wrong, choose another with --encoding."
        note(f"Note: {file} is read as {encoding}. {advice}")
