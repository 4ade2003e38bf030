"""A bot's file: Python that defines `play(turn)`."""

import importlib.machinery
import importlib.util
import inspect
import itertools
import sys
import traceback
from pathlib import Path

from poque.client.turn import Strategy
from poque.errors import BadInput

_loaded = itertools.count(1)


def load_strategy(file: Path) -> Strategy:
    """Runs the file, whose own folder it can import from. Raises BadInput, with the line at fault."""
    try:
        source = file.read_bytes()
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}.") from None
    # A name of its own, since the file may be called random.py or share its name with its opponent's.
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(f"bot_{next(_loaded)}", None))
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    if (folder := str(file.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        exec(compile(_as_saved(source), str(file), "exec", dont_inherit=True), vars(module))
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


def _as_saved(source: bytes) -> bytes | str:
    """Python reads every encoding that editors save in, but for the UTF-16 of Windows' shell."""
    return source.decode("utf-16") if source.startswith((b"\xff\xfe", b"\xfe\xff")) else source


def _takes_one_turn(strategy: Strategy) -> bool:
    try:
        inspect.signature(strategy).bind(None)
    except (TypeError, ValueError):
        return False
    return not inspect.iscoroutinefunction(strategy)
