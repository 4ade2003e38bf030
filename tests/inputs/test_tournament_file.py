from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poque.errors import BadInput
from poque.inputs.tournament_file import read_tournament_file
from poque.plan.schedule import to_ms
from poque.v1.account_pb2 import Account

TOP = 'name = "Café"\ngame = "draw-1895"\n'
CLEAN = TOP + '[rules]\nlimit = "pot"\njoker = true\n[prizes]\nbuy_in = 1100\nshares = [50, 30, 20]\n'
NOW_MS = to_ms(datetime.fromisoformat("2027-03-07T23:50Z"))
SEVEN_MS = to_ms(datetime.fromisoformat("2027-03-08T00:00Z"))


@pytest.fixture
def read(tmp_path):
    def read(content):
        file = tmp_path / "event.toml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_tournament_file(file, NOW_MS)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper().replace("CAFÉ", "Café"),
        CLEAN.replace('"pot"', "“pot”").replace(" = ", "\xa0= "),
        CLEAN.replace("true", '"yes"').replace("buy_in = 1100", 'Buy-In = "1,100"'),
        CLEAN.replace("[50, 30, 20]", '"50/30/20"'),
        CLEAN.replace("[50, 30, 20]", '["50%", "30 %", 20.0]'),
        CLEAN.replace("[50, 30, 20]", "[0.5, 0.3, 0.2]"),
        CLEAN.replace("draw-1895", "Draw 1895"),
    ],
    ids=range(14),
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(read, content):
    assert read(content).plan == read(CLEAN).plan


@pytest.mark.parametrize(
    "start",
    [
        "2027-03-07T19:00:00",
        "2027-03-07 19:00",
        "2027-03-08T00:00:00Z",
        '"2027-03-07T19:00-05:00"',
        '"2027-03-08 00:00 UTC"',
        '"2027-03-08 01:00 Europe/Paris"',
        '"2027-03-07 7pm"',
        '"2027/3/7 7:00 P.M."',
        '"7.3.2027 19.00"',
        '"7 March 2027 at 19h00"',
        '"Sunday, March 7th, 2027 7:00 PM"',
        '"7pm on 7 Mar 2027"',
        '"20270308T000000Z"',
        '"in 10 minutes"',
    ],
)
def test_usual_spellings_of_a_start_are_read_in_its_zone(read, start):
    plan = read(f'{TOP}[schedule]\nstart = {start}\nzone = "America/New_York"').plan
    assert plan.schedule.start_ms == SEVEN_MS


@pytest.mark.parametrize(
    "length", ["90", "90.0", '"90"', '"90 min"', '"1h30"', '"1 hour, 30 minutes"', '"1.5h"', "01:30:00"]
)
def test_usual_spellings_of_a_length(read, length):
    assert read(f"{TOP}reseat_minutes = {length}").plan.reseat_ms == 5_400_000


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("stak = 5", "line 3: stak: There is no such setting. Did you mean 'stack'"),
        ('[schedul]\ncron = "@daily"', "line 3: schedul: .* Did you mean 'schedule'"),
        ('[schedule]\ntimezone = "UTC"', "line 4: schedule.timezone: .* Did you mean 'zone'"),
        ('[schedule]\nzone = "Europe/Londn"', "line 4: schedule.zone: .* Did you mean 'Europe/London'"),
        ("buy_in = 5", r"line 3: buy_in: There is no such setting\. It belongs under \[prizes\]"),
        ("[[levels]]\nbig_blind_ante = 100", "line 4: .* Did you mean 'ante'"),
        ("big_blind_ante = true", r"line 3: .* It belongs under \[rules\]"),
        ('[prizes]\npace = "fast"', "line 4: prizes.pace: .* It belongs at the top"),
        ("[rules]\njokr = true", "line 4: rules.jokr: .* Did you mean 'joker'"),
        ('[[levels]]\n[[levels]]\ngame = "bluf"', r"line 5: levels\[2\].game: .* Did you mean 'bluff'"),
        (
            "[[levels]]\n[[levels]]\nbig_blind = 5",
            r"line 4: levels\[2\]: With the opening .age. there is one blind",
        ),
        ("[clock]\nturn_seconds = -1", "line 4: clock.turn_seconds: It must be from"),
        ('[clock]\nturn_seconds = "1:30"', "may be hours or minutes"),
        ('[schedule]\nstart = "03/07/2027 19:00"', "either number could be the month"),
        ('[schedule]\nstart = "2027-02-30 19:00"', "not a real date"),
        ('[schedule]\nstart = "Monday 7 March 2027 19:00"', "is a Sunday, not a Monday"),
        ("[schedule]\nstart = 2027-03-07", "has no time of day"),
        ("stack = 1.5", "line 3: stack: It takes a whole number"),
        ('stack = "10.000"', "It takes a whole number"),
        ("stack = true", "It takes a whole number"),
        ("stack = 1\nSTACK = 2", "given twice"),
        ("stack = 1\nstack = 2", "line 4: stack is given twice"),
        ("pace = fast", 'line 3: .* Text needs quotation marks, as in pace = "fast"'),
        ("prizes = 5", "line 3: prizes: It is a section"),
        ('[entries]\nroster = "gone.csv"', "line 4: entries.roster: .*gone.csv: No such file"),
        ("a = " + "[" * 5000, "not TOML"),
    ],
    ids=lambda text: text[:40],
)
def test_a_fault_is_named_with_its_line_and_the_nearest_right_word(read, rest, message):
    with pytest.raises(BadInput, match=rf"event\.toml.*{message}"):
        read(TOP + rest)


def test_the_name_and_the_game_are_required(read):
    with pytest.raises(BadInput, match="game: It is required"):
        read('name = "x"')


def test_players_are_named_in_place_or_by_a_roster_beside_the_file(read, tmp_path):
    (tmp_path / "club.csv").write_text("name,email\nAnn,a@x.org\nAnn,b@x.org\n")
    file = read(TOP + '[entries]\nroster = "club.csv"\ninvited = ["Bob"]')
    accounts = [Account(id=each.tag or "bob", name=each.name, tag=each.tag) for each in file.players.values()]
    with pytest.raises(BadInput, match=r"event\.toml, line 5: 'Bob' has no account"):
        file.with_accounts([])
    entries = file.with_accounts(accounts).entries
    assert [member.account_id for member in entries.roster + entries.invited] == ["a@x.org", "b@x.org", "bob"]
    assert entries.invitation_only


def test_each_missing_member_is_named_with_their_line_and_their_new_name(read, tmp_path):
    rows = ["name,email", "Ann,home@x.org", "Bob King,bob@x.org", "Cy,home@x.org"]
    (tmp_path / "club.csv").write_text("\n".join([*rows, *(f"New {n},{n}@x.org" for n in range(21))]))
    file = read(TOP + '[entries]\nroster = "club.csv"')
    accounts = [
        Account(id="a", name="Ann", tag="home@x.org"),
        Account(id="b", name="Bob Monarch", tag="Bob@x.org"),
    ]
    with pytest.raises(BadInput) as refused:
        file.with_accounts(accounts)
    bob, cy, *_, more, advice = str(refused.value).splitlines()
    assert bob.endswith("line 3: 'Bob King' has no account. bob@x.org is now Bob Monarch: change line 3.")
    assert cy.endswith("club.csv, line 4: 'Cy' has no account.")
    assert more == "Nor have 3 more." and "erased" in advice


@pytest.mark.parametrize(
    ("example", "games"),
    [
        ("club-night", 1),
        ("bot-contest", 1),
        ("through-the-ages", 12),
        ("holdem-night", 1),
        ("horse", 5),
        ("shootout", 1),
        ("bracket", 1),
        ("league", 1),
        ("bounty-night", 1),
        ("satellite", 1),
        ("eight-game", 8),
    ],
)
def test_the_examples_are_sound(example, games):
    file = Path(__file__).parents[2] / "examples" / f"{example}.toml"
    assert len({game.name for game in read_tournament_file(file, NOW_MS).plan.resolved.games}) == games


KEYS = """description pace seats stack reseat_minutes rules rules.ranking rules.mishaps schedule.start
schedule.cron schedule.zone entries.invited entries.most house_bots.counts structure.rise levels levels.blind
levels.minutes rebuys rebuys.cost add_on prizes.shares prizes.buy_in prizes.shares.6 prizes.fee
prizes.progressive house_bots.prizes series.points clock.turn_seconds league league.hands"""
VALUES = """0 -1 3 1e308 nan -inf 99999999999999999999999999999999999 true "" "x" "\\u0000" "9999999999d"
[] [[]] [0] ["a"] [{}] [nan] {} {a=1} {a=[]} 07:00:00 0001-01-01T00:00:00 9999-12-31T23:59:59Z
"+999999999999d" """


@settings(max_examples=500)
@given(st.dictionaries(st.sampled_from(KEYS.split()), st.sampled_from(VALUES.split()), max_size=2))
def test_any_value_is_read_or_refused(tmp_path_factory, stated):
    file = tmp_path_factory.getbasetemp() / "any.toml"
    file.write_text(TOP + "".join(f"{key} = {value}\n" for key, value in stated.items()))
    try:
        level = read_tournament_file(file, NOW_MS).plan.level(2)
    except BadInput as error:
        assert "any.toml" in str(error)
    else:
        level.stakes.check(level.game)
