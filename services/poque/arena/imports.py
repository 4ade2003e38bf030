"""Each bot's own modules, kept from its opponent's although both run in one process."""

import os
import sys
from collections import defaultdict
from importlib.machinery import EXTENSION_SUFFIXES
from types import ModuleType
from typing import Any

from poque.client.files import is_installed

# By bot, its packages that hold compiled code. Such code can be loaded only once in a process.
_compiled: defaultdict[object, dict[str, ModuleType]] = defaultdict(dict)


class OwnImports:
    """A context manager for whenever one bot's code runs. Outside it, nothing that the bot imported shows.

    Its modules, its path and its working folder are put in place on entry, so an import inside `play`, or one
    that `pickle` makes, finds the bot's own. Installed libraries are shared, but for the one `package`.
    """

    def __init__(self, bot: object, package: str = "") -> None:
        self._package = package
        self._compiled = _compiled[bot]
        self._modules = dict(self._compiled)
        self._shared = set(sys.modules)
        self._search: tuple[list[str], dict[str, Any]] = sys.path[:], dict(sys.path_importer_cache)
        self._home = self._folder = os.getcwd()  # noqa: PTH109 (at every turn, where a Path is slow)
        self._count = 0

    def __enter__(self) -> None:
        self._swap_search()
        if self._folder != self._home:
            os.chdir(self._folder)
        sys.modules.update(self._modules)
        self._count = len(sys.modules)

    def __exit__(self, *_: object) -> None:
        if len(sys.modules) != self._count:
            self._sort_new_modules()
        modules = sys.modules
        self._modules = {name: modules.pop(name) for name in self._modules if name in modules}
        self._folder = os.getcwd()  # noqa: PTH109
        if self._folder != self._home:
            os.chdir(self._home)
        self._swap_search()

    def _swap_search(self) -> None:
        self._search, (sys.path, sys.path_importer_cache) = (sys.path, sys.path_importer_cache), self._search

    def _sort_new_modules(self) -> None:
        for name in sys.modules.keys() - self._shared - self._modules.keys():
            top = _top(name)
            if top == self._package or not _is_library(top if top in sys.modules else name):
                self._modules[name] = sys.modules[name]
            else:
                self._shared.add(name)
        whole = {_top(name) for name, module in self._modules.items() if _is_compiled(module)}
        self._compiled |= {name: module for name, module in self._modules.items() if _top(name) in whole}


def _top(name: str) -> str:
    return name.partition(".")[0]


def _is_compiled(module: ModuleType) -> bool:
    return str(getattr(module, "__file__", "")).endswith(tuple(EXTENSION_SUFFIXES))


def _is_library(name: str) -> bool:
    module = sys.modules[name]
    # A package with no __init__.py has only its folders.
    places = [file] if (file := getattr(module, "__file__", None)) else getattr(module, "__path__", ())
    return name == "poque" or all(map(is_installed, places))
