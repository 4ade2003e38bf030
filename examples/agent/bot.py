"""Plays what train.py learnt: `poque arena examples/agent/bot.py caller --game limit-holdem`."""

import numpy as np
from train import WEIGHTS, best_action

from poque.env import as_strategy

if not WEIGHTS.exists():
    raise FileNotFoundError(f"There is no {WEIGHTS.name} yet: run train.py first.")
network = dict(np.load(WEIGHTS))

play = as_strategy(lambda observation: best_action(network, observation))
