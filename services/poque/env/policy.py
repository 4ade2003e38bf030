"""A policy that was trained in the environment, as a strategy for the arena and for live play."""

from collections.abc import Callable
from typing import SupportsIndex

from poque.client import Action, Strategy, Turn
from poque.env.actions import choices, chosen
from poque.env.observation import Observation, observation
from poque.env.view import view_of_turn
from poque.rules.cards import names


def as_strategy(policy: Callable[[Observation], SupportsIndex]) -> Strategy:
    """A `play(turn)` that gives the policy what the environment would, and takes the action that it numbers.

    It raises ValueError if the mask does not allow that action.
    """

    def play(turn: Turn) -> Action:
        view = view_of_turn(turn)
        legal = choices(view.options, view.cards, view.price, view.pot)
        kind, to, cards = chosen(legal, policy(observation(view, legal)))
        return turn.draw(names(cards)) if kind == "discard" else Action(kind, to)

    return play
