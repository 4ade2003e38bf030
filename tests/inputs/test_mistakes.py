"""A tournament file's prizes, and all of its mistakes in one run."""

import re

import pytest

from poque.errors import BadInput
from poque.inputs.tournament_file import read_tournament_file

TOP = 'name = "x"\ngame = "holdem"\n'


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "event.toml").write_text(text, "utf-8")
        return read_tournament_file(tmp_path / "event.toml", 0).plan

    return read


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (TOP + "stak = 5\n[clock]\nturn_seconds = -1\n[prizes]\nshares = [50, 30]", [3, 5, 7]),
        (TOP + "seats = 40\n[entries]\nleast = 9\nmost = 8\n[add_on]\n[prizes]\nfee = 1.5", [3, 5, 7, 9]),
        (TOP + "[[levels]]\nblind = -1\nhands = 0\n[[levels]]\n[[levels]]\nbring_in = 5", [4, 5, 7]),
        ('name = x\ngame = holdem\nstack = 1\nstack = 2\n[schedule]\nstart = "soon"', [1, 2, 4, 6]),
        (TOP + '[entries]\nroster = "gone.csv"\ninvited = 3\nmost = 1', [4, 5, 6]),
        # What is wrong only for want of another setting is no mistake.
        ('name = "x"\ngame = "raz"\nstack = 0\n[[levels]]\nbring_in = 5\n[rebuys]', [2, 3]),
        (TOP + "[prizes]\nbuy_in = -1\n[rebuys]\n[add_on]", [4]),
        (TOP + '[rules]\nlimit = "spred"\n[[levels]]\nlimit = 500', [4]),
        (TOP + '[prizes.shares]\n"2-5" = 50/50\n"6+" = [100]', [4]),
        (TOP + "pace = fast\n[prizes\nfee = -1", [3, 4]),
        (TOP + "turn seconds = 5 min", [3]),
    ],
    ids=range(11),
)
def test_every_mistake_is_named_with_its_line_in_one_run(read, text, lines):
    with pytest.raises(BadInput) as refused:
        read(text)
    told = [re.search(r"event\.toml, line (\d+): ", line) for line in str(refused.value).splitlines()]
    assert [int(each[1]) for each in told] == lines


@pytest.mark.parametrize("mistake", ["key{} = 1", "key{} = word", "[[levels]]\nante = -1{}"])
def test_the_check_stops_at_thirty_mistakes(read, mistake):
    with pytest.raises(BadInput, match="there may be more") as refused:
        read(TOP + "\n".join(map(mistake.format, range(100))))
    assert len(str(refused.value).splitlines()) == 31


@pytest.mark.parametrize(
    "table",
    [
        '[prizes.shares]\n"2-5" = [100]\n"6-9" = [70, 30]\n"10+" = [50, 30, 20]',
        '[prizes.shares]\n"10 or more" = "50/30/20"\n"Up to 5 players" = "100%"\n"6 – 9" = ["70%", "30%"]',
        '[prizes.shares]\n"2-5" = 100%\n"6-9" = [70%, 30 %]\n"10+" = [50.0%,30%,20%]  # as printed',
        "[prizes]\nshares = { 2 = 100, 6 = [0.7, 0.3], 10 = [50, 30, 20] }",
    ],
)
def test_a_table_of_shares_is_read_as_clubs_print_it(read, table):
    rows = read(TOP + table).prizes.shares_by_field
    assert [(row.entries, row.shares) for row in rows] == [(2, (100,)), (6, (70, 30)), (10, (50, 30, 20))]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('"2-5" = 100\n"7+" = 100', "leave out a field of 6"),
        ('"2-6" = 100\n"6+" = 100', "both for a field of 6"),
        ('"2+" = 100\n"6" = 100', "both for a field of 6"),
        ('"9-6" = 100', "No field has that size"),
        ("few = 100", "In the row 'few': Name a row by the size"),
        ('"6+" = [60, 30]', r"In the row '6\+': .* add up to 90"),
        ("", "from 1 to 100 rows"),
    ],
)
def test_a_table_of_shares_that_is_unclear_is_refused(read, rows, message):
    with pytest.raises(BadInput, match=f"line 3: prizes.shares: .*{message}"):
        read(f"{TOP}[prizes.shares]\n{rows}")


@pytest.mark.parametrize("fee", ["10%", '"10%"'])
def test_a_fee_in_per_cent_is_not_taken_for_points(read, fee):
    with pytest.raises(BadInput, match=r"line 4: prizes\.fee: It takes a whole number, not '10%'"):
        read(f"{TOP}[prizes]\nfee = {fee}")
