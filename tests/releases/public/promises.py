"""Promises are lines of text, in a file for each topic. Today's code must make all that a release made.

A line `SUBJECT requires X` is a demand on the user, and runs the other way: it may go, but what a release
offered may gain no new one.
"""

import subprocess
import tempfile
from pathlib import Path

from tests.releases.install import ROOT

REQUIRES = " requires "


def describe(part, python, tree, env, *, served_by=None):
    """What the poque of that Python and that source tree promises, by topic."""
    with tempfile.TemporaryDirectory() as out:
        command = [python, "-m", "tests.releases.public.describe", part, tree, out]
        subprocess.run([*command, *([served_by] if served_by else [])], cwd=ROOT, env=env, check=True)
        return read(Path(out))


def read(folder):
    return {file.stem: set(file.read_text("utf-8").splitlines()) for file in folder.glob("*.txt")}


def write(folder, topics):
    folder.mkdir(parents=True, exist_ok=True)
    for topic, lines in topics.items():
        (folder / f"{topic}.txt").write_text("".join(f"{line}\n" for line in sorted(set(lines))), "utf-8")


def broken(promised, today):
    taken = [line for line in promised - today if REQUIRES not in line]
    demanded = [line for line in today - promised if REQUIRES in line and line.split(REQUIRES)[0] in promised]
    return [*(f"taken: {line}" for line in sorted(taken)), *(f"new: {line}" for line in sorted(demanded))]


def shape(subject, data, depth=99):
    """The keys of some JSON or TOML, and the types of its values. A null promises only its key."""
    yield subject
    if data is not None:
        yield from (f"{subject} is {kind}" for kind in _KINDS.get(type(data), [type(data).__name__]))
    if isinstance(data, list):
        for item in data:
            yield from shape(f"{subject}[]", item, depth)
    elif isinstance(data, dict) and depth:
        for key, value in data.items():
            yield from shape(f"{subject}.{key}", value, depth - 1)


_KINDS = {
    dict: ["object"],
    list: ["array"],
    str: ["string"],
    bool: ["boolean"],
    int: ["number", "integer"],
    float: ["number"],
}


def leaves(data, path=""):
    """Each plain value in some JSON or TOML, with the path to it."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from leaves(value, f"{path}.{key}")
    elif isinstance(data, list):
        for index, item in enumerate(data):
            yield from leaves(item, f"{path}[{index}]")
    else:
        yield path, data
