"""`poque.env` beside PettingZoo's own no-limit hold'em."""

import random
import statistics
import time

from bench.report import report

_HANDS, _RUNS = 3000, 5


def _steps_a_second(table, luck: random.Random) -> float:
    """Of processor time, with resets. Only an action counts as a step, and not a last `step(None)`."""
    began, steps = time.process_time(), 0
    for _ in range(_HANDS):
        table.reset()
        for _ in table.agent_iter():
            observation, _, is_over, is_cut_short, _ = table.last()
            if is_over or is_cut_short:
                table.step(None)
            else:
                table.step(luck.choice(observation["action_mask"].nonzero()[0].tolist()))
                steps += 1
    return steps / (time.process_time() - began)


def random_play() -> None:
    # Here, so that the other rows run without them.
    import pettingzoo

    from poque.env import env

    peer = pettingzoo.make("aec", "classic/texas_holdem_no_limit-v6")
    bare_peer = pettingzoo.make("aec", "classic/texas_holdem_no_limit-v6").unwrapped
    tables, luck = (env("holdem", 2), peer, bare_peer), random.Random(1)
    for table in tables:
        table.reset(seed=1)
    runs = [[_steps_a_second(table, luck) for table in tables] for _ in range(_RUNS)]
    ours, theirs, bare = map(statistics.median, zip(*runs, strict=True))
    figures = (
        f"{ours:,.0f} steps/s, PettingZoo's {theirs:,.0f}: {ours / theirs:.1f}x "
        f"({ours / bare:.1f}x its {bare:,.0f} without its wrappers)"
    )
    report("poque.env, random play at hold'em", figures, "at least 2x", met=ours >= 2 * theirs)
