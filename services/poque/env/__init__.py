"""A PettingZoo environment for every game, and a way to seat what was trained in it. See docs/env.md."""

from importlib.util import find_spec

if find_spec("pettingzoo") is None:
    raise ModuleNotFoundError(
        "poque.env needs PettingZoo. Install the extra `poque[env]`: in the project's folder, "
        "pip install '.[env]'",
        name="pettingzoo",
    )

from poque.env.actions import ACTIONS
from poque.env.environment import env
from poque.env.observation import CARDS, FIELDS
from poque.env.policy import as_strategy

__all__ = ["ACTIONS", "CARDS", "FIELDS", "as_strategy", "env"]
