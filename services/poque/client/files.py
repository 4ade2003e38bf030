"""A bot's file: Python that defines `play(turn)`, and perhaps hooks."""

import importlib.machinery
import importlib.util
import itertools
import linecache
import re
import site
import sys
import sysconfig
import traceback
from bdb import BdbQuit
from collections.abc import Callable
from functools import cache
from pathlib import Path

from poque.client.hooks import misfits, takes_one_argument, with_hooks
from poque.client.trouble import FAULTS
from poque.client.turn import Strategy
from poque.errors import BadInput
from poque.inputs.text import LineError, decode, read_bytes

# Python lets either of a file's first two lines name its encoding (PEP 263).
_CODING_LINE = re.compile(rb"(?:[ \t\r]*+(?:#.*)?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")


def load_strategy(file: Path, warn: Callable[[str], None] | None = None) -> Strategy:
    """Runs the file, whose own folder it can import from. Raises BadInput, with the line at fault."""
    try:
        data = read_bytes(file)
        source = decode(data, encoding=_declared_encoding(data)).text
    except LineError as error:
        raise error.within(file) from None
    # A name of its own, since the file may be called random.py or share its name with another bot's.
    name = next(name for number in itertools.count(1) if (name := f"bot_{number}") not in sys.modules)
    module = sys.modules[name] = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(name, None))
    module.__file__ = str(file.absolute())
    _search_in(file.resolve().parent)
    # Tracebacks and the debugger would read the file again, and only as UTF-8.
    linecache.cache[str(file)] = len(source), None, [f"{line}\n" for line in source.split("\n")], str(file)
    try:
        exec(compile(source, str(file), "exec", dont_inherit=True), vars(module))
    except BdbQuit:
        raise
    except FAULTS as error:
        raise BadInput(fault_in(file, error)) from None

    strategy: Strategy | None = getattr(module, "play", None)
    if strategy is None or not takes_one_argument(strategy):
        raise BadInput(f"{file} must define a plain function `play(turn)` that returns an action.")
    if warn:
        for hook in misfits(module):
            warn(f"{file}: `{hook}` is not called, since a hook is a plain function of one argument.")
    return with_hooks(strategy, module)


def fault_in(file: Path, error: BaseException) -> str:
    """One line that names the last line of the file that the error passed through."""
    if isinstance(error, SyntaxError) and error.filename == str(file) and error.lineno:
        return f"{file}, line {error.lineno}: {error.msg}"
    # Unlike str(), this survives an error that cannot be printed.
    text = traceback.TracebackException(type(error), error, None, lookup_lines=False)
    return f"{place_in(file, error)}: {type(error).__name__}: {text}"


def place_in(file: Path, error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    line = next((frame.lineno for frame in reversed(frames) if frame.filename == str(file)), None)
    return f"{file}, line {line}" if line else str(file)


def is_installed(place: str) -> bool:
    """Whether a file or a folder belongs to Python or to an installed library."""
    path = Path(place).resolve()
    return any(map(path.is_relative_to, _library_folders()))


@cache
def _library_folders() -> set[Path]:
    # On Windows, site.getsitepackages() also lists the whole environment, in which a bot may be kept.
    sites = [folder for folder in site.getsitepackages() if Path(folder).name.endswith("-packages")]
    compiled = Path(sys.base_exec_prefix, "DLLs"), sysconfig.get_config_var("DESTSHARED")
    folders = *sites, site.getusersitepackages(), sysconfig.get_path("stdlib"), *compiled
    return {Path(str(folder)).resolve() for folder in folders if folder}


def _search_in(folder: Path) -> None:
    """After the libraries, which a random.py must not hide, and before the folder that we were started in."""
    others = [place for place in sys.path if place != str(folder)]
    libraries = list(filter(is_installed, others))
    sys.path[:] = [*libraries, str(folder), *(place for place in others if place not in libraries)]


def _declared_encoding(data: bytes) -> str | None:
    declared = _CODING_LINE.match(data)
    return declared[1].decode("ascii") if declared else None
