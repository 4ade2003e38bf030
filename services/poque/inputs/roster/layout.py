"""Finds the table in a file: its delimiter, its header if it has one, and the columns that hold the names."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from poque.inputs.names import folded
from poque.inputs.roster.headings import EMAIL, NAMING, header_score, is_data, is_title, meaning
from poque.inputs.roster.rows import DELIMITERS, Row, split_text
from poque.inputs.text import LineError

_HEADER_WITHIN = 30
_TITLE_LINES = 5
_ALSO_NAMES = ("nick", "nimi", "given", "bot", "robot")
_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv|esq|ph\.?d|m\.?d)\.?", re.IGNORECASE)
_ADD_HEADER = 'Put a header above it, such as "name" or "first name,last name".'


@dataclass
class Layout:
    rows: list[Row]  # those under the header
    columns: dict[str, int]  # by kind
    header: Row | None = None
    titles: list[Row] = field(default_factory=list)
    delimiter: str = ""


def text_layout(text: str) -> Layout:
    if stated := re.match(r'"?sep=(.)"?[ ,;\t]*\n', text, re.IGNORECASE):
        text, delimiter = text[stated.end() - 1 :], stated[1]
    else:
        delimiter = _delimiter(text)
    layout = table_layout(list(split_text(text, delimiter)))
    layout.delimiter = delimiter
    if delimiter and layout.header:
        _check_widths(layout, layout.header)
    elif not delimiter and not layout.header:
        _check_plain_list(layout.rows, text.split("\n"))
    return layout


def table_layout(rows: list[Row]) -> Layout:
    if (at := header_position(rows)) is not None:
        return Layout(rows[at + 1 :], _headed_columns(rows[at], rows[at + 1 :]), rows[at], rows[:at])
    rows = [row for row in rows if not is_comment(row)]
    at = _titles_end(rows)
    titles, rows = rows[:at], rows[at:]
    if not rows:
        return Layout([], {})
    header = rows.pop(0) if _is_unknown_header(rows) else None
    return Layout(rows, _inferred_columns(rows, header), header, titles)


def header_position(rows: list[Row]) -> int | None:
    """The row with the most known headings. Of neighbours with as many, the first is a title."""
    scores = [header_score(row.cells) for row in rows[:_HEADER_WITHIN]]
    if not any(scores):
        return None
    at = scores.index(max(scores))
    if scores[at + 1 : at + 2] == [1] and (
        is_title(rows[at].filled[0], set_apart=True) or _has_the_word_name(rows[at + 1])
    ):
        at += rows[at + 1].filled[0].casefold() not in _ALSO_NAMES
    if scores[at] > 1 or (_has_the_word_name(rows[at]) and at <= _TITLE_LINES):
        return at
    # One word such as "Player" or "Nick" may as well be in the list as over it.
    row = rows[at]
    if any(cell.casefold() in _ALSO_NAMES for cell in row.cells):
        return None
    if len(row.filled) > 1 and any(map(is_data, row.filled)):
        return None
    below = rows[at + 1 :]
    if len(row.filled) == 1 and is_title(row.filled[0], set_apart=True) and _mostly_wide(below):
        return None
    above = [each for each in rows[:at] if not is_comment(each)]
    if (
        len(above) > 1
        and not is_title(above[0].filled[0], set_apart=True)
        and len(above[-1].filled) >= len(row.filled)
    ):
        raise LineError(
            row.line, f'Is {row.filled[0]!r} a heading or a player? Start the list with the header "name".'
        )
    return at


def is_comment(row: Row) -> bool:
    """A remark, or a rule drawn under a header."""
    first = row.filled[0]
    return first.startswith(("# ", "// ", "```")) or all(
        re.fullmatch(r"[-=_:+ ]{3,}", cell) for cell in row.filled
    )


def _mostly_wide(rows: list[Row]) -> bool:
    return 2 * sum(len(row.filled) > 1 for row in rows) > len(rows)


def _has_the_word_name(row: Row) -> bool:
    return any(meaning(cell)[0] and "name" in cell.casefold() for cell in row.cells)


def _delimiter(text: str) -> str:
    """The one that gives the best header, or else that most lines have. Empty for a plain list."""
    samples = {delimiter: _sample(text, delimiter) for delimiter in ("", *DELIMITERS) if delimiter in text}

    def best_header(delimiter: str) -> tuple[int, int]:
        rows = samples[delimiter][:_HEADER_WITHIN]
        return max(((header_score(row.cells), len(row.cells)) for row in rows), default=(0, 0))

    headed = max(samples, key=best_header)
    score, width = best_header(headed)
    if score and width > 1:
        return headed
    splits = {
        delimiter: [row for row in rows if len(row.cells) > 1 and not _SUFFIX.fullmatch(row.cells[1])]
        for delimiter, rows in samples.items()
    }
    for delimiter, split in sorted(splits.items(), key=lambda each: -len(each[1])):
        rows = samples[delimiter]
        beside_data = any(is_data(cell) for row in split for cell in row.cells)
        # Under a lone heading a comma is part of the name, unless there is plainly more than a name.
        if beside_data or (split and delimiter == "\t") or (not score and 2 * len(split) > len(rows)):
            return delimiter
    return ""


def _sample(text: str, delimiter: str) -> list[Row]:
    rows: list[Row] = []
    try:
        for row in islice(split_text(text, delimiter), 200):
            if header_score(row.cells) or not is_comment(row):
                rows.append(row)
    except LineError:
        # With the wrong delimiter quotes seem stray. With the right one, the fault is met again.
        pass
    return rows


def _check_widths(layout: Layout, header: Row) -> None:
    width = len(header.cells)
    rows = [row for row in layout.rows if not is_comment(row)]
    usual = Counter(len(row.cells) for row in (header, *rows)).most_common(1)[0][0]
    for row in rows:
        shifted = usual == width > 1 and len(row.cells) > width and not _emails_in_place(row, layout)
        if any(row.cells[width:]) or shifted:
            raise LineError(
                row.line,
                f"It has {len(row.cells)} cells, and the header on line {header.line} has {width}. "
                f"Put quotation marks round a name with {layout.delimiter!r} in it.",
            )
        if width > 1 and len(row.cells) == 1 and (other := re.search("[;,]", row.cells[0])):
            raise LineError(row.line, f"It has {other[0]!r} where the header has {layout.delimiter!r}.")


def _emails_in_place(row: Row, layout: Layout) -> bool:
    return bool(EMAIL.fullmatch(row.cell(layout.columns.get("email"))))


def _check_plain_list(rows: list[Row], lines: list[str]) -> None:
    for row in rows:
        name, (_, *rest) = row.cells[0], re.split("[,;]", row.cells[0])
        if not rest or lines[row.line - 1].lstrip().startswith('"') or _SUFFIX.fullmatch(rest[-1].strip()):
            continue
        if not re.fullmatch(r"[^,; ]+, [^,;]+|[^,;]+, [^,; ]+", name):
            raise LineError(row.line, f"Is {name[:70]!r} one name? If so, put quotation marks round it.")


def _headed_columns(header: Row, rows: list[Row]) -> dict[str, int]:
    columns: dict[str, int] = {}
    ranked = sorted((meaning(cell), column) for column, cell in enumerate(header.cells))
    for (kind, rank), column in ranked:
        cells = [cell for row in rows if (cell := row.cell(column))]
        if kind not in columns:
            # An empty column, or one of numbers headed "Player", gives way to the next best.
            rivals = sum(other in NAMING for (other, _), _ in ranked) > 1
            if not (kind == "name" and rivals and all(map(is_data, cells)) and rows):
                columns[kind] = column
        elif kind in NAMING and meaning(header.cells[columns[kind]]) == (kind, rank):
            differs = any(row.cell(column) not in ("", row.cell(columns[kind])) for row in rows)
            if differs:
                raise LineError(header.line, f"Two columns are headed {header.cells[column]!r}. Rename one.")
    # A nickname or a user name does not displace the real one.
    if set(NAMING) <= columns.keys() and meaning(header.cells[columns["name"]]) >= meaning("botname"):
        del columns["name"]
    return columns


def _titles_end(rows: list[Row]) -> int:
    """With no header to go by, a title is known by its words, and by standing apart or over a wider table."""
    candidates = rows[:-1][:_TITLE_LINES]
    for at, row in enumerate(candidates):
        text, below = " ".join(row.filled), rows[at + 1 :]
        if len(row.filled) > 1 and any(len(each.filled) > 1 for each in below):
            return at
        narrow = _mostly_wide(below)
        if is_title(text, set_apart=narrow or at > 0 or below[0].line > row.line + 1):
            continue
        odd_shape = narrow and all(len(each.filled) > 1 for each in below[1:])
        odd_words = is_title(text, set_apart=True) and not any(
            is_title(r.filled[0], set_apart=True) for r in below
        )
        if odd_shape or (odd_words and " " in text):
            raise LineError(row.line, f"Is {text[:70]!r} a title or a player? Put a header over the players.")
        return at
    return len(candidates)


def _is_unknown_header(rows: list[Row]) -> bool:
    """Words over a column of addresses or numbers are headings, even in a language that we do not know."""
    first, rest = rows[0], rows[1:]
    if rest and all(meaning(cell)[0] and cell.casefold() not in _ALSO_NAMES for cell in first.filled):
        return True
    if not rest or any(is_data(cell) and not meaning(cell)[0] for cell in first.filled):
        return False
    return any(meaning(cell)[0] in ("email", "id") for cell in first.cells) or any(
        cell and len(rest) > 1 and all(row.cell(column) and is_data(row.cell(column)) for row in rest)
        for column, cell in enumerate(first.cells)
        if len(first.filled) > 1
    )


def _inferred_columns(rows: list[Row], header: Row | None) -> dict[str, int]:
    width = max(len(row.cells) for row in rows)
    cells = {column: [row.cell(column) for row in rows if row.cell(column)] for column in range(width)}
    used = [column for column in cells if cells[column]]
    if len(used) == 1 and not header:
        return {"name": used[0]}
    worded = [column for column in used if 2 * sum(map(is_data, cells[column])) <= len(cells[column])]
    if not worded:
        raise LineError((header or rows[0]).line, f"No column holds names. {_ADD_HEADER}")

    def whole_names(column: int) -> bool:
        found = cells[column]
        return 3 * sum(" " in cell for cell in found) >= 2 * len(found)

    def repeats(column: int) -> bool:
        return len({folded(cell) for cell in cells[column]}) < len(cells[column])

    name, *others = worded
    if others and not (whole_names(name) and all(not whole_names(o) or repeats(o) for o in others)):
        row = next((row for row in rows if row.cell(name) and row.cell(others[0])), rows[0])
        raise LineError(
            row.line,
            f"There is no header to say whether {row.cell(name)[:40]!r} and {row.cell(others[0])[:40]!r} "
            f"make one name, or in which order. {_ADD_HEADER}",
        )
    emails = [column for column in used if all(map(EMAIL.fullmatch, cells[column]))]
    return {"name": name} | ({"email": emails[0]} if emails else {})
