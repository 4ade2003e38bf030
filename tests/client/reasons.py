"""Finds every error reason in the source: each constant that is given as a `reason`."""

import ast
import re
from pathlib import Path

import poque

_REASON = re.compile(r"[A-Z]{2,}(_[A-Z]+)*")


def reasons_in_source():
    """The command line's own refusals, and the findings of `poque status`, reach no client."""
    root = Path(poque.__file__).parent
    local = {root / "cli", root / "operations", root / "runtime" / "status"}
    files = [
        file for file in root.rglob("*.py") if "_pb2" not in file.name and local.isdisjoint(file.parents)
    ]
    return reasons_in([file.read_text(encoding="utf-8") for file in files])


def reasons_in(sources):
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    # What a service gives to `problems.set` is a finding of `poque status`.
    takers = {name for node in nodes if (name := _takes_a_reason(node))} - {"set"}
    given = []
    for node in nodes:
        if isinstance(node, ast.Call):
            given += [keyword.value for keyword in node.keywords if keyword.arg == "reason"]
            if getattr(node.func, "id", getattr(node.func, "attr", "")) in takers:
                given += node.args
        elif isinstance(node, ast.FunctionDef) and _takes_a_reason(node):
            given += node.args.defaults
        elif isinstance(node, ast.Assign) and re.search(
            "reason|sentences", ast.unparse(node.targets[0]), re.I
        ):
            given.append(node.value)
    # A reason may have been given a name.
    names = {node.id for node in given if isinstance(node, ast.Name)}
    given += [
        node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        and ast.unparse(node.targets[0]) in names
        and isinstance(node.value, ast.Constant)
    ]
    constants = [part.value for node in given for part in _outside_f_strings(node)]
    return {text for text in constants if isinstance(text, str) and _REASON.fullmatch(text)}


def _takes_a_reason(node):
    function = node
    if isinstance(node, ast.ClassDef):
        function = next((each for each in node.body if getattr(each, "name", "") == "__init__"), None)
    if isinstance(function, ast.FunctionDef) and any(arg.arg == "reason" for arg in function.args.args):
        return node.name
    return None


def _outside_f_strings(node):
    if isinstance(node, ast.Constant):
        yield node
    elif not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            yield from _outside_f_strings(child)
