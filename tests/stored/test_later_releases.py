"""A tournament that exists keeps its levels and its rules, whatever a later release changes."""

from dataclasses import astuple, replace
from hashlib import sha256

import pytest

from poque.errors import Refusal
from poque.internal.v1.table_pb2 import TableCommand
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.plan import defaults, make_plan, stakes
from poque.rules.games import GAMES, RANKINGS
from poque.rules.versions import FIRST, LATEST
from poque.runtime.journal.journaled_machine import JournaledMachine
from poque.stored import first_defaults
from poque.table.machine import Table
from poque.tournament.commands.dispatch import TournamentMachine
from poque.tournament.machine import snapshot
from poque.wire.plan import plan_to_proto
from tests.stored.test_shapes import FORMAT_1
from tests.tournament.room import NOON

FIRST_GAMES = list(first_defaults._GAMES)
SETTINGS = {
    "name": "Test",
    "game": {"name": "draw-1895"},
    "schedule": {"start_time": {"seconds": NOON // 1000}},
    "levels": [{}, {"game": {"name": "modern-stud"}}, {"blind": 400}],
}


class Stored:
    """A tournament and its journal. Its commands bear `rules`, which the first release left at 0."""

    def __init__(self, rules, **settings):
        self.journaled, self.rules = JournaledMachine("t", b"", TournamentMachine), rules
        self.send(create_tournament={"settings": SETTINGS | settings})

    @property
    def t(self):
        return self.journaled.machine.tournament

    def send(self, **fields):
        command = TournamentCommand(rules_version=self.rules, **fields).SerializeToString()
        step = self.journaled.machine.apply(command, NOON)
        self.journaled.record(command, NOON, compact=step.compact and bool(self.rules))
        return step

    def register(self, account):
        return self.send(caller={"id": account, "name": account}, register={})


def shown(plan):
    return plan_to_proto(plan), [plan.level(number) for number in range(1, 30)]


def change_games(monkeypatch):
    for name, game in GAMES.items():
        monkeypatch.setitem(GAMES, name, replace(game, check=not game.check, ranking=RANKINGS["sets"]))


def change_defaults(monkeypatch):
    change_games(monkeypatch)
    monkeypatch.setitem(defaults._CLOCKS["human"], "turn_ms", 77)
    monkeypatch.setitem(defaults._LENGTHS["human"], "level_ms", 77)
    monkeypatch.setitem(defaults._STRUCTURES, "human", {"rise": 3, "break_every": 2})


@pytest.mark.parametrize("rules", [0, LATEST])
@pytest.mark.parametrize(
    "edit",
    [
        {"announce": {"text": "No edit."}},
        {"update_tournament": {"settings": SETTINGS | {"levels": []}}},
        {"update_levels": {"first_level": 2, "levels": [{"game": {"name": "bluff"}}]}},
    ],
    ids=lambda edit: next(iter(edit)),
)
def test_changed_defaults_do_not_alter_a_tournament_that_is_rebuilt(monkeypatch, rules, edit):
    stored = Stored(rules)
    stored.send(**edit)
    before, new_before = shown(stored.t.plan), shown(Stored(LATEST).t.plan)
    change_defaults(monkeypatch)
    if rules:
        monkeypatch.setattr(stakes, "opening_unit", lambda stack, pace: 2)
    stored.journaled.rebuild()
    assert shown(stored.t.plan) == before
    assert shown(Stored(LATEST).t.plan) != new_before


def test_a_snapshot_of_format_1_has_the_levels_that_its_release_gave_it(monkeypatch):
    before = shown(snapshot.load(FORMAT_1).plan)
    assert [(level.game.name, astuple(level.stakes)) for level in before[1][:5]] == [
        ("modern-stud", (1, 0, 0, 2, 0, 0, 0)),
        ("draw-1895", (0, 5, 0, 10, 0, 40, 0)),
        ("all-jacks", (4, 0, 0, 20, 0, 80, 0)),
        ("modern-stud", (8, 0, 0, 40, 0, 0, 0)),
        ("draw-1895", (0, 40, 0, 80, 0, 320, 0)),
    ]
    change_defaults(monkeypatch)
    assert shown(snapshot.load(FORMAT_1).plan) == before


def test_an_edit_of_levels_leaves_the_rest_as_it_was_resolved(monkeypatch):
    stored = Stored(LATEST, pace="fast")
    before = stored.t.plan
    change_games(monkeypatch)
    monkeypatch.setitem(defaults._STRUCTURES, "fast", {"rise": 3})
    stored.send(update_levels={"first_level": 3, "levels": [{"blind": 400}]})
    assert shown(stored.t.plan)[1] == shown(before)[1]


@pytest.mark.parametrize("game", FIRST_GAMES)
def test_the_first_defaults_are_still_todays(game):
    """When a default is changed on purpose, take it out of this test, and leave first_defaults alone."""
    for stated in (
        {},
        {"pace": "fast", "rules": {"limit": "fixed"}, "schedule": {"when_full": True}},
        {"rules": {"pack": "sixty", "limit": "pot"}, "levels": [{}, {"game": "stripped"}]},
        {"stack": 50, "rebuys": {}, "add_on": {"cost": 1}, "entries": {"re_entries": 1}},
        {"structure": {"level_hands": 3}, "entries": {"invited": [{"name": "Ann"}]}},
    ):
        settings = {"name": "Test", "game": game, **stated}
        assert shown(first_defaults.plan(settings)) == shown(make_plan(settings))


def test_unlisted_levels_rise_as_they_did_in_the_first_release():
    """If this fails, tournaments in play would change their stakes. See plan/stakes.py."""
    plans = [
        first_defaults.plan({"name": "x", "game": game, "pace": pace, "structure": rise, "levels": levels})
        for game in FIRST_GAMES
        for pace, rise in (("fast", {}), ("human", {}), ("human", {"rise": 1.1}))
        for levels in ([], [{"min_bet": 30}])
    ]
    rows = [astuple(plan.level(number).stakes)[:6] for plan in plans for number in range(1, 41)]
    digest = sha256(repr(rows).encode()).hexdigest()
    assert digest == "c7df6f26f3e59eedc4701c73397efe6b9f3d6e3b53f26c1380539df398b00e6d"


@pytest.mark.parametrize(("created", "started", "kept"), [(0, 0, FIRST), (0, LATEST, LATEST)])
@pytest.mark.parametrize("start", ["start_tournament", "time_up", "register"])
def test_a_tournament_keeps_the_rules_of_the_command_that_started_it(created, started, kept, start):
    stored = Stored(created, seats=3, schedule=SETTINGS["schedule"] | {"when_full": True})
    stored.register("a")
    stored.register("b")
    assert stored.t.rules_version == 0
    stored.rules = started
    step = stored.register("c") if start == "register" else stored.send(**{start: start == "time_up" or {}})
    assert TableCommand.FromString(step.effects[0].command).play.rules_version == kept

    stored.rules = LATEST
    for _ in ("from the journal", "from a snapshot"):
        stored.journaled.rebuild()
        order = stored.send(down_since_ms=NOON).effects[0]
        assert stored.t.rules_version == TableCommand.FromString(order.command).play.rules_version == kept
        stored.journaled.compact()


def test_a_command_or_an_order_of_later_rules_is_refused():
    stored = Stored(LATEST, house_bots={"fill_to": 2})
    order = TableCommand.FromString(stored.send(time_up=True).effects[0].command)
    stored.rules = order.play.rules_version = LATEST + 1
    with pytest.raises(Refusal, match=f"version {LATEST + 1} of the rules"):
        stored.send(time_up=True)
    table = Table("t/1", b"")
    with pytest.raises(Refusal, match=f"version {LATEST + 1} of the rules"):
        table.apply(order.SerializeToString(), NOON)
    assert table.dormant
