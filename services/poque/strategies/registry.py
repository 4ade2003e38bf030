"""Strategies by name: the house's own, and those that an operator has installed."""

import importlib
from importlib.metadata import EntryPoint, entry_points
from typing import cast

from poque.client import Strategy
from poque.errors import BadInput, nearest

BUILT_IN = ("book", "sharp", "solved", "caller", "random")
ENTRY_POINT_GROUP = "poque.strategies"


def plugins() -> dict[str, EntryPoint]:
    """None of their code is run. A plug-in cannot take the name of a built-in strategy."""
    found = {point.name.lower(): point for point in entry_points(group=ENTRY_POINT_GROUP)}
    return {name: point for name, point in found.items() if name not in BUILT_IN}


def names() -> list[str]:
    return [*BUILT_IN, *sorted(plugins())]


def load(name: str) -> Strategy:
    """Imports a strategy into this process, which for a plug-in must be one that holds no credentials."""
    check_name(name)
    if name in BUILT_IN:
        return cast(Strategy, importlib.import_module(f"poque.strategies.{name}").play)
    return cast(Strategy, plugins()[name].load())


def check_name(name: str) -> None:
    if name not in BUILT_IN and name not in plugins():
        raise BadInput(f"There is no strategy {name[:40]!r}.{nearest(name[:40], names())}")
