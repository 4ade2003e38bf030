"""A match over the table's own events, held to an agent that knows only the ACPC's rules."""

import random

import pytest

from poque.acpc.definition import definition_of
from poque.acpc.lines import Terms
from poque.acpc.match import Match
from poque.client import Turn
from poque.narration.event_buffer import EventBuffer
from poque.narration.hand_views import HandViews
from poque.narration.narrator import Narrator
from poque.rules.actions import CALL, CHECK, FOLD, Action
from poque.rules.cards import ALL_CARDS
from poque.v1.event_pb2 import Event
from poque.v1.table_pb2 import FAULT_KIND_ERROR, FAULT_KIND_ILLEGAL
from poque.wire.game import game_from_proto, stakes_from_proto
from tests.acpc import agent
from tests.acpc.leagues import league_of
from tests.rules.playing import LiveHand, random_action, stacked

AGENT, OTHER = 1, 2
ACES_AND_KINGS = stacked("AsAh", "KsKh", then="2c7d9hJc3s")


class Table:
    def __init__(self, scale=1, stands_in=True, **league):
        self.league = league_of(**league)
        self.lines, self.reports, self.faults = [], [], []
        self.match = Match(AGENT, Terms(self.league.settings.stack, scale, stands_in), self)
        self.match.attach(self.lines.append)
        self._buffer, self._number = EventBuffer(1), 0

    def deal(self, position, order=ACES_AND_KINGS):
        level, self._number = self.league.clock.level, self._number + 1
        stacks, entries = [self.league.settings.stack] * 2, (OTHER, AGENT) if position else (AGENT, OTHER)
        self.hand = LiveHand(game_from_proto(level.game), stakes_from_proto(level.stakes), stacks)
        self._narrator = Narrator(HandViews(self.hand, self._number, entries, entries), self._buffer)
        self._narrator.tell_beginning(1)
        self.hand.take_pack(order)
        self._tell()
        return self

    def act(self, *actions, timed_out=False):
        for action in actions:
            self.hand.act(self.hand.turn, action)
            self._tell(timed_out=timed_out)

    def say(self, action):
        self.match.hear(f"{self.lines[-1]}:{action}\r\n")

    def answer(self, turn, action, fault):
        self.faults.append(fault)
        self.act(Action(action.kind, action.to))

    def report(self, kind, message):
        self.reports.append(kind)

    def _tell(self, **step):
        self._narrator.tell_step(**step)
        if self.hand.awaits == "showdown":
            self.hand.settle_in_process()
            self._narrator.tell_step()
        elif self.hand.turn is not None:
            self._narrator.tell_turn("turn", bank_time_ms=0, deadline_ms=0)
        for event in map(Event.FromString, self._buffer.take([]).events):
            if event.to_entry == AGENT and event.HasField("turn"):
                self.match.take_turn(Turn(event.turn))
            elif event.to_entry != OTHER:
                self.match.see(event)


def test_every_state_is_told_once_and_a_raise_is_the_total_for_the_hand():
    table = Table().deal(0)
    table.act(Action("raise", 250))
    table.say("c")
    table.say("r600")
    table.act(Action("raise", 9750))
    table.say("c")
    assert table.lines == [
        "MATCHSTATE:0:0::AsAh|",
        "MATCHSTATE:0:0:r250:AsAh|",
        "MATCHSTATE:0:0:r250c/:AsAh|/2c7d9h",
        "MATCHSTATE:0:0:r250c/r600:AsAh|/2c7d9h",
        "MATCHSTATE:0:0:r250c/r600r10000:AsAh|/2c7d9h",
        "MATCHSTATE:0:0:r250c/r600r10000c//:AsAh|KsKh/2c7d9h/Jc/3s",
    ]
    assert (table.hand.stacks, table.reports) == ([20_000, 0], [])


@pytest.mark.parametrize(
    "league",
    [
        {},
        {"league": {"stack": 3}},
        {"rules": {"raise_cap": 1}},
        {"levels": [{"blind": 100, "big_blind": 100}]},
        {"game": "limit-holdem"},
        {"game": "limit-holdem", "league": {"stack": 6}},
    ],
    ids=str,
)
def test_any_play_is_told_in_lines_that_the_acpc_allows_and_that_come_to_the_same_chips(league):
    table, luck = Table(**league), random.Random(1)
    game = agent.read_game(definition_of(table.league).text)
    for number in range(80):
        table.deal(position := number % 2, luck.sample(ALL_CARDS, 61))
        while not (state := agent.Hand(game, table.lines[-1])).is_over:
            assert (state.number, state.position, state.to_act) == (number, position, table.hand.turn)
            if state.to_act == position:
                table.say(state.choose(luck))
            else:
                table.act(random_action(luck, table.hand))
        assert state.gain == table.hand.stacks[position] - table.league.settings.stack
    assert table.reports == [] and not any(table.faults)


@pytest.mark.parametrize(
    ("said", "played", "trouble"),
    [
        *((said, "c", None) for said in ("c", "K", "c200")),
        *((said, "r300", None) for said in ("r300", "B300", "r 300 and more")),
        *((said, "r200", "resized") for said in ("r101", "r0", "r-5")),
        ("r" + "9" * 4000, "r10000", "resized"),
        *((said, "c", "invalid") for said in ("f", "r", "x", "", "r٣٠٠")),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_answer_is_mended_as_the_acpcs_dealer_would(said, played, trouble):
    table = Table().deal(0)
    table.act(CALL)
    table.say(said)
    assert table.lines[-1].split(":")[3].rstrip("/") == f"c{played}"
    assert table.reports == [trouble] * bool(trouble)
    assert table.faults == [FAULT_KIND_ILLEGAL if trouble == "invalid" else 0]


def test_a_raise_past_the_cap_is_a_call():
    table = Table(game="limit-holdem").deal(0)
    table.act(Action("raise", 200))
    table.say("r")
    table.act(Action("raise", 400))
    table.say("r")
    assert (table.lines[-1], table.reports) == ("MATCHSTATE:0:0:rrrc/:AsAh|/2c7d9h", ["invalid"])


@pytest.mark.parametrize("position", [0, 1])
def test_a_war_of_raises_stops_before_the_agent_runs_out_of_room(position):
    table = Table().deal(position)
    game = agent.read_game(definition_of(table.league).text)
    while len((state := agent.Hand(game, table.lines[-1])).rounds) == 1:
        if state.to_act == position:
            table.say(f"r{state.least_raise}")
        else:
            table.act(Action("raise", state.least_raise))
    assert len(state.rounds[0]) == 64 - position


def test_amounts_are_in_the_agents_chips():
    table = Table(scale=50, levels=[{"big_blind": 2}]).deal(1)
    table.say("r330")
    assert (table.lines[-1], table.hand.price) == ("MATCHSTATE:1:0:r350:|KsKh", 7)


@pytest.mark.parametrize("stands_in", [True, False])
def test_mucked_cards_are_never_told(stands_in):
    table = Table(stands_in=stands_in).deal(0)
    table.act(CALL)
    table.say("c")
    for _ in range(3):
        table.say("c")
        table.act(CHECK)
    assert "KsKh" not in "".join(table.lines)
    if stands_in:
        assert agent.Hand(agent.read_game(definition_of(table.league).text), table.lines[-1]).gain == 100
    else:
        assert table.lines[-1] == "MATCHSTATE:0:0:cc/cc/cc/cc:AsAh|/2c7d9h/Jc/3s"


def test_only_an_answer_to_the_open_turn_counts():
    table = Table().deal(1)
    late = f"{table.lines[-1]}:r500"
    assert not table.match.is_responsive
    table.act(FOLD, timed_out=True)
    table.deal(0).deal(1)
    for line in ("# thinking", "; still", "\r\n", late, "nonsense"):
        table.match.hear(line)
    assert table.reports == ["timeouts", "ignored", "ignored"]
    assert table.match.has_missed_a_turn and table.match.is_responsive and not table.faults
    table.match.hear("MATCHSTATE:1:2::kskh:f")
    assert table.lines[-1] == "MATCHSTATE:1:2:f:|KsKh"


def test_a_new_agent_is_told_what_it_missed_and_asked_the_open_turn():
    table = Table()
    table.match.detach()
    table.deal(1).act(FOLD, timed_out=True)
    table.deal(0).act(CALL)
    table.match.attach(table.lines.append)
    assert table.lines == ["MATCHSTATE:1:0:f:|KsKh", "MATCHSTATE:0:1::AsAh|", "MATCHSTATE:0:1:c:AsAh|"]


def test_with_no_agent_to_come_the_timeout_rule_answers_at_once_as_a_fault():
    table = Table().deal(1)
    table.match.detach()
    table.match.give_up()
    assert (table.hand.stacks, table.faults) == ([10_050, 9950], [FAULT_KIND_ERROR])
