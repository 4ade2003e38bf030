"""One tournament across several hosts, while the links between them are cut. The last test judges it all."""

import contextlib
import re
from itertools import pairwise

import pytest

from poque.runtime.process.settings import PORT
from poque.v1.history_pb2 import ListHandsRequest
from tests.chaos.checker import findings, no_turn_times_out
from tests.chaos.field import Field, patiently
from tests.chaos.hosts import PORTS, Hosts
from tests.chaos.network import Cut, Network, needs_namespaces
from tests.chaos.storm import told_of
from tests.platform import wait_for

pytestmark = [pytest.mark.full, needs_namespaces]


@pytest.fixture(scope="module")
def network():
    with Network() as network:
        yield network


@pytest.fixture(scope="module")
def hosts(network, tmp_path_factory):
    hosts = Hosts(network, tmp_path_factory.mktemp("hosts"))
    wait_for(lambda: not hosts.problems(), "every service to be up")
    return hosts


@pytest.fixture(scope="module")
def field(network, hosts):
    address = network.host("players").reach(PORT, hosts["front"])
    with Field(address, hosts.director_token, players=15, house_bots=3, turn_s=8) as field:
        field.wait_for_play()
        yield field


@pytest.fixture
def lasting(hosts, field):
    """Its block begins once `status` names a cut. When that is mended, play resumes and `status` is clean."""

    @contextlib.contextmanager
    def lasting(cut, *patterns):
        def is_named():
            print(problems := "\n".join(hosts.problems()))
            return all(re.search(pattern, problems) for pattern in patterns)

        with cut:
            field.wait_for(is_named, f"status to say {patterns}", timeout_s=60)
            yield
        field.wait_for_play()
        field.wait_for(lambda: not hosts.problems(), "status to be clean", timeout_s=60)

    return lasting


def silent(caller, callee, host):
    return rf"LINK_CUT: {caller}-\w+ gets no answer from .*{callee}-\w+ at {host.address}:{PORTS[callee]}"


def twin_of(host, hosts):
    return hosts["game2" if host is hosts["game1"] else "game1"]


def outages(field):
    return sum(line.kind == "outage" for line in field.ask("ListRecordLines", page_size=1000).lines)


def deadlines_met(field):
    """At the first table: the turns that began again, and those that timed out."""
    events = [event for event in told_of(field).watched() if event.table == 1]
    again = sum(
        one.HasField("turn_began") and other.HasField("turn_began") for one, other in pairwise(events)
    )
    return again + sum(event.acted.move.timed_out for event in events)


def test_no_clock_runs_while_actions_cannot_reach_a_table(hosts, field, lasting):
    host, _ = hosts.holder("table", f"{field.id}/1")
    met, given_back = deadlines_met(field), outages(field)
    with lasting(Cut(hosts["front"], host, port=PORTS["table"]), silent("gateway", "table", host)):
        field.wait_for(lambda: deadlines_met(field) > met, "a turn's deadline")
    assert list(no_turn_times_out(told_of(field))) == []
    assert outages(field) > given_back


def test_play_goes_round_a_dealer_that_one_table_cannot_reach(hosts, field, lasting):
    host, _ = hosts.holder("table", f"{field.id}/1")
    other = twin_of(host, hosts)
    with lasting(Cut(host, other, port=PORTS["dealer"]), silent("table", "dealer", other)):
        field.wait_for_play(actions=30)


def test_the_two_game_hosts_are_cut_from_each_other(hosts, lasting):
    one, other = hosts["game1"], hosts["game2"]
    patterns = [silent("tournament", "table", host) for host in (one, other)]
    with lasting(Cut(one, other, both_ways=True), *patterns, silent("table", "evaluator", one)):
        pass


def test_the_gateway_hears_nothing_from_the_tournaments_host(hosts, field, lasting):
    host, _ = hosts.holder("tournament", field.id)
    with lasting(Cut(host, hosts["front"]), silent("gateway", "tournament", host)):
        pass


def test_play_leaves_a_host_whose_writes_reach_redis_and_get_no_answer(hosts, field, lasting):
    host, replica = hosts.holder("table", f"{field.id}/1")
    with lasting(Cut(hosts["store"], host), f"REPLICA_LOST: .*{replica}"):
        field.wait_for_play()
        assert hosts.holder("table", f"{field.id}/1")[0] is twin_of(host, hosts)


def test_the_gateways_host_is_cut_from_redis(hosts, lasting):
    cut = Cut(hosts["front"], hosts["store"], both_ways=True)
    with lasting(cut, "SERVICE_DOWN: No gateway", "SERVICE_DOWN: No bots"):
        pass


def test_nothing_that_was_acknowledged_is_lost(hosts, field):
    field.finish()
    told = told_of(field)
    assert findings(told) == []
    archived = patiently(field.director.history.ListHands, ListHandsRequest(tournament_id=field.id))
    assert archived.total_size == len(told.watched("hand_ended"))
    assert not hosts.dead()
