"""A plain `pip install` has none of the development tools' dependencies to lean on."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement


def test_what_kombu_imports_undeclared_is_declared() -> None:
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert "packaging" in project["dependencies"]


def test_uvloop_is_asked_for_only_where_it_exists() -> None:
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    [uvloop] = [each for each in map(Requirement, project["dependencies"]) if each.name == "uvloop"]
    wanted = {name: uvloop.marker.evaluate({"sys_platform": name}) for name in ("win32", "linux", "darwin")}
    assert wanted == {"win32": False, "linux": True, "darwin": True}
