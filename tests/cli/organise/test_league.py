"""A league on the real platform, as its director and an author read it on the command line."""

import csv
import json
import secrets
from pathlib import Path
from types import SimpleNamespace

import pytest

from poque.client import connect
from poque.inputs.histories import read_hands
from poque.v1 import books_pb2, history_pb2
from poque.v1.account_pb2 import EraseAccountRequest
from poque.v1.fair_play_pb2 import GetFairPlayReportRequest
from tests.calls import export, refused
from tests.cli.organise.field import Field
from tests.cli.organise.test_live import poque
from tests.platform import wait_for
from tests.web.company import Evening

__all__ = ["poque"]


def errs_with_an_ace(turn):
    if any(card.startswith("A") for card in turn.cards):
        raise ValueError("an ace")
    return turn.default()


@pytest.fixture(scope="module")
def league(platform):
    """Of a house bot and an author whose bot sometimes fails, played to its end."""
    evening = Evening(
        platform,
        name=f"League {secrets.token_hex(3)}",
        game="holdem",
        format="league",
        league={"hands": 100, "thinking_ms": 3_600_000},
        structure={},
        house_bots={"counts": {"caller": 1}},
    )
    author, token = platform.player(f"Author {secrets.token_hex(3)}", bot=True)
    field = Field(platform, evening.id, [token], errs_with_an_ace)
    evening.direct("StartTournament")
    (entry,) = field.entries()
    wait_for(lambda: evening.tournament().HasField("end_time"), "the end")
    assert entry.refused
    return SimpleNamespace(
        id=evening.id,
        author=author,
        token=token,
        refused=entry.refused,
        start_time=evening.tournament().start_time,
    )


def test_the_crosstable_agrees_with_the_hands_and_leads_to_the_biggest(poque, league):
    id, name = league.id, league.author.name
    poque.text(f"tournament export {id} all.phhs")
    poque.text("verify all.phhs")
    hands = [each.table for each in read_hands(Path("all.phhs"))]
    gains = [hand["finishing_stacks"][hand["players"].index(name)] - 10_000 for hand in hands]
    table = poque.json(f"tournament crosstable {id}")
    own = table["players"].index(name)
    assert len(hands) == 100 and table["win_rate"][own][1 - own] == pytest.approx(sum(gains) / 100)

    match = poque.json(f"tournament crosstable {id} '{name}' 'caller 1'")
    assert match["player"]["chips"] == sum(gains)
    assert (
        match["running"] == [match["score"]] and match["score"]["adjusted"] == table["adjusted"][own][1 - own]
    )
    assert match["biggest_hands"] == poque.json(f"tournament hands {id} --table 1 --biggest --limit 5")
    assert match["biggest_hands"][0]["pot"] == 2 * max(map(abs, gains))
    command = poque.text(f"tournament crosstable {id} '{name}' 'caller 1'").rpartition("To see one: poque ")[
        2
    ]
    assert "??" not in poque.text(command) and "Stacks" in poque.text(command, league.token)
    for command in "crosstable", "results", "show", "watch":
        assert f"{table['standings'][0]['adjusted']:+,.1f}" in poque.text(f"tournament {command} {id}")
    assert poque.text(f"tournament tables {id}") == "No match is in play.\n"


def test_the_fair_play_report_reads_a_league_only_if_it_is_named(poque, platform, league):
    asked = GetFairPlayReportRequest(from_time=league.start_time)
    asked.before_time.FromMilliseconds(league.start_time.ToMilliseconds() + 1)
    assert league.id not in platform.client().fair_play.GetFairPlayReport(asked).tournament_ids
    assert poque.json(f"fair-play {league.id}")["hands_read"] == 100


def test_an_author_sees_the_same_faults_everywhere_and_saves_their_hands(poque, league):
    id, token, count = league.id, league.token, league.refused
    rows = csv.DictReader(poque.text(f"tournament results {id} --csv", token).splitlines())
    assert {row["name"]: row["refused"] for row in rows} == {league.author.name: str(count), "caller 1": "0"}
    faults = poque.json("faults --limit 1000", token)
    assert len(faults) == count and faults[:2] == poque.json(f"faults {id} --limit 2", token)
    assert all(each["kind"] == "error" and "A" in "".join(each["turn"]["cards"]) for each in faults)
    assert "met an error" in poque.text("faults", token)
    assert "1 refused" in poque.text(f"tournament hands {id} --limit 100", token)

    (saved,) = poque.json("hands mine", token)
    hands = [each.table for each in read_hands(Path(saved["file"]))]
    assert len(hands) == 100 and sum(len(hand.get("_faults", [])) for hand in hands) == count
    poque.text(f"verify {saved['file']}")


def test_a_league_is_previewed_entered_and_shown_before_its_start(poque, platform):
    rest = 'game = "holdem"\nformat = "league"\n[league]\nhands = 400\n[entries]\nno_shows = "remove"'
    id = poque.create("Coming league", rest)["id"]
    assert "it has 18,000 hands, at 45 tables" in poque.text("tournament check event.toml --entrants 10")
    account, token = platform.player("Early", bot=True)
    poque.text(f"tournament register {id}", token)
    assert "400 hands, with stacks of 100 least bets" in poque.text(f"tournament show {id}")
    table = poque.json(f"tournament crosstable {id}")
    assert (table["players"], table["adjusted"]) == ([account.name], [[None]])
    assert "by the end of the league" in poque.text(f"tournament roll-call {id}")
    assert f"from Coming league ({id})" in poque.text("tournament export 'Coming league' early.csv")
    assert "drawn when it starts" in poque.refusal(f"tournament crosstable {id} 1")
    poque.text(f"tournament cancel {id}")

    id = poque.create("No league", 'game = "holdem"')["id"]
    assert "is not a league" in poque.refusal(f"tournament crosstable {id}")
    poque.text(f"tournament cancel {id}")


def test_one_who_has_not_set_a_token_is_told_where_it_goes(poque, monkeypatch):
    monkeypatch.setattr("poque.cli.play.faults.connect", lambda: connect(token=""))
    assert "Set POQUE_TOKEN" in poque.refusal("faults")


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("tournament crosstable {id} Nobody", "No one named 'Nobody' has entered."),
        ("tournament crosstable {id} 1 1", "you have named one twice"),
        ("tournament crosstable {id} 1 7", "There is no match of entry 1 and 7."),
        ("tournament crosstable {id} 1 --csv", "name no player"),
        ("tournament hands {id} --biggest", "give --table"),
        ("tournament hands {id} 17", "such as 2-17"),
        ("tournament hands {id} 1-101", "Table 1 has not finished a hand 101."),
        ("hands mine.phhs", "Name a folder."),
        ("hands mine {id}", "You have no entry in League"),
        ("faults {id}", "You have no entry in League"),
    ],
)
def test_a_mistake_is_named(poque, league, command, complaint):
    assert complaint in poque.refusal(command.format(id=league.id))


def test_tags_are_in_a_directors_files_alone_until_an_erasure(poque, platform, league):
    id, author, director = league.id, league.author, platform.client()

    def files(token=None):
        poque.text(f"tournament export {id} hands.phhs", token)
        commands = (
            f"{command} {id} --{kind}" for command in ("results", "crosstable") for kind in ("csv", "json")
        )
        return [
            Path("hands.phhs").read_text("utf-8"),
            *(poque.text(f"tournament {each}", token) for each in commands),
        ]

    def book(kind):
        return director.books.ExportFile(books_pb2.ExportFileRequest(kind=kind, id=id)).text

    _, results, _, crosstable, crosstable_json = directors = files()
    assert all(author.tag in text and author.id in text for text in directors)
    assert (book("results")[1:], book("crosstable")[1:]) == (results, crosstable)
    assert json.loads(book("crosstable-json")) == json.loads(crosstable_json)
    assert not any(author.tag in text for text in files(league.token))
    with refused("DIRECTORS_ONLY"):
        export(platform.client(league.token), id, with_accounts=True)
    with refused("BAD_REQUEST"):
        director.history.ListHands(history_pb2.ListHandsRequest(tournament_id=id, biggest_first=True))

    director.accounts.EraseAccount(EraseAccountRequest(account_id=author.id))
    assert not any(author.tag in text for text in files())
