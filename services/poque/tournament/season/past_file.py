"""Reads a spreadsheet of past results that a director has sent. It is pure."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import TypeVar

from poque.errors import BadInput
from poque.inputs import typed
from poque.inputs.past_results import Calendar, Cells, DateOrder, accounts_of, nights_of, parse_past_results
from poque.inputs.text import MEGABYTE, encoding_name
from poque.v1.account_pb2 import Account
from poque.v1.check_pb2 import FieldError
from poque.v1.seasons_pb2 import ImportSeasonFileRequest, ImportSeasonFileResponse
from poque.v1.settings_pb2 import Member

MOST_BYTES = 2 * MEGABYTE
_MOST_CHARS = 200

Value = TypeVar("Value")

# The reader's advice names the command line's options. Here it stands beside the field that settles it.
_ADVICE = {
    "Say which with --dates day-first or --dates month-first.": ("dates", "Say which comes first."),
    "and --dates is": ("dates", "and your choice is"),
    "Give the season's first date with --since.": ("since", "Give the date from which the results run."),
    "Add --cells places or --cells points.": ("cells", "Say which."),
    "Choose one with --sheet.": ("sheet", "Name one."),
    "It has no sheet ": ("sheet", "It has no sheet "),
    "Name its encoding with --encoding.": ("encoding", "Name its encoding."),
    "Check --encoding.": ("encoding", "Check the encoding."),
}


def read_file(
    request: ImportSeasonFileRequest, first_date: str, accounts: Sequence[Account]
) -> ImportSeasonFileResponse:
    """All of the answer but its outcome."""
    errors: list[FieldError] = []

    def option(field: str, read: Callable[[str], Value], default: str = "") -> Value | None:
        try:
            return read(text) if (text := getattr(request, field)[:_MOST_CHARS].strip() or default) else None
        except BadInput as error:
            errors.append(FieldError(field=field, message=str(error)))
        except ValueError:
            errors.append(FieldError(field=field, message=f"It cannot be {text!r}."))
        return None

    since = option("since", lambda text: date.fromisoformat(typed.day(text)), first_date)
    calendar, cells = Calendar(option("dates", DateOrder), since), option("cells", Cells)
    sheet, encoding = option("sheet", str), option("encoding", encoding_name)
    name = " ".join(request.file_name[:_MOST_CHARS].split()) or "The file"
    if len(request.file) > MOST_BYTES:
        message = f"{name}: It is larger than {MOST_BYTES // MEGABYTE} MB. Bring it in by parts."
        errors.append(FieldError(field="file", message=message))
    if errors:
        return ImportSeasonFileResponse(errors=errors)
    try:
        read = parse_past_results(request.file, name, calendar, cells, sheet, encoding)
        found = accounts_of(read, accounts)
    except BadInput as error:
        return ImportSeasonFileResponse(errors=map(_beside_its_field, str(error).split("\n")))

    notes = read.notes
    if read.encoding and not read.encoding.startswith("utf"):
        notes.append(f"It is read as {read.encoding}. If a night's name looks wrong, name another encoding.")
    if read.has_places_and_points:
        notes.append("The points stand as given. For the season to score the places, choose places.")
    members = {each.id: Member(account_id=each.id, name=each.name, bot=each.bot) for each in found.values()}
    return ImportSeasonFileResponse(nights=nights_of(read, found), members=members.values(), notes=notes)


def _beside_its_field(message: str) -> FieldError:
    for advice, (field, reworded) in _ADVICE.items():
        if advice in message:
            return FieldError(field=field, message=message.replace(advice, reworded))
    return FieldError(field="file", message=message)
