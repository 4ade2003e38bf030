"""Rule 3.5 for the level's clock, and wall clocks that are stepped."""

import signal
from pathlib import Path

import pytest

from poque.runtime.cluster.leases import holder_of, shard_of
from poque.runtime.cluster.presence import LAPSE_MS, lease_key, presence_key
from poque.runtime.redis.keys import HANDS_KEY
from poque.tournament.outages import borne_out
from poque.v1.director_pb2 import AnnounceRequest
from poque.v1.lobby_pb2 import GetTournamentRequest
from tests.chaos.faults import operator_redis, replica_of
from tests.chaos.field import patiently
from tests.gateway import tournaments
from tests.platform import LivePlatform, wait_for

HOUR_MS = 3_600_000


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clocks")
    (step := folder / "step").write_text("0")
    environment = {"PYTHONPATH": str(Path(__file__).with_name("stepped")), "CLOCK_STEP_FILE": str(step)}
    replicas = {"table": 2, "archive": 0, "bots": 0}
    with LivePlatform(folder / "data", replicas=replicas, environment=environment, hang_s=600) as running:
        running.step_file = step
        yield running


class Sitting:
    """Two players who never act, in a level of half an hour."""

    def __init__(self, club):
        self.id = tournaments.create(club, structure={"level_ms": HOUR_MS // 2})
        players = [tournaments.register(club, self.id, name) for name in ("Ada", "Bob")]
        tournaments.start(club, self.id)
        self._lobby = players[0].lobby

    def clock(self):
        return patiently(
            self._lobby.GetTournament, GetTournamentRequest(tournament_id=self.id)
        ).tournament.clock

    def level_ends_ms(self):
        clock = self.clock()
        assert clock.level.number == 1
        return clock.read_time.ToMilliseconds() + clock.time_left.ToMilliseconds()

    def wait_for_its_time(self):
        wait_for(lambda: 25 < self.clock().time_left.ToSeconds() / 60 <= 30, "the level's time")
        assert self.clock().level.number == 1


def step_clock(club, step_ms):
    (draft := club.step_file.with_suffix(".new")).write_text(str(step_ms))
    draft.replace(club.step_file)


@pytest.fixture
def sitting(club):
    sitting = Sitting(club)
    yield sitting
    tournaments.cancel(club, sitting.id)


def test_rule_3_5_the_level_stands_while_one_table_has_no_replica(club, sitting):
    with operator_redis(club) as redis:
        holder = holder_of(redis.hget(lease_key("table"), shard_of(f"{sitting.id}/1")))
    [name] = [name for name in ("table", "table-2") if replica_of(club, name) == holder]
    ends_ms = sitting.level_ends_ms()
    club.kill(name, signal.SIGSTOP)
    try:
        wait_for(lambda: sitting.level_ends_ms() >= ends_ms + LAPSE_MS, "the time to be given back", 30)
    finally:
        club.kill(name, signal.SIGCONT)


@pytest.mark.parametrize("role", ["dealer", "evaluator"])
def test_rule_3_5_the_level_stands_while_there_is_no(club, sitting, role):
    ends_ms = sitting.level_ends_ms()
    club.kill(role, signal.SIGSTOP)
    stopped_ms = sitting.clock().read_time.ToMilliseconds()
    wait_for(lambda: sitting.clock().read_time.ToMilliseconds() > stopped_ms + 3000, "an outage")
    club.kill(role, signal.SIGCONT)
    wait_for(lambda: sitting.level_ends_ms() >= ends_ms + 3000, "the time to be given back", 30)


def test_a_stepped_clock_changes_neither_the_level_nor_the_turn(club, sitting):
    def hands_ended():
        with operator_redis(club) as redis:
            return redis.llen(HANDS_KEY)

    before = hands_ended()
    for step_ms in (5 * HOUR_MS, 0):
        step_clock(club, step_ms)
        sitting.wait_for_its_time()
    # A timeout would have folded the hand.
    assert hands_ended() == before


def test_a_start_under_an_earlier_clock_does_not_lengthen_the_level(club, sitting):
    step_clock(club, 5 * HOUR_MS)
    sitting.wait_for_its_time()
    club.kill("tournament", signal.SIGSTOP)
    name = replica_of(club, "tournament")
    with operator_redis(club) as redis:
        # Redis's clock cannot be stepped from here, so we write the heartbeat that it would have.
        wait_for(
            lambda: redis.time()[0] > int(redis.hget(presence_key("tournament"), name).split()[2]) / 1000 + 1
        )
        holder, since, beat, address = redis.hget(presence_key("tournament"), name).decode().split()
        redis.hset(presence_key("tournament"), name, f"{holder} {since} {int(beat) + 5 * HOUR_MS} {address}")
    step_clock(club, 0)
    club.kill("tournament")
    sitting.wait_for_its_time()


def test_a_takeover_under_another_clock_than_the_heartbeats_keeps_the_level(club, sitting):
    for step_ms in (5 * HOUR_MS, 0):
        club.kill("tournament", signal.SIGSTOP)
        step_clock(club, step_ms)
        club.kill("tournament")
        sitting.wait_for_its_time()


def test_a_command_that_comes_right_after_a_step_ends_no_level(club, sitting):
    director = club.client().director
    for step_ms in (5 * HOUR_MS, 0):
        step_clock(club, step_ms)
        director.Announce(AnnounceRequest(tournament_id=sitting.id, text=f"Stepped by {step_ms}."))
        sitting.wait_for_its_time()


@pytest.mark.parametrize(
    ("down_since_s", "changed_s", "deadline_s", "expected_s"),
    [
        (9_998, 9_900, 11_000, 9_998),
        (9_998, 0, 8_000, 9_998),
        # Stepped forwards since it was stored, and then also a little back.
        (9_998, 6_400, 8_000, 6_400),
        (10_010, 6_400, 8_000, 6_400),
        # Stepped back, which it has yet to follow, and which it has followed.
        (9_998, 13_600, 15_000, 13_600),
        (13_600, 9_999, 11_000, 10_000),
    ],
)
def test_when_an_outage_began_if_it_is_now_10_000(down_since_s, changed_s, deadline_s, expected_s):
    assert borne_out(down_since_s * 1000, changed_s * 1000, deadline_s * 1000, 10**7) == expected_s * 1000


def test_a_crash_of_redis_gives_back_the_outage_and_little_more(club, sitting):
    with operator_redis(club) as redis:

        def logged():
            return redis.info("persistence")["aof_current_size"]

        # No one acts, so these are heartbeats.
        began_s = redis.time()[0]
        wait_for(lambda: redis.time()[0] > began_s + 3, "the start to be past")
        size = logged()
        wait_for(lambda: logged() > size, "a write to the log", 30)
    clock, ends_ms = sitting.clock(), sitting.level_ends_ms()
    club.kill("tournament")
    club.kill("redis")
    wait_for(lambda: sitting.level_ends_ms() > ends_ms + 1000, "the time to be given back")
    after = sitting.clock()
    assert after.time_left.ToMilliseconds() < clock.time_left.ToMilliseconds() + 2 * LAPSE_MS
