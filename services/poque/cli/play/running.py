"""What the commands share that play strategies in process."""

import sys
from bdb import BdbQuit
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from poque.cli.render.output import note, stdout_to_stderr

BOT = (
    "A strategy's name (book, sharp, solved, caller, random, or a plug-in) "
    "or a .py file that defines play(turn)."
)
Seed = Annotated[int | None, typer.Option(help="Repeat a run. With none, one is drawn and shown.")]


@contextmanager
def running_bots(*, as_json: bool) -> Iterator[None]:
    """What they print goes to standard error."""
    try:
        with stdout_to_stderr() if as_json else redirect_stdout(sys.stderr):
            yield
    except BdbQuit:
        note("The match was stopped in the debugger.")
        raise typer.Exit(1) from None


@contextmanager
def progress(
    title: str, hands: int | None = None, *, wanted: bool = True
) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal. It is advanced by hands, or with none by shares of the whole."""
    console = Console(stderr=True)
    if not (wanted and console.is_terminal):
        yield lambda _: None
        return
    columns = *Progress.get_default_columns(), *([MofNCompleteColumn()] if hands else [])
    with Progress(*columns, console=console, transient=True) as bar:
        # The bar would draw over the debugger's prompt.
        sys.addaudithook(lambda event, _: bar.stop() if event == "pdb.Pdb" else None)
        task = bar.add_task(title, total=hands or 1)
        yield lambda done: bar.advance(task, done)
