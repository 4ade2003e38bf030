"""What is found by a walk of the package and the source tree, wherever in them it lies."""

import ast
import importlib
import pkgutil
import re
import typing
from functools import cache
from pathlib import Path

from prometheus_client import REGISTRY
from pydantic_settings import BaseSettings

import poque


@cache
def _strings():
    files = [file for file in Path(poque.__file__).parent.rglob("*.py") if "_pb2" not in file.name]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


@cache
def _import_everything():
    for module in pkgutil.walk_packages(poque.__path__, "poque."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)


def reasons(tree):
    """Those that a table of the manual lists and the code still holds. The rest are between services."""
    for page in (tree / "docs").rglob("*.md"):
        for cell in re.findall(r"^\|([^|]+)\|", page.read_text("utf-8"), re.MULTILINE):
            yield from set(re.findall(r"`(?!POQUE_)([A-Z][A-Z_]+)`", cell)) & _strings()


def settings(tree):
    _import_everything()
    yield "poque serve"
    yield from (f"poque reads {text}" for text in _strings() if re.fullmatch(r"POQUE_[A-Z_]+", text))
    for model in BaseSettings.__subclasses__():
        if model.__module__.startswith("poque."):
            for field_name, field in model.model_fields.items():
                yield from _setting(f"{model.model_config['env_prefix']}{field_name}".upper(), field)
    for file in (tree / "deploy").rglob("*.yaml"):
        for name, default in re.findall(r"\$\{(POQUE_\w+)(?::-([^}]*))?", file.read_text("utf-8")):
            yield f"Compose reads {name}"
            if default:
                yield f"Compose reads {name}, by default {default}"


def _setting(name, field):
    yield f"poque reads {name}"
    if field.is_required():
        yield f"poque serve requires {name}"
    elif field.default is not None:
        yield f"poque reads {name}, by default {field.default}"
    if typing.get_origin(field.annotation) is typing.Literal:
        yield from (f"poque reads {name}, which may be {word}" for word in typing.get_args(field.annotation))


def metrics():
    _import_everything()
    # A metric with labels shows none until it is first counted, so the registry itself is asked.
    for collector in REGISTRY._collector_to_names:
        for metric in collector.collect():
            if metric.name.startswith("poque_"):
                yield f"{metric.type} {metric.name}"
                yield from (
                    f"{metric.type} {metric.name} has the label {each}" for each in collector._labelnames
                )


def make_targets(tree):
    text = (tree / "Makefile").read_text("utf-8")
    text += "".join((tree / name).read_text("utf-8") for name in re.findall(r"^include (\S+)", text, re.M))
    yield from (f"make {target}" for target in re.findall(r"^([a-z][\w-]*):(?!=)", text, re.M))
    fixed = re.findall(r"^(\w+) :?=", text, re.M)
    yield from (f"make {name}=" for name in re.findall(r"\$\(([A-Z_]+)\)", text) if name not in fixed)
