"""A plain `pip install` has none of the development tools' dependencies to lean on."""

import tomllib
from pathlib import Path


def test_what_kombu_imports_undeclared_is_declared() -> None:
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert "packaging" in project["dependencies"]
