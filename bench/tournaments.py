"""Whole tournaments of house bots, as `poque demo` runs them."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import psutil
import redis

from bench.engines import pokerkit_rate
from bench.report import report
from bench.storage import storage_of
from poque.cli.operate.demo import bot_plan, replicas_for, schedule
from poque.client import Client
from poque.operations.launcher import Platform
from poque.runtime.redis.keys import HANDS_KEY
from poque.v1.lobby_pb2 import GetTournamentRequest
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED
from poque.wire.states import OVER

_MB = 1e6
_TRIALS = 3


@dataclass
class Run:
    actions: int
    hands: int
    seconds: float
    cpu_s: dict[str, float]
    # Resident bytes of all processes together.
    idle_memory: int
    peak_memory: int
    # Once the archive has caught up, where that is measured.
    redis_growth: int = 0

    @property
    def rate(self) -> float:
        return self.actions / self.seconds

    @property
    def cpu_us_an_action(self) -> float:
        return sum(self.cpu_s.values()) / self.actions * 1e6

    def cpu_words(self) -> str:
        each = ", ".join(f"{name} {cpu_s / self.actions * 1e6:.0f}" for name, cpu_s in self.cpu_s.items())
        return f"{self.cpu_us_an_action:.0f} us of CPU an action ({each})"


class Bench:
    def __init__(self, platform: Platform, client: Client, storage: redis.Redis) -> None:
        self.storage = storage
        self.client, self.address = client, platform.address
        self._processes = {name: psutil.Process(platform.pid(name)) for name in platform.names}

    def memory(self, *, but: str = "") -> int:
        return sum(process.memory_info().rss for name, process in self._processes.items() if name != but)

    def play(self, entrants: int, game: str = "draw-1895", bot: str = "caller") -> Run:
        return self.time(lambda: schedule(self.client, bot_plan(game, entrants, bot)))

    def time(self, begin: Callable[[], str]) -> Run:
        """Follows to its end the tournament whose id `begin` gives."""
        before, idle_memory = self._cpu_s(), self.memory()
        request = GetTournamentRequest(tournament_id=begin())
        peak_memory = idle_memory
        while (tournament := self.client.lobby.GetTournament(request).tournament).state not in OVER:
            peak_memory = max(peak_memory, self.memory())
            time.sleep(0.25)
        assert tournament.state == TOURNAMENT_STATE_FINISHED
        cpu_s = {name: now - before[name] for name, now in self._cpu_s().items()}
        counts = tournament.counts
        seconds = counts.play_duration.ToMilliseconds() / 1000
        return Run(counts.actions, counts.hands, seconds, cpu_s, idle_memory, peak_memory)

    def settled_redis_memory(self) -> int:
        while self.storage.llen(HANDS_KEY):
            time.sleep(0.1)
        return int(self.storage.info("memory")["used_memory"])

    def _cpu_s(self) -> dict[str, float]:
        return {name: sum(process.cpu_times()[:4]) for name, process in self._processes.items()}


@contextmanager
def private_bench(**replicas: int) -> Iterator[Bench]:
    with (
        Platform(replicas=replicas) as platform,
        Client(platform.address, platform.director_token) as client,
        storage_of(platform) as storage,
    ):
        yield Bench(platform, client, storage)


def beside_pokerkit(title: str, game: str, play: Callable[[], Run], target: float | None = None) -> Run:
    """A shared machine's speed wanders, so each run is set against PokerKit just before and after.

    Reports and returns the run with the median ratio.
    """
    trials, peer = [], [pokerkit_rate(game)]
    for _ in range(_TRIALS):
        run = play()
        peer.append(pokerkit_rate(game))
        trials.append((run, statistics.mean(peer[-2:])))
    trials.sort(key=lambda trial: trial[0].rate / trial[1])
    ratios = ", ".join(f"{run.rate / theirs:.2f}" for run, theirs in trials)
    median, theirs = trials[_TRIALS // 2]
    ratio = median.rate / theirs
    figures = f"{median.rate:,.0f} actions/s, PokerKit {theirs:,.0f}: {ratio:.2f}x, the median of {ratios}"
    if target:
        report(title, figures, f"at least {target}x", met=ratio >= target)
    else:
        report(title, figures)
    report(f"  {median.actions:,} actions in {median.seconds:.0f} s", median.cpu_words())
    return median


def whole_platform() -> None:
    run = beside_pokerkit(
        "1,200 callers, draw-1895", "modern-draw", partial(_demo, "draw-1895", "caller"), 2.5
    )
    kept = run.redis_growth / run.hands
    figures = f"{kept:.0f} bytes a hand over {run.hands:,} hands"
    report("Redis memory kept", figures, "at most 1 kB", met=kept <= 1000)


def at_holdem() -> None:
    beside_pokerkit("1,200 callers, holdem", "holdem", partial(_demo, "holdem", "caller"), 2.5)


def with_book_bots() -> None:
    beside_pokerkit("1,200 book bots, draw-1895", "modern-draw", partial(_demo, "draw-1895", "book"), 1.5)


def _demo(game: str, bot: str) -> Run:
    with private_bench(**replicas_for(1200)) as bench:
        before = bench.settled_redis_memory()
        run = bench.play(1200, game, bot)
        run.redis_growth = bench.settled_redis_memory() - before
    return run


def one_replica() -> None:
    with private_bench(table=1) as bench:
        run = bench.play(1200)
    report("  with one table replica", f"{run.rate:,.0f} actions/s, {run.cpu_words()}")


def twenty_in_a_row() -> None:
    with private_bench() as bench:
        services, storage = [], []
        for _ in range(20):
            bench.play(60)
            services.append(bench.memory(but="redis") / _MB)
            storage.append(bench.settled_redis_memory() / _MB)
    growth = services[-1] / services[4] - 1
    figures = ", ".join(f"{services[n - 1]:.0f} MB after {n}" for n in (1, 5, 10, 15, 20))
    report(
        "20 tournaments of 60",
        f"{figures}: {growth:+.1%} from the 5th",
        "flat, within 3%",
        met=growth <= 0.03,
    )
    report("  Redis's data", f"{storage[4]:.1f} MB after 5, {storage[-1]:.1f} MB after 20")
