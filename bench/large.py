"""One very large tournament of `caller` bots, against one of a tenth of its size."""

from bench.report import report
from bench.tournaments import private_bench
from poque.cli.operate.demo import replicas_for


def large_field() -> None:
    runs, per_seat = {}, {}
    for entrants in (1000, 10_000):
        with private_bench(**replicas_for(entrants)) as bench:
            runs[entrants] = run = bench.play(entrants)
        per_seat[entrants] = (run.peak_memory - run.idle_memory) / entrants
        figures = f"{run.actions:,} actions in {run.seconds:.0f} s, {run.cpu_words()}"
        report(f"{entrants:,} entrants", f"{figures}, {per_seat[entrants] / 1000:.0f} kB a seat above idle")
    for name, ratio in (
        ("CPU an action", runs[10_000].cpu_us_an_action / runs[1000].cpu_us_an_action),
        ("memory a seat", per_seat[10_000] / per_seat[1000]),
    ):
        report(f"  {name}, 10,000 against 1,000", f"{ratio:.2f}x", "at most 1.3x", met=ratio <= 1.3)
    peak = runs[10_000].peak_memory
    report("  all processes at their peak", f"{peak / 1e6:,.0f} MB", "under 3 GB", met=peak < 3e9)
