"""Rows of cells, from delimited text or a workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from poque.inputs.names import tidy
from poque.inputs.text import LineError

DELIMITERS = "\t;,|"
_MOST_UNPACKED_BYTES = 128 * 2**20
_MOST_ROWS = 100_000
_MOST_COLUMNS = 200
_QUOTED = r' *"((?:[^"]|"")*+)" *'


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def split_text(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that hold anything. With no delimiter, each line is one cell.

    The csv module would drop the quotes of `"Doc" Holliday`, and let a stray quote swallow many lines.
    """
    ends = re.escape(delimiter) + r"\n"
    field = re.compile(rf"(?:{_QUOTED}|([^{ends}]*))([{ends}]|\Z)")
    first_line = line = 1
    cells: list[str] = []
    for match in field.finditer(text):
        inside, bare, end = match.groups()
        if inside is None and bare.lstrip().startswith('"') and bare.count('"') % 2:
            raise LineError(line, 'A quotation mark (") is opened and not closed.')
        cells.append(tidy(bare if inside is None else inside.replace('""', '"')))
        line += match[0].count("\n")
        if not end or end == "\n":
            if any(cells):
                yield Row(first_line, cells)
            first_line, cells = line, []


def read_sheets(data: bytes) -> dict[str, list[Row]]:
    """The visible sheets of an xlsx workbook that hold anything."""
    import openpyxl  # slow to import, and most rosters are text

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise LineError(None, "The workbook is too large. Save the list of players by itself.")
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)
                for computed in (True, False)
            )
            sheets = {
                sheet.title: list(_sheet_rows(sheet, formulas[sheet.title]))
                for sheet in values.worksheets
                if sheet.sheet_state == "visible"
            }
    except LineError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise LineError(None, "It is damaged, or is not an xlsx workbook. Save it as xlsx or CSV.") from None
    return {title: rows for title, rows in sheets.items() if rows}


def _sheet_rows(values: Any, formulas: Any) -> Iterator[Row]:
    # Some programs state a sheet's size wrongly.
    values.reset_dimensions()
    formulas.reset_dimensions()
    both = zip(values.iter_rows(values_only=True), formulas.iter_rows(values_only=True), strict=True)
    found = 0
    for number, (computed, typed) in enumerate(both, 1):
        pairs = zip_longest(computed[:_MOST_COLUMNS], typed[:_MOST_COLUMNS])
        cells = [_cell_text(value, formula) for value, formula in pairs]
        if any(cells):
            if (found := found + 1) > _MOST_ROWS:
                raise LineError(None, f"A sheet has more than {_MOST_ROWS:,} rows.")
            yield Row(number, cells)


def _cell_text(value: object, formula: object) -> str:
    if value is None:
        # A formula that was never worked out is kept as text, unless it is one that may come to nothing.
        return tidy(formula) if isinstance(formula, str) and '""' not in formula else ""
    return tidy(str(int(value) if isinstance(value, float) and value.is_integer() else value))
