"""A league's settings, in a file, a message and a form."""

import pytest

from poque.errors import BadInput
from poque.inputs.tournament_draft import draft_of, filled_draft, read_draft
from poque.inputs.tournament_file import read_uploaded_file
from poque.inputs.tournament_writing import file_text
from poque.plan.preview import preview
from poque.rules.games import GAMES
from poque.rules.stakes import Stakes
from poque.wire.plan import plan_from_proto, plan_to_proto


def read(rest="", game="holdem", format="league"):
    text = f'name = "x"\ngame = "{game}"\nformat = "{format}"\n{rest}'
    return read_uploaded_file(text.encode(), "x.toml", 0).plan


@pytest.mark.parametrize("game", GAMES)
def test_the_defaults_are_the_same_in_every_game(game):
    plan = read(game=game)
    assert dict(plan.league) == {"hands": 1000, "stack": 100, "thinking_ms": 1_000_000}
    assert (plan.pace, plan.seats, plan.least_bet, plan.stack) == ("fast", 2, 100, 10_000)
    assert (plan.entries.most, plan.level(1).hands) == (100, 1000)
    assert plan.level(50) == plan.level(1)


def test_blinds_come_with_no_ante_and_one_level_may_state_the_stakes():
    assert read().level(1).stakes == Stakes(blind=50, big_blind=100, min_bet=100)
    plan = read("[league]\nhands = 300\nstack = 200\n[[levels]]\nblind = 5\nbig_blind = 10", "limit-holdem")
    assert plan.level(1).stakes == Stakes(blind=5, big_blind=10, min_bet=10, big_bet=20)
    assert (plan.stack, plan.league.thinking_ms) == (2000, 300_000)


@pytest.mark.parametrize(
    "rest",
    [
        "",
        'pace = "human"\n[schedule]\nwhen_full = true',
        '[league]\nhands = "2,500"\nstack = 40\nthinking_seconds = "10 min"\n[[levels]]\nblind = 1',
    ],
)
def test_the_settings_come_back_the_same_from_a_message_a_file_and_a_form(rest):
    plan = read(rest)
    for again in (
        plan_from_proto(plan_to_proto(plan)),
        plan.changed(),
        read_uploaded_file(file_text(plan, {}.get).encode(), "x.toml", 0).plan,
        read_draft(draft_of(plan, {}), 0)[0],
    ):
        assert (again.model_dump(), again.resolved) == (plan.model_dump(), plan.resolved)
    assert filled_draft(plan)["league"]["hands"] == str(plan.league.hands)


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("[league]\nhands = 99", "line 5: league.hands: It must be from 100 to 1,000,000, not 99"),
        ("[league]\nhands = 0", "league.hands: It must be from 100"),
        ("[league]\nthinking_seconds = 0", "league.thinking_seconds: It must be from"),
        ("[league]\nthinking = 5", "Did you mean 'thinking_seconds'"),
        ("[league]\nstack = 20000", "league.stack: It must be from 2 to 10,000"),
        ("[[levels]]\nblind = 10_000_000", "a stack has at most 1,000,000,000"),
        ("stack = 20000", "line 4: stack: In a league `league.stack` sets the stack"),
        ("seats = 6", "seats: A league is two-handed"),
        ('seating = "high-card"', "seating: In a league"),
        ("reseat_minutes = 60", "reseat_minutes: In a league"),
        ("[structure]\nrise = 1.5", "structure.rise: .* never rise"),
        ("[structure]\nlevel_minutes = 5", "structure.level_minutes: A league has no levels"),
        ("[structure]\nbreak_every = 2", "structure.break_every: A league has no levels or breaks"),
        ("[[levels]]\nblind = 1\n[[levels]]\nblind = 2", "line 6: levels.2.: .* one level at most"),
        ('[[levels]]\ngame = "razz"', "levels.1..game: A league plays one game"),
        ("[[levels]]\nhands = 50", "`league.hands` sets its length"),
        ("[rebuys]", "rebuys: A league has no rebuys"),
        ("[entries]\nlate_levels = 1", "late_levels: A league's matches are fixed"),
        ("[entries]\nre_entries = 1", "re_entries: A league has no re-entry"),
        ("[entries]\nmost = 101", "entries.most: A league has at most 100 entrants"),
        ("[entries]\nleast = 101", "entries.least: A league has at most 100 entrants"),
        ("[house_bots]\nfill_to = 101", "fill_to: That makes 101 entrants, but at most 100"),
        ("[prizes]\nbounty = 5", "bounty: In a league no one is put out"),
        ('[satellite]\ntarget = "x"', "it cannot be a league"),
    ],
)
def test_each_setting_that_makes_no_sense_is_refused_once_with_its_cause(rest, message):
    with pytest.raises(BadInput, match=message) as refusal:
        read(rest)
    assert len(str(refusal.value).splitlines()) == 1


def test_the_section_needs_the_format():
    with pytest.raises(BadInput, match=r'line 4: league: .* Set format = "league"'):
        read("[league]\nhands = 100", format="freezeout")
    with pytest.raises(BadInput, match=r"Did you mean 'league'\?$"):
        read("[league]\nhands = 100", format="leage")


def test_the_preview_counts_matches_and_has_one_level():
    outlook = preview(read(), 0, 8)
    assert (outlook.matches, len(outlook.levels), outlook.length.hands) == (28, 1, 1000)
    with pytest.raises(BadInput, match="A league has from 2 to 100 entrants, not 101"):
        preview(read(), 0, 101)
