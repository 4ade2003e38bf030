"""From a file to its players."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from poque.errors import nearest
from poque.inputs.names import MOST_NAME_CHARS, MOST_TAG_CHARS, Player, address_of, folded, squeezed
from poque.inputs.roster.headings import EMAIL, NAME_AND_EMAIL, NO, YES, header_score, is_total, meaning
from poque.inputs.roster.layout import Layout, header_position, is_comment, table_layout, text_layout
from poque.inputs.roster.rows import Row, read_sheets
from poque.inputs.text import Decoded, LineError, NotText, as_typed, decode, line_with, read_bytes

MOST_PLAYERS = 20_000

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_SAVE_AS = "Save it as xlsx, CSV or a plain list."
_MARKUP = re.compile(r'\s*(<\?xml|<!doctype|<html|<table|\[\s*[{"]|\{\s*")', re.IGNORECASE)
_BULLET = re.compile(r"(\d+[.):] ?|[-*•–] |•)(?=\S)")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|NAME\?|VALUE!|DIV/0!|NULL!|NUM!)")


@dataclass(frozen=True)
class Roster:
    players: list[Player]
    notes: list[str]  # what was passed over, for the organiser to see
    encoding: str | None = None  # none for a workbook
    # Where the players stand: the file with its sheet, and a line or a row for each.
    source: str = field(default="", compare=False)
    unit: str = field(default="line", compare=False)
    lines: list[int] = field(default_factory=list, compare=False)


def read_roster(file: Path, sheet: str | None = None, encoding: str | None = None) -> Roster:
    """Raises BadInput, which names the file, the line and the cause."""
    try:
        data = read_bytes(file)
    except LineError as error:
        raise error.within(file) from None
    return parse_roster(data, str(file), sheet, encoding)


def parse_roster(data: bytes, source: str, sheet: str | None = None, encoding: str | None = None) -> Roster:
    """Raises BadInput, which names the source, the line and the cause."""
    unit = "line"
    try:
        if data.startswith(b"PK\x03\x04"):
            title, rows = _chosen_sheet(read_sheets(data), sheet)
            source, unit = f"{source}, sheet {title!r}", "row"
            return replace(_roster(table_layout(rows), unit), source=source)
        text, encoding = text_in(data, encoding)
        return replace(_roster(text_layout(text), unit), encoding=encoding, source=source)
    except NotText as error:
        raise NotText(error.line, "Name its encoding with --encoding.").within(source) from None
    except LineError as error:
        raise error.within(source, unit) from None


def text_in(data: bytes, stated: str | None) -> Decoded:
    if kind := next((kind for mark, kind in _OTHER_FORMATS.items() if data.startswith(mark)), None):
        raise LineError(None, f"It is {kind}. {_SAVE_AS}")
    text, encoding = decode(data, encoding=stated)
    if _MARKUP.match(text):
        raise LineError(None, f"It is HTML, XML or JSON. {_SAVE_AS}")
    if stated and (stray := re.search("[\0\ufffd]", text)):
        raise LineError(line_with(stray[0], text), f"It is not text in {encoding}. Check --encoding.")
    return Decoded(as_typed(text), encoding)


def _chosen_sheet(sheets: dict[str, list[Row]], wanted: str | None) -> tuple[str, list[Row]]:
    if not sheets:
        raise LineError(None, "It lists no players.")
    if wanted is not None:
        titles = [title for title in sheets if folded(title) == folded(wanted)]
        if not titles:
            raise LineError(None, f"It has no sheet {wanted!r} with anything on it.{nearest(wanted, sheets)}")
    else:
        titles = [title for title, rows in sheets.items() if header_position(rows) is not None] or [*sheets]
    if len(titles) > 1:
        raise LineError(
            None, f"Players may be on the sheets {' and '.join(map(repr, titles))}. Choose one with --sheet."
        )
    return titles[0], sheets[titles[0]]


def _roster(layout: Layout, unit: str) -> Roster:
    passed = [(row, "a title") for row in layout.titles]
    if layout.header and not header_score(layout.header.cells):
        passed.append((layout.header, "a header"))
    rows = []
    for row in layout.rows:
        if is_comment(row):
            continue
        if layout.header and [*map(folded, row.filled)] == [*map(folded, layout.header.filled)]:
            passed.append((row, "the header again"))
        elif row in layout.rows[-2:] and is_total(row.filled):
            passed.append((row, "a total"))
        elif name_in(row, layout.columns) or not _is_blank_form(row):
            rows.append(row)
    if not rows:
        raise LineError(None, "It lists no players.")
    if len(rows) > MOST_PLAYERS:
        raise LineError(rows[MOST_PLAYERS].line, f"A roster may have at most {MOST_PLAYERS:,} players.")

    names = [name_in(row, layout.columns) for row in rows]
    if all(map(_BULLET.match, names)):
        names = [_BULLET.sub("", name, count=1) for name in names]
    tag_column = _tag_column(layout, rows)
    players = [_player(row, name, layout, tag_column) for row, name in zip(rows, names, strict=True)]
    notes = [
        f"{unit.capitalize()} {row.line} is taken for {what}: {' '.join(row.filled)[:70]}"
        for row, what in passed
    ]
    players = _without_placeholders(_told_apart(players, rows, layout, unit))
    return Roster(players, notes, unit=unit, lines=[row.line for row in rows])


def _shown(row: Row) -> str:
    return " ".join(row.filled)[:70]


def _is_blank_form(row: Row) -> bool:
    """A numbered line, perhaps with an unticked box, that no one has filled in."""
    return all(re.fullmatch(r"\d{1,3}\.?", cell) or cell.casefold() in NO for cell in row.filled)


def name_in(row: Row, columns: dict[str, int]) -> str:
    name, first, middle, last = (row.cell(columns.get(kind)) for kind in ("name", "first", "middle", "last"))
    # Beside "Vorname" or "Surname", the column "Name" is the other half, unless it holds the whole.
    if name and "last" not in columns and first and not _holds(name, first):
        name, last = "", name
    elif name and "first" not in columns and last and not _holds(name, last):
        name, first = "", name
    return name or " ".join(filter(None, (first, middle, last)))


def _holds(name: str, part: str) -> bool:
    return f" {folded(part)} " in f" {folded(name).replace(',', ' ')} "


def _tag_column(layout: Layout, rows: list[Row]) -> int | None:
    """An email address or a member's number stays with a player from list to list. A count does not."""
    if "email" in layout.columns:
        return layout.columns["email"]
    column = layout.columns.get("id")
    return None if all(row.cell(column) == str(count) for count, row in enumerate(rows, 1)) else column


def _player(row: Row, name: str, layout: Layout, tag_column: int | None) -> Player:
    tag = row.cell(tag_column)
    if addressed := NAME_AND_EMAIL.fullmatch(name):
        name, tag = addressed[1].strip('"'), tag or addressed[2]
    if not name or _SPREADSHEET_ERROR.fullmatch(name):
        raise LineError(row.line, f"There is no name for {_shown(row)!r}. Add one, or remove it.")
    if EMAIL.search(name) and (not EMAIL.fullmatch(name) or len(row.filled) > 1):
        raise LineError(row.line, f"{name[:70]!r} is where the name should be. Check the order of the cells.")
    if "\ufffd" in name:
        raise LineError(
            row.line, f"A letter of {name[:70]!r} was lost when the file was saved. Type it again."
        )
    if len(name) > MOST_NAME_CHARS:
        raise LineError(
            row.line, f"A name may have {MOST_NAME_CHARS} characters, and this has {len(name):,}."
        )
    bot = row.cell(layout.columns.get("bot")).casefold()
    if bot not in (*YES, *NO):
        raise LineError(row.line, f"The bot column takes yes or no, not {bot[:40]!r}.")
    return Player(name, tag[:MOST_TAG_CHARS], bot=bot in YES)


def _told_apart(players: list[Player], rows: list[Row], layout: Layout, unit: str) -> list[Player]:
    namesakes = defaultdict(list)
    for index, player in enumerate(players):
        namesakes[folded(player.name)].append(index)
    for group in namesakes.values():
        if len(group) == 1:
            continue
        choices = [[players[index].tag for index in group], *_other_columns([rows[i] for i in group], layout)]
        tags = next(
            (tags for tags in choices if all(tags) and len(set(map(squeezed, tags))) == len(tags)), None
        )
        if tags is None:
            first, again = _first_repeat(group, choices[-1])
            raise LineError(
                rows[again].line,
                f"{players[again].name!r} is also on {unit} {rows[first].line}. Remove one, or add a "
                "column that tells them apart, such as an email address.",
            )
        for index, tag in zip(group, tags, strict=True):
            players[index] = players[index]._replace(tag=tag)
    return players


def _without_placeholders(players: list[Player]) -> list[Player]:
    """A word such as "n/a" is no tag, unless it is all that tells two namesakes apart."""
    untagged = Counter(folded(player.name) for player in players if not address_of(player.tag))
    return [
        player if address_of(player.tag) or untagged[folded(player.name)] > 1 else player._replace(tag="")
        for player in players
    ]


def _other_columns(rows: list[Row], layout: Layout) -> list[list[str]]:
    """The rows' cells in each column that could tell players apart, and last in all of those together."""
    naming = {layout.columns.get(kind) for kind in ("name", "first", "middle", "last")}
    kinds = {
        column: meaning(layout.header.cell(column))[0] if layout.header else ""
        for column in range(max(len(row.cells) for row in rows))
    }
    columns = [column for column, kind in kinds.items() if column not in naming and kind != "counter"]
    columns.sort(key=lambda column: kinds[column] != "id")
    together = [" ".join(filter(None, map(row.cell, columns))) for row in rows]
    singly = [[row.cell(column) for row in rows] for column in columns]
    return [[cell[:MOST_TAG_CHARS] for cell in cells] for cells in (*singly, together)]


def _first_repeat(group: list[int], tags: list[str]) -> tuple[int, int]:
    seen: dict[str, int] = {}
    for index, tag in zip(group, tags, strict=True):
        if (first := seen.setdefault(squeezed(tag), index)) != index:
            return first, index
    return group[0], group[1]
