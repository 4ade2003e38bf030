"""A bot's file: Python that defines `play(turn)`."""

import importlib.machinery
import importlib.util
import inspect
import itertools
import re
import sys
import traceback
from pathlib import Path

from poque.client.turn import Strategy
from poque.errors import BadInput
from poque.inputs.text import LineError, decode, read_bytes

# Python lets either of a file's first two lines name its encoding (PEP 263).
_CODING_LINE = re.compile(rb"(?:[ \t\r]*+(?:#.*)?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
_loaded = itertools.count(1)


def load_strategy(file: Path) -> Strategy:
    """Runs the file, whose own folder it can import from. Raises BadInput, with the line at fault."""
    try:
        data = read_bytes(file)
        source = decode(data, encoding=_declared_encoding(data)).text
    except LineError as error:
        raise error.within(file) from None
    # A name of its own, since the file may be called random.py or share its name with its opponent's.
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(f"bot_{next(_loaded)}", None))
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    if (folder := str(file.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        exec(compile(source, str(file), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise BadInput(fault_in(file, error)) from None

    strategy: Strategy | None = getattr(module, "play", None)
    if strategy is None or not _takes_one_turn(strategy):
        raise BadInput(f"{file} must define a plain function `play(turn)` that returns an action.")
    return strategy


def fault_in(file: Path, error: BaseException) -> str:
    """One line that names the last line of the file that the error passed through."""
    if isinstance(error, SyntaxError) and error.filename == str(file):
        line, cause = error.lineno, error.msg
    else:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == str(file)), None)
        cause = f"{type(error).__name__}: {error}"
    return f"{file}, line {line}: {cause}" if line else f"{file}: {cause}"


def _declared_encoding(data: bytes) -> str | None:
    declared = _CODING_LINE.match(data)
    return declared[1].decode("ascii") if declared else None


def _takes_one_turn(strategy: Strategy) -> bool:
    try:
        inspect.signature(strategy).bind(None)
    except (TypeError, ValueError):
        return False
    return not inspect.iscoroutinefunction(strategy)
