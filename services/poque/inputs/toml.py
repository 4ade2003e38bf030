"""TOML with the slips that editors and habit put into it, and the lines on which its keys stand."""

import re
import tomllib
from collections import Counter
from typing import Any

from poque.inputs.text import LineError
from poque.plan.fields import Place
from poque.plan.mistakes import MOST_MISTAKES

UNREADABLE = "\ufdd0"  # a code that Unicode keeps for a program's own use
_MOST_REPAIRS = 200
# Tried in order on a line that the parser refuses, so that text inside good strings is never touched.
_REPAIRS = (
    ("[\xa0\u2000-\u200a\u202f\u3000]", " "),
    ("\u200b|^```.*", ""),
    ("[“”„]", '"'),
    ("[‘’]", "'"),
    (r"(?i)(=\s*)(true|false)\b", lambda match: match[1] + match[2].lower()),
    (r"(=\s*\d{4}-\d\d-\d\d[T ]\d\d:\d\d)(?![:\d])", r"\1:00"),
    (r"([=\[,]\s*)(\d+(?:\.\d+)?) ?%(?=\s*(?:[,\]}#]|$))", r'\1"\2%"'),
    # An escape code pasted into a string is kept, to be shown as plain text.
    ("\x1b", r"\\u001b"),
)
_HEADER = re.compile(r"\s*(\[\[?)([^\]]+)\]")
_KEY = re.compile(r"""\s*([\w"' .-]+?)\s*=""")


def key_name(typed: str) -> str:
    return re.sub(r"[\s-]+", "_", typed.strip(" \t\"'").lower())


def parse(text: str, faults: list[LineError]) -> dict[str, Any]:
    """A value that is wrong on one line is added to `faults`, and read as UNREADABLE. Raises LineError."""
    lines = text.split("\n")
    repairs = 0
    while True:
        try:
            return tomllib.loads("\n".join(lines))
        except tomllib.TOMLDecodeError as error:
            cause, _, where = str(error).rpartition(" (at ")
        except (RecursionError, ValueError):
            raise LineError(None, "This is not TOML that can be read: a value is too large.") from None
        found = re.match(r"line (\d+)", where)
        number = int(found[1]) if found else len(text.rstrip().split("\n"))
        line = lines[number - 1]
        repaired = next((new for old, to in _REPAIRS if (new := re.sub(old, to, line)) != line), None)
        if repaired is None or (repairs := repairs + 1) > _MOST_REPAIRS:
            fault = LineError(number, _explained(cause, line.strip()))
            is_again = any(each.line == number for each in faults)
            repaired = _without_its_value(line, cause)
            if repaired is None or is_again or len(faults) + 1 >= MOST_MISTAKES:
                raise faults.pop() if is_again else fault
            faults.append(fault)
        lines[number - 1] = repaired


def line_of(text: str, place: Place) -> int | None:
    """The line of a key, or else of the nearest section that would hold it."""
    lines: dict[Place, int] = {}
    section: Place = ()
    seen: Counter[Place] = Counter()
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(line):
            section = tuple(map(key_name, header[2].split(".")))
            seen[section] += header[1] == "[["
            if count := seen[section[:1]]:
                section = (section[0], count - 1, *section[1:])
            lines.setdefault(section, number)
        elif key := _KEY.match(line):
            lines.setdefault((*section, *map(key_name, key[1].split("."))), number)
    return next((lines[place[:depth]] for depth in range(len(place), 0, -1) if place[:depth] in lines), None)


def _without_its_value(line: str, cause: str) -> str | None:
    """None unless the line is a whole setting, so that the lines after it can still be read."""
    key = _KEY.match(line)
    runs_on = line.count("[") != line.count("]") or '"""' in line or "'''" in line
    if not key or runs_on:
        return None
    return "" if _is_repeat(cause) else f'{key[0]} "{UNREADABLE}"'


def _is_repeat(cause: str) -> bool:
    return "overwrite" in cause or "twice" in cause


def _explained(cause: str, line: str) -> str:
    key, equals, value = (part.strip() for part in line.partition("="))
    if _is_repeat(cause):
        return f"{key[:60]} is given twice."
    if "\\" in value:
        advice = "Write a backslash twice, or use single quotation marks."
    elif value.count('"') % 2:
        advice = "A quotation mark is missing."
    elif equals and value and value[0] not in "\"'[{":
        advice = f'Text needs quotation marks, as in {key[:40]} = "{value.partition("#")[0].strip()[:60]}".'
    else:
        advice = "" if equals else 'A setting is written name = "value".'
    return f"{line[:80]!r} is not valid TOML: {cause[:1].lower()}{cause[1:]}. {advice}".strip()
