"""One game's solutions as the file that `blueprint.Blueprint` reads."""

from pathlib import Path

import numpy as np

from poque.rules.games import Game
from poque.strategies.sharp.spots import Spot
from tools.training.buckets import Abstraction, abstraction_of
from tools.training.solver import Solved, solve

SEED = 1
ITERATIONS = 300
# The stacks that are solved, in least bets. Under a limit the depth matters only once it is short.
DEPTHS = {"fixed": (100, 5), "spread": (100, 12, 4), "pot": (100, 30, 12, 5), "none": (100, 35, 15, 8, 4)}
STEPS = 16  # to which a chance is rounded
TOO_RARE = 0.04  # a move with less chance is what is left of trembles and early iterations


def train(game: Game, folder: Path, iterations: int = ITERATIONS) -> dict[int, float]:
    """Returns the first seat's gain at each depth."""
    cards = abstraction_of(game, np.random.default_rng(SEED))
    results = {depth: solve(game, depth, cards, iterations) for depth in DEPTHS[game.limit]}
    write(folder / f"{game.name}.npz", cards, {depth: solved for depth, (solved, _) in results.items()})
    return {depth: gain for depth, (_, gain) in results.items()}


def write(file: Path, cards: Abstraction, by_depth: dict[int, list[Solved]]) -> None:
    # In stud every spot is solved twice, once from each seat.
    unique = {(depth, each.spot): each for depth, solved in by_depth.items() for each in solved}
    spots = np.transpose([spot for _, spot in unique])
    exact = Spot._fields.index("began")
    chances = [np.where(each.chances < TOO_RARE, 0, each.chances) for each in unique.values()]
    cuts, buckets, edges = zip(*cards.scales, strict=True)
    np.savez_compressed(
        file,
        cuts=cuts,
        buckets=buckets,
        edges=edges,
        up_card_cuts=cards.up_card_cuts,
        depths=np.array([depth for depth, _ in unique], np.uint8),
        terms=spots[:exact].astype(np.int8),
        amounts=spots[exact:].astype(np.float16),
        counts=np.array([len(each) for each in chances], np.uint8),
        moves=np.concatenate([each.moves for each in unique.values()]).astype(np.float16),
        weights=np.concatenate([np.rint(STEPS * each / each.sum(axis=0)) for each in chances]).astype(
            np.uint8
        ),
    )
