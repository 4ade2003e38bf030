"""`make chaos`: tournaments played through faults, with their clients' and the operator's views judged."""

import argparse
import contextlib
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from poque.runtime.cluster.presence import LAPSE_MS
from poque.runtime.process.credentials import SERVICES
from poque.v1.history_pb2 import ListHandsRequest
from tests.chaos import sandbox, status_checker
from tests.chaos.cable import Cable
from tests.chaos.checker import Told, findings, turns_asked_again
from tests.chaos.faults import Faults
from tests.chaos.field import STACK, Field, patiently
from tests.chaos.schedule import KINDS, PORTABLE, TURN_S, at_random
from tests.chaos.status_checker import NAMED_AFTER_S, Spell, alarms
from tests.chaos.status_watch import StatusWatch
from tests.platform import LivePlatform, wait_for

REPLICAS = {"table": 2, "tournament": 2, "bots": 2}
NAMES = ["redis", *SERVICES, *(f"{role}-2" for role in REPLICAS)]
MIX = (
    *("modern-draw", "holdem", "draw-1858", "seven-stud", "jackpot-1870"),
    *("omaha-8", "stud-1864", "triple-draw", "draw-1872", "short-deck"),
)
# What the clients are told is kept until their tournament is judged.
_BURSTS_A_TOURNAMENT = 45
_BURSTS_A_CALM, _CALM_S = 15, 3
_CLEAN_WITHIN_S = 30
# So many tournaments running that cannot be played end the run.
_MOST_FAILURES = 3


def told_of(field):
    return Told(field.players, field.spectators, STACK, field.standings)


def judge(field):
    told = told_of(field)
    found = findings(told)
    if field.standings and field.archived != (hands := len(told.watched("hand_ended"))):
        found.append(f"{hands} hands were played and {field.archived} archived")
    return found


class Deaths(Counter):
    """By process, as the launcher reports them."""

    last = 0

    def note(self, name, _status):
        self[name] += 1
        self.last = time.monotonic()


class Storm:
    """Strikes with bursts of faults. After each, every table must get going, and status must come clean."""

    def __init__(self, platform, cable, watch=None, deaths=None, report=lambda line: None):
        self.found, self.struck, self.named, self.played = [], Counter(), Counter(), Counter()
        self.games = set()
        self._platform, self._cable, self._watch = platform, cable, watch
        self._deaths, self._report = deaths, report

    def field(self, **options):
        platform = self._platform
        return Field(
            platform.address, platform.director_token, turn_s=TURN_S, via=self._cable.address, **options
        )

    def play(self, field, bursts):
        """Takes each burst from the list as it strikes."""
        count = len(bursts)
        field.wait_for_play()
        self._settle("the start", calm=True)
        for number in range(1, count + 1):
            # Half the field goes out during the faults, so that players move and tables break among them.
            field.spared = field.size - field.size * number // count // 2
            field.go_to_level(1 + (number - 1) * len(field.games) // count)
            burst = bursts.pop(0)
            self.struck.update(fault.kind for fault in burst)
            what = "; ".join(map(str, burst))
            self._report(f"{self.struck.total()} faults, {field.size - len(field.out)} players: {what}")
            with ThreadPoolExecutor(len(burst)) as threads:
                list(threads.map(self._strike, burst))
            mended = time.monotonic()
            field.wait_for_play(actions=2)
            self._settle(what, mended, calm=number % _BURSTS_A_CALM == 0 or number == count)
            if late := [field.timed_out.pop(0) for _ in list(field.timed_out)]:
                self._report(f"{len(late)} turns timed out in that burst, first {late[0]}.")
        field.finish()
        request = ListHandsRequest(tournament_id=field.id, page_size=1)
        field.archived = patiently(field.director.history.ListHands, request).total_size

    def play_all(self, bursts, **options):
        """A tournament that cannot go on is a finding, and another takes the faults that it had left."""
        failures = 0
        while bursts and failures < _MOST_FAILURES:
            share = len(bursts) // -(-len(bursts) // _BURSTS_A_TOURNAMENT)
            own, bursts, field = bursts[:share], bursts[share:], None
            try:
                self._settle("the last tournament", time.monotonic(), calm=False)
                with (field := self.field(**options)):
                    self.play(field, own)
                failures = 0
            except Exception as error:
                self._find(f"a tournament could not go on: {error!r}")
                failures = failures + 1 if share - len(own) < 2 else 0
                bursts = own + bursts
                with contextlib.suppress(Exception):
                    field.cancel()
            if field:
                self._judge(field)

    def _judge(self, field):
        try:
            told, found = told_of(field), judge(field)
            self.played.update(
                hands=len(told.watched("hand_ended")),
                actions=len(told.watched("acted")),
                asked_again=turns_asked_again(told),
                tournaments=1,
            )
            self.games |= {event.hand_state.game.name for event in told.watched("hand_state")}
        except Exception as error:
            found = [f"it could not be judged: {error!r}"]
        self._report(f"Tournament {field.id} is judged. Findings: {len(found)}.")
        for finding in found:
            self._find(f"{field.id}: {finding}", quietly=finding not in found[:10])

    def _strike(self, fault):
        is_watched = self._watch and fault.signs
        try:
            with fault.inflict() as given:
                began = time.monotonic()
                time.sleep(fault.seconds)
                if callable(given):
                    wait_for(given, "it to run its course", 90)
                if is_watched:
                    wait_for(lambda: self._watch.since(began + NAMED_AFTER_S), "status to answer", 15)
                ended = time.monotonic()
        except Exception as error:
            self._find(f"{fault}: {error!r}")
            return
        if is_watched and self._check(Spell(str(fault), began, ended, fault.signs)):
            self.named[fault.kind] += 1

    def _settle(self, what, mended=0, *, calm):
        if not self._watch:
            return

        def is_clean():
            # Until its heartbeat lapses, one that has died passes for its successor.
            polls = self._watch.since(max(mended, self._deaths.last + LAPSE_MS / 1000))
            return any(poll.replicas == len(NAMES) - 1 and not alarms(poll, self._deaths) for poll in polls)

        try:
            wait_for(is_clean, timeout_s=_CLEAN_WITHIN_S)
        except AssertionError:
            said = [alarms(poll, self._deaths) for poll in self._watch.polls[-1:]]
            self._find(f"status was not clean {_CLEAN_WITHIN_S} s after: {what}. It said: {said}")
            return
        if calm:
            began = time.monotonic()
            wait_for(lambda: self._watch.since(began + _CALM_S), "status to answer", 30)
            self._check(Spell(f"the calm after {what}", began, time.monotonic()))

    def _check(self, spell):
        found = list(status_checker.findings(spell, self._watch.since(spell.began), self._deaths))
        for finding in found:
            self._find(finding)
        return not found

    def _find(self, finding, *, quietly=False):
        self.found.append(finding)
        if not quietly:
            self._report(f"FINDING: {finding}")


def play_through(platform, plan, **options):
    """One tournament with no eye on status. `plan(faults)` gives the bursts."""
    with Cable(platform.address) as cable:
        storm = Storm(platform, cable)
        with storm.field(**options) as field:
            storm.play(field, plan(Faults(platform, cable)))
    assert storm.found == []
    return field


def _run(options, folder):
    began, deaths = time.monotonic(), Deaths()

    def report(line):
        print(f"{time.monotonic() - began:4.0f} s, {line}", flush=True)

    with contextlib.ExitStack() as stack:
        launch, status_environment = {"replicas": REPLICAS, "on_death": deaths.note}, {}
        if sandbox.is_inside():
            disk, clocks = (
                stack.enter_context(sandbox.Disk(folder / "disk")),
                sandbox.Clocks(folder / "clocks"),
            )
            stack.callback(
                lambda: [shutil.copytree(logs, folder / "logs") for logs in disk.folder.glob("*/logs")]
            )
            platform = sandbox.SandboxedPlatform(disk, clocks, **launch)
            status_environment = clocks.environment("status")
        else:
            platform = LivePlatform(folder, **launch)
        stack.enter_context(platform)
        cable = stack.enter_context(Cable(platform.address))
        watch = stack.enter_context(StatusWatch(platform, status_environment))
        faults, storm = Faults(platform, cable, watch), Storm(platform, cable, watch, deaths, report)
        bursts = at_random(faults, NAMES, options.faults, options.kinds, random.Random(options.seed))
        bots = options.players // 5
        storm.play_all(bursts, players=options.players - bots, house_bots=bots, think_s=0.3, games=MIX)

    crashes = {message for poll in watch.polls for reason, message in poll.problems if reason == "TRACEBACK"}
    storm.found += [f"status ended in a traceback: {message}" for message in sorted(crashes)]
    if storm.struck.total() < options.faults:
        storm.found.append(f"only {storm.struck.total()} of the {options.faults} faults could strike")
    print(f"\nfaults  over {NAMED_AFTER_S} s, and named by status")
    print(*(f"{n:6} {storm.named[kind]:5}  {kind}" for kind, n in sorted(storm.struck.items())), sep="\n")
    played = storm.played
    print(
        f"{options.players} players, {storm.struck.total():,} faults, {played['tournaments']} tournaments in"
        f" {len(storm.games)} games, {played['hands']:,} hands, {played['actions']:,} actions,"
        f" {played['asked_again']:,} turns begun again, {len(watch.polls):,} polls of status,"
        f" {time.monotonic() - began:.0f} s."
    )
    return storm.found


def _kinds(text):
    kinds = {"all": KINDS, "portable": PORTABLE}.get(text) or text.split(",")
    if unknown := set(kinds) - set(KINDS):
        raise argparse.ArgumentTypeError(f"there is no kind {min(unknown)!r}")
    return kinds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=200, help="of whom a fifth are house bots")
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="for the order of the faults")
    parser.add_argument(
        "--kinds",
        type=_kinds,
        default="all" if sandbox.has_root() else "portable",
        help=f"all (the default for root on Linux), portable, or some of {','.join(KINDS)}",
    )
    options = parser.parse_args()
    if not (1 <= options.faults <= 10_000 and 6 <= options.players <= 1000):
        parser.error("give 1 to 10,000 faults, and 6 to 1,000 players")
    if set(options.kinds) - set(PORTABLE) and not sandbox.is_inside():
        if lacking := sandbox.lacking():
            sys.exit(
                f"Faults of links, clocks and disks need {' and '.join(lacking)}."
                " For the other kinds alone, run: make chaos KINDS=portable"
            )
        sys.exit(sandbox.run_inside(NAMES, sys.executable, "-m", __spec__.name, *sys.argv[1:]))

    left_out = ", ".join(kind for kind in KINDS if kind not in options.kinds)
    caveat = (
        left_out and f"NOT TESTED: {left_out}. For every kind run, as root on Linux: make chaos KINDS=all\n"
    )
    folder = Path(tempfile.mkdtemp(prefix="poque-chaos-"))
    print(f"{caveat}If this fails, the services' logs stay in {folder / 'logs'}", flush=True)
    try:
        found = _run(options, folder)
    except KeyboardInterrupt:
        shutil.rmtree(folder)
        sys.exit("Interrupted, so nothing is shown.")
    print(*found[:100], f"{caveat}The checker's findings: {len(found)}.", sep="\n")
    if found:
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
