"""One very large tournament of `caller` bots, against one of a tenth of its size."""

import os

from bench.report import report
from bench.tournaments import private_bench
from poque.cli.operate.demo import replicas_for
from poque.plan import MOST_ENTRANTS


def large_field() -> None:
    many = int(os.environ.get("ENTRANTS") or MOST_ENTRANTS)
    few, runs, per_seat = many // 10, {}, {}
    for entrants in few, many:
        with private_bench(**replicas_for(entrants)) as bench:
            runs[entrants] = run = bench.play(entrants)
        per_seat[entrants] = (run.peak_memory - run.idle_memory) / entrants
        figures = f"{run.actions:,} actions in {run.seconds:.0f} s, {run.cpu_words()}"
        report(f"{entrants:,} entrants", f"{figures}, {per_seat[entrants] / 1000:.0f} kB a seat above idle")
    for name, ratio in (
        ("CPU an action", runs[many].cpu_us_an_action / runs[few].cpu_us_an_action),
        ("memory a seat", per_seat[many] / per_seat[few]),
    ):
        report(f"  {name}, {many:,} against {few:,}", f"{ratio:.2f}x", "at most 1.3x", met=ratio <= 1.3)
    peak = runs[many].peak_memory
    report("  all processes at their peak", f"{peak / 1e6:,.0f} MB", "under 3 GB", met=peak < 3e9)
