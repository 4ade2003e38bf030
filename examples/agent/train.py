"""Trains a small agent by self-play, with NumPy alone: `python examples/agent/train.py`. See docs/env.md.

A network with one hidden layer learns what each action went on to win from each observation.
Both seats take the action that it values most, and now and then a random one.
"""

import argparse
from pathlib import Path

import numpy as np

from poque.env import ACTIONS, env

WEIGHTS = Path(__file__).with_name("weights.npz")
HIDDEN, BATCH, STEP_SIZE, EXPLORING = 64, 256, 0.002, 0.15


def inputs_of(observation):
    """Stacks run to a hundred and cards are ones, so the large numbers are squeezed."""
    return np.log1p(observation["observation"])


def forward(network, inputs):
    hidden = np.maximum(inputs @ network["first"], 0)
    return hidden, hidden @ network["second"]


def best_action(network, observation):
    _, values = forward(network, inputs_of(observation))
    return np.where(observation["action_mask"], values, -np.inf).argmax()


def play_hand(table, network, luck):
    """Each decision's inputs and action, with the least bets that its player won or lost in the hand."""
    table.reset()
    decisions, gains = [], {}
    for agent in table.agent_iter():
        observation, gains[agent], is_over, _, _ = table.last()
        if is_over:
            table.step(None)
            continue
        if luck.random() < EXPLORING:
            action = luck.choice(observation["action_mask"].nonzero()[0])
        else:
            action = best_action(network, observation)
        decisions.append((agent, inputs_of(observation), action))
        table.step(action)
    return [(inputs, action, gains[agent]) for agent, inputs, action in decisions]


def gradients(network, batch):
    """Of the squared error between the values of the actions taken and what they won."""
    inputs, actions, gains = map(np.array, zip(*batch, strict=True))
    hidden, values = forward(network, inputs)
    errors, taken = np.zeros_like(values), (np.arange(len(batch)), actions)
    errors[taken] = (values[taken] - gains) / len(batch)
    return {"first": inputs.T @ (errors @ network["second"].T * (hidden > 0)), "second": hidden.T @ errors}


def train(game, hands, seed):
    table, luck = env(game, players=2), np.random.default_rng(seed)
    table.reset(seed=seed)
    [width] = table.observation_space("player_0")["observation"].shape
    shapes = {"first": (width, HIDDEN), "second": (HIDDEN, len(ACTIONS))}
    network = {name: 0.05 * luck.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    mean_squares = {name: np.ones_like(weights) / 100 for name, weights in network.items()}
    batch = []
    for hand in range(hands):
        batch += play_hand(table, network, luck)
        if len(batch) >= BATCH:
            # RMSProp, with steps that shrink to nothing by the last hand.
            for name, gradient in gradients(network, batch).items():
                mean_squares[name] += 0.01 * (gradient**2 + 1e-8 - mean_squares[name])
                network[name] -= STEP_SIZE * (1 - hand / hands) * gradient / np.sqrt(mean_squares[name])
            batch = []
        if (hand + 1) % 20_000 == 0:
            print(f"{hand + 1:,} of {hands:,} hands", flush=True)
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a small agent by self-play.")
    parser.add_argument("--game", default="limit-holdem")
    parser.add_argument("--hands", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    np.savez(WEIGHTS, **train(arguments.game, arguments.hands, arguments.seed))
    print(f"Saved {WEIGHTS}")
