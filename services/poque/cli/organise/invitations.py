"""New tokens as invitation links, and those as QR codes: at the terminal, or on cards to print."""

import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, TextIO

import typer

from poque.cli.render.output import saving
from poque.errors import BadInput
from poque.words import plain

if TYPE_CHECKING:
    from segno import QRCode

Links = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Give a link to the web app at this address in each token's place."),
]
Qr = Annotated[bool, typer.Option("--qr", help="Show each link as a QR code. It needs --links.")]
Cards = Annotated[
    Path | None,
    typer.Option(
        help="Save the links' QR codes in this HTML file, for you alone to print. It needs --links."
    ),
]

# With its token, a longer one makes a code too dense for a small card.
_MOST_URL_CHARS = 200
_WHITE_ON_BLACK, _RESET = "\x1b[97;40m", "\x1b[0m"
_SHEET = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Invitations</title>
<style>
body { font: 10pt sans-serif; margin: 0; color: #000; background: #fff }
section { display: inline-block; vertical-align: top; box-sizing: border-box; width: 60mm; min-height: 80mm;
  padding: 4mm; border: 1px dashed #888; text-align: center; overflow-wrap: anywhere; break-inside: avoid }
h1 { font-size: 13pt; margin: 0 }
p { margin: 1mm 0 }
svg { width: 46mm }
</style>
"""


def web_address(typed: str) -> str:
    """What --links gives, ready for a path to follow."""
    if not re.fullmatch(r"https?://[^\s#?/][^\s#?]*", typed):
        raise BadInput(f"--links: {typed!r} is not the web app's address, such as https://club.example:8895.")
    return typed.rstrip("/")


class Invitation(NamedTuple):
    name: str
    tag: str
    link: str


@dataclass(frozen=True)
class Inviting:
    """What the options ask for. Raises BadInput, so make it before any token is issued."""

    url: str | None
    qr: bool
    cards: Path | None

    def __post_init__(self) -> None:
        if self.url is None:
            if self.qr or self.cards:
                raise BadInput("A QR code holds a link, so give the web app's address with --links.")
        elif len(self.url) > _MOST_URL_CHARS and (self.qr or self.cards):
            raise BadInput(f"--links: For a QR code, the address may have {_MOST_URL_CHARS} characters.")
        else:
            web_address(self.url)
        if self.cards and self.cards.suffix.lower() not in (".html", ".htm"):
            raise BadInput(f"--cards: End the name of {self.cards} with .html, and print it from a browser.")

    def link(self, token: str) -> str:
        return f"{web_address(self.url)}/#token={token}" if self.url and token else token

    @contextmanager
    def collecting(self, *, for_a_program: bool) -> Iterator[list[Invitation]]:
        """Add to the list as tokens are issued. The sheet is opened first, so that none has nowhere to go."""
        invitations: list[Invitation] = []
        with private_file(self.cards) as sheet:
            yield invitations
            if sheet:
                sheet.write(_SHEET)
                sheet.writelines(map(_card, invitations))
        if self.qr:
            _show(invitations, sys.stderr if for_a_program else sys.stdout)


@contextmanager
def private_file(file: Path | None) -> Iterator[TextIO | None]:
    if file is None:
        yield None
    elif file.exists():
        raise BadInput(f"{file} exists, and may hold tokens that cannot be shown again. Name another file.")
    else:
        with saving(file, mode=0o600) as out:
            yield out


def _code(link: str) -> "QRCode":
    import segno  # slow to import

    return segno.make_qr(link, error="m")


def _card(invitation: Invitation) -> str:
    name, tag = (escape(plain(text)) for text in invitation[:2])
    return (
        f'<section><h1 dir="auto">{name}</h1><p dir="auto">{tag}</p>'
        f"{_code(invitation.link).svg_inline(omitsize=True)}"
        "<p>Scan this to sign in. Show it to no one: it is your key.</p></section>\n"
    )


def _show(invitations: Iterable[Invitation], out: TextIO) -> None:
    encoding = out.encoding or "utf-8"
    for name, tag, link in invitations:
        # Half blocks make a code small enough for a window, and are drawn for light letters on a dark ground.
        has_blocks = encoding.lower().startswith("utf")
        _code(link).terminal(drawn := io.StringIO(), compact=has_blocks)
        lines = drawn.getvalue().splitlines()
        if has_blocks and out.isatty():
            lines = [f"{_WHITE_ON_BLACK}{line}{_RESET}" for line in lines]
        heading = plain(f"{name} ({tag})" if tag else name).encode(encoding, "backslashreplace")
        print(heading.decode(encoding), *lines, "", sep="\n", file=out, flush=True)
