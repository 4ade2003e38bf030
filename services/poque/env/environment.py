"""One hand as an episode, in PettingZoo's cycle of agents."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, SupportsIndex

from gymnasium import logger, spaces
from numpy.random import default_rng
from pettingzoo import AECEnv

from poque.env.actions import ACTIONS, Choices, choices, chosen
from poque.env.observation import Observation, observation, observation_space
from poque.env.view import view_of_hand
from poque.errors import BadInput
from poque.history.commentary import tell
from poque.plan.league import USUAL_LEAST_BET
from poque.plan.stakes import stakes_for
from poque.rules.cards import ALL_CARDS, Card
from poque.rules.games import Game, named_game
from poque.rules.hand import Hand
from poque.rules.stock import Stock

# In least bets. With any less, the forced bets could leave no one a turn.
LEAST_STACK, MOST_STACK = 2, 10_000
RENDER_MODES = ("ansi", "human")


def env(
    game: str = "holdem",
    players: int = 2,
    *,
    rules: Mapping[str, object] | None = None,
    stack: int | Sequence[int] = 100,
    render_mode: str | None = None,
) -> "AECEnv[str, Observation, SupportsIndex | None]":
    """A table of any game. `rules` changes its settings, and `stack` is in least bets, for all or for each.

    Raises ValueError, with the cause, if there can be no such table.
    """
    if not isinstance(game, str):
        raise BadInput(f"game is a name, such as 'holdem', not {repr(game)[:40]}.")
    if rules is not None and not (isinstance(rules, Mapping) and all(isinstance(key, str) for key in rules)):
        raise BadInput(f"rules is a dict, such as {{'limit': 'pot'}}, not {repr(rules)[:40]}.")
    if not isinstance(players, Integral):
        raise BadInput(f"players is a whole number, not {repr(players)[:40]}.")
    if render_mode not in (None, *RENDER_MODES):
        raise BadInput(f"render_mode is 'ansi', 'human' or None, not {repr(render_mode)[:40]}.")
    played = named_game(game, rules)
    played.check_seats(players)
    return PokerEnv(played, _stacks(stack, players), render_mode)


def _stacks(stack: Any, players: int) -> list[int]:
    is_one = isinstance(stack, str) or not isinstance(stack, Iterable)
    stacks: list[Any] = [stack] * players if is_one else list(stack)
    if len(stacks) != players:
        raise BadInput(f"stack is one number, or one for each of the {players} players, not {len(stacks)}.")
    for each in stacks:
        if not isinstance(each, Integral) or not LEAST_STACK <= int(each) <= MOST_STACK:
            limits = f"from {LEAST_STACK} to {MOST_STACK:,}"
            raise BadInput(f"A stack is a whole number of least bets {limits}, not {repr(each)[:40]}.")
    return [int(each) for each in stacks]


class PokerEnv(AECEnv):  # type: ignore[misc]
    """It makes its own checks, since PettingZoo's wrappers would cost more than the rules do."""

    def __init__(self, game: Game, stacks: Sequence[int], render_mode: str | None) -> None:
        self.metadata = {"name": "poque_v0", "render_modes": list(RENDER_MODES), "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = agents = [f"player_{number}" for number in range(len(stacks))]
        self.observation_spaces = {agent: observation_space(sum(stacks)) for agent in agents}
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in agents}
        self._game, self._stakes = game, stakes_for(game, USUAL_LEAST_BET)
        self._chips = {agent: stack * USUAL_LEAST_BET for agent, stack in zip(agents, stacks, strict=True)}
        self._luck = default_rng()
        self._stock: Stock | None = None
        self._seated: list[str] = []  # from the dealer's left
        self._legal: Choices = {}
        self._lines_printed = 0

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals a new hand, from the first stacks and with the dealer drawn afresh."""
        if seed is not None:
            self._luck = default_rng(seed)
        self.agents = agents = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = dict.fromkeys(agents, 0.0), dict.fromkeys(agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(agents, False), dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        first = int(self._luck.random() * len(agents))
        self._seated = agents[first:] + agents[:first]
        self._stock = Stock(Hand(self._game, self._stakes, [self._chips[agent] for agent in self._seated]))
        self._lines_printed = 0
        self._play_on(self._stock)

    def step(self, action: SupportsIndex | None) -> None:
        """An action that the mask does not allow raises ValueError, and changes nothing."""
        stock = self._dealt()
        if (player := stock.hand.turn) is not None:
            stock.hand.act(player, chosen(self._legal, action))
            stock.deal()
            self._play_on(stock)
        elif self.agents:
            self._was_dead_step(action)
        else:
            raise RuntimeError("The hand is over: call reset() to deal another.")

    def observe(self, agent: str) -> Observation:
        hand = self._dealt().hand
        if agent not in self._seated:
            raise BadInput(
                f"There is no agent {repr(agent)[:40]}. They are {', '.join(self.possible_agents)}."
            )
        player = self._seated.index(agent)
        return observation(view_of_hand(hand, player), self._legal if player == hand.turn else {})

    def last(self, observe: bool = True) -> Any:
        self._dealt()
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        self._dealt()
        return super().agent_iter(max_iter)

    def render(self) -> str | None:
        """The hand so far in words, with every card. In the mode "human" it prints what is new."""
        if self.render_mode is None:
            logger.warn("There is nothing to render: give env() a render_mode, 'ansi' or 'human'.")
            return None
        lines = list(tell(self._dealt().hand, self._seated))
        if self.render_mode == "ansi":
            return "\n".join(lines)
        for line in lines[self._lines_printed :]:
            print(line)
        self._lines_printed = len(lines)
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def _dealt(self) -> Stock:
        if self._stock is None:
            raise RuntimeError("No hand has been dealt: call reset() first.")
        return self._stock

    def _play_on(self, stock: Stock) -> None:
        """To the next turn, or to the end."""
        hand = stock.hand
        while hand.awaits == "cards":
            stock.take_pack(*self._shuffled_pack())
        if hand.awaits == "showdown":
            hand.settle_in_process()
        if (player := hand.turn) is None:
            self._pay(hand)
        else:
            self.agent_selection = self._seated[player]
            self._legal = choices(hand.options(), hand.seats[player].cards, hand.price, hand.pot)
        if self.render_mode == "human":
            self.render()

    def _shuffled_pack(self) -> tuple[list[Card], bytes]:
        """With the luck that decides the dealer's mishaps."""
        order = list(ALL_CARDS)
        self._luck.shuffle(order)
        return order, self._luck.bytes(32) if self._game.mishaps else b""

    def _pay(self, hand: Hand) -> None:
        """Those who folded end only now too, since a jack pot that no one opens deals them in again."""
        for agent, chips in zip(self._seated, hand.stacks, strict=True):
            gain = (chips - self._chips[agent]) / USUAL_LEAST_BET
            self.rewards[agent] = self._cumulative_rewards[agent] = gain
            self.terminations[agent] = True
        self.agent_selection = self.agents[0]
