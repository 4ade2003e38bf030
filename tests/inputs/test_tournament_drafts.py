"""Drafts, uploads and written files: each way round gives the same settings."""

from pathlib import Path

import pytest

from poque.errors import BadInput
from poque.inputs.names import Player
from poque.inputs.tournament_draft import draft_of, filled_draft, read_draft
from poque.inputs.tournament_file import read_tournament_file, read_uploaded_file
from poque.inputs.tournament_templates import templates
from poque.inputs.tournament_writing import file_text
from poque.plan import make_plan
from poque.plan.options import options
from poque.rules.games import GAMES
from poque.v1.account_pb2 import Account

NOW_MS = 1_800_000_000_000
EXAMPLES = Path(__file__).parents[2] / "examples"
FILES = [file for file in sorted(EXAMPLES.glob("*.toml")) if file.name != "season.toml"]
ANNS = [Account(id="1", name="Ann", tag="a@example.org"), Account(id="2", name="Ann", tag="b@example.org")]


def written_and_read(plan, accounts, tmp_path):
    players = {each.id: Player(each.name, each.tag) for each in accounts}
    (file := tmp_path / "saved.toml").write_text(file_text(plan, players.get), "utf-8")
    return read_tournament_file(file, NOW_MS).with_accounts(accounts)


def drafted_and_read(plan, accounts=()):
    again, mistakes = read_draft(draft_of(plan, {each.id: each.name for each in accounts}), NOW_MS)
    assert [*map(str, mistakes)] == []
    return again


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_each_example_comes_back_the_same_from_a_file_and_from_a_draft(file, tmp_path):
    read = read_tournament_file(file, NOW_MS)
    accounts = [Account(id=id, name=player.name) for id, player in read.players.items()]
    plan = read.with_accounts(accounts)
    assert written_and_read(plan, accounts, tmp_path).model_dump() == plan.model_dump()
    price = {"satellite": {"price"}}
    assert drafted_and_read(plan, accounts).model_dump(exclude=price) == plan.model_dump(exclude=price)


def test_awkward_settings_come_back_the_same(tmp_path):
    anns = [{"account_id": each.id, "name": each.name} for each in ANNS]
    plan = make_plan(
        {
            "name": 'A "quoted" \\ night\x7f',
            "description": "Two\nlines\u2028and “more” = 50%",
            "game": "draw-1895",
            "rules": {"joker": True, "mishaps": 0.05, "raise_cap": "none"},
            "reseat_ms": 1_234_000,
            # The second 01:30 of the night when the clocks go back.
            "schedule": {"start_ms": 1_824_946_200_000, "zone": "Europe/London"},
            "entries": {"invited": anns, "roster": anns[1:], "invitation_only": False},
            "chat": {"silenced": ["2"]},
            "house_bots": {"counts": {"my.bot": 2, "ms": 1}},
            "clock": {"turn_ms": 1500, "between_hands_ms": 0},
            "structure": {"level_hands": 7, "rise": 1.05},
            "levels": [{}, {"game": "razz", "ms": 90_000, "break_ms": 0}, {"rules": {"limit": "pot"}}],
            "rebuys": {},
            "prizes": {"shares": [100 / 3] * 3},
            "series": {"points": [10]},
            "season": {"name": "Spring", "weight": 0},
        }
    )
    assert draft_of(plan, {})["schedule"]["start"] == "2027-10-31T01:30+00:00"
    assert written_and_read(plan, ANNS, tmp_path).model_dump() == plan.model_dump()
    assert drafted_and_read(plan, ANNS).model_dump() == plan.model_dump()


@pytest.mark.parametrize("game", GAMES)
def test_levels_that_an_edit_spelled_out_are_still_played_the_same(game, tmp_path):
    plan = make_plan({"name": "Edited", "game": game}).with_levels(3, [{}])
    for again in (written_and_read(plan, [], tmp_path), drafted_and_read(plan)):
        assert again.resolved.listed == plan.resolved.listed


def test_a_draft_leaves_defaults_blank_so_that_they_follow_a_change():
    stored = make_plan({"name": "N", "game": "holdem", "prizes": {"buy_in": 20}, "rebuys": {}})
    draft = draft_of(make_plan(stored.model_dump()), {})
    assert draft == {"name": "N", "game": "holdem", "prizes": {"buy_in": "20"}, "rebuys": {}}
    plan, _ = read_draft(draft | {"game": "razz", "pace": "fast", "prizes": {"buy_in": "1,000"}}, NOW_MS)
    assert (plan.seats, plan.clock.turn_ms, plan.rebuys.cost) == (8, 5000, 1000)
    assert plan.level(1).stakes.bring_in


def test_a_draft_with_mistakes_names_each_by_its_key_and_still_gives_the_defaults():
    draft = {
        "name": " ",
        "game": "razz",
        "stack": "lots",
        "clock": {"turn_seconds": "3 days"},
        "levels": [{}, {"minutes": "0"}],
        "prizes": {"fee": "", "shares_by_field": [{"entries": "2", "shares": "60/30"}]},
    }
    plan, mistakes = read_draft(draft, NOW_MS)
    assert {each.place for each in mistakes} == {
        ("name",),
        ("stack",),
        ("clock", "turn_seconds"),
        ("levels", 1, "minutes"),
        ("prizes", "shares_by_field", 0, "shares"),
    }
    filled = filled_draft(plan)
    assert (filled["seats"], filled["rules"]) == ("8", {"raise_cap": "3"})
    assert filled["levels"][0].keys() >= {"ante", "bring_in", "min_bet", "big_bet"}
    assert "blind" not in filled["levels"][0]


def test_every_template_passes():
    for template in templates(NOW_MS, "Asia/Tokyo", "a-target"):
        plan, mistakes = read_draft(template.draft, NOW_MS)
        assert mistakes == [] and plan.schedule.zone == "Asia/Tokyo", template.title
        assert plan.schedule.when_full or plan.schedule.next_start(NOW_MS)


def test_the_options_are_those_that_the_plan_checks():
    found = {each.place: each for each in options()}
    assert found["prizes", "buy_in"].limits == "From 0 to 1,000,000,000"
    assert found["rebuys", "most"].limits == "From 0 to 20"
    assert found["levels", "hands"].limits == "From 1 to 1,000,000"
    assert found["entries", "no_shows"].choices == ("keep", "remove")


def test_an_upload_opens_no_file_that_it_names(tmp_path):
    (roster := tmp_path / "roster.csv").write_text("name\nAnn\n")
    text = f'name = "N"\ngame = "holdem"\n[entries]\ninvited = "{roster}"\n[chat]\nsilenced = "{roster}"\n'
    read = read_uploaded_file(text.encode("utf-16"), "night.toml", NOW_MS)
    assert read.players == {} and read.plan.entries.invitation_only
    assert [each.partition(": It names another file")[0] for each in read.unread] == [
        "night.toml, line 4: entries.invited",
        "night.toml, line 6: chat.silenced",
    ]


def test_an_upload_leaves_out_those_whom_it_cannot_tell():
    text = b'name = "N"\ngame = "holdem"\n[entries]\ninvited = ["Ann", "Bob",\n"Cy"]\n'
    plan, left_out = read_uploaded_file(text, "n.toml", NOW_MS).with_known_accounts(
        [*ANNS, Account(id="3", name="Bob")]
    )
    assert [each.account_id for each in plan.entries.invited] == ["3"]
    assert left_out == [
        "n.toml, line 4: 'Ann' may be any of several members, and is left out.",
        "n.toml, line 5: 'Cy' has no account, and is left out.",
    ]


def test_an_upload_has_a_limit():
    with pytest.raises(BadInput, match=r"big\.toml: It is larger than 1 MB"):
        read_uploaded_file(b"#" * (2**20 + 1), "big.toml", NOW_MS)
