"""Printing for people and for programs. Whatever a user typed stays plain text."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, TextIO

import typer
from rich.cells import cell_len

from poque.errors import BadInput
from poque.words import plain

Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]


def say(*lines: str) -> None:
    """A letter that the terminal's encoding lacks is written as an escape."""
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(map(plain, lines)).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def note(line: str) -> None:
    print(plain(line), file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        note(f"Note: {warning}")


def at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def agreed(question: str) -> bool:
    """Asks on standard error, which leaves standard output to the result."""
    print(f"{plain(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    if not (answer := sys.stdin.readline()):
        raise typer.Abort
    return answer.strip().casefold() in ("y", "yes")


def print_json(data: object) -> None:
    print(json.dumps(data), flush=True)


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """The descriptor too, so that not even a bot's child process spoils the JSON that follows."""
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


class Figure(str):
    """A number that is written out already, and that a table still sets to the right."""


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Lines of aligned columns. Numbers go to the right, and a column with nothing in it is left out."""
    body = list(rows)
    columns = []
    for heading, *values in zip(headings, *body, strict=True):
        cells = [f"{value:,}" if isinstance(value, int) else plain(value) for value in values]
        if body and not any(cells):
            continue
        width = max(map(cell_len, (heading, *cells)))
        right = any(isinstance(value, int | float | Figure) for value in values)
        padded = ((" " * (width - cell_len(cell)), cell) for cell in (heading, *cells))
        columns.append([gap + cell if right else cell + gap for gap, cell in padded])
    return ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]


def print_csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from poque.wire.exports import csv_text  # protobuf is slow to import, and some commands do without it

    sys.stdout.flush()
    sys.stdout.buffer.write(csv_text(headings, rows).encode())
    sys.stdout.buffer.flush()


@contextmanager
def saving(file: Path, *, mode: int = 0o666) -> Iterator[TextIO]:
    """The file appears whole or not at all, so a failure leaves an older one as it was."""
    if file.is_dir():
        raise BadInput(f"{file} is a folder.")
    partial = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        descriptor = os.open(partial, os.O_RDWR | os.O_CREAT | os.O_EXCL, mode)
        try:
            with os.fdopen(descriptor, "w", encoding="utf-8", newline="") as out:
                yield out
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}.") from None
