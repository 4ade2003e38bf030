from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from poque.errors import BadInput
from poque.inputs.past_results import Calendar, Cells, DateOrder, accounts_of, read_past_results
from poque.inputs.season_file import read_season_file
from poque.v1.account_pb2 import Account

EXAMPLES = Path(__file__).parents[2] / "examples"
TWO_NIGHTS = {"2027-01-07": {"Ann Ace": 1, "Bob King": 2}, "2027-01-14": {"Bob King": 1}}
ROWS = "date,name,place\n{0},Ann Ace,1\n{0},Bob King,2\n{1},Bob King,1\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("past") / "past.csv"

    def reading(text, cells=None, **calendar):
        file.write_bytes(text.encode())
        return read_past_results(file, Calendar(**calendar), cells)

    return reading


def places(read):
    return {str(n.date): {each.player.name: each.place for each in n.finishes} for n in read.nights}


@pytest.mark.parametrize(
    "text",
    [
        "League to 14 Jan 2027\n\nPos;Player;Date\n1st;Ann Ace;7.1.27\n2nd;Bob King;\n1.;Bob King;14.1.27\n",
        "Date\tFirst\tLast\tFinish\n7 Jan 2027\tAnn\tAce\t1\n\tBob\tKing\tT2\n46401\tBob\tKing\t1\n",
        "Rank,Name,7/1/2027,14/1/2027,21/1/27,Total\n2,Ann Ace,1st,-,,2\n1,Bob King,2,1,,3\n,Total,3,1,,5\n",
        ",Week 1,Week 2\n,Thu 7 Jan 2027,Thu 14 Jan 2027\nAnn Ace,1st,DNP\nBob King,2nd,1st\n",
        "Date,Ann Ace,Bob King\n1/7/2027,1st,2nd\n1/14/2027,0,1st\n",
        "Date,Winner,2nd\n2027-01-07,Ann Ace,Bob King\n2027-01-14,Bob King,\n",
        ROWS.format('"Thursday, January 7th, 2027"', "2027-01-14 19:30:00"),
        "date,name,place\n2027-01-07,Ann Ace,1E+00\n,Bob King,２\n2027-01-14,Bob King,1.0\n",
        ROWS.format("7-Jan-27", "20270114"),
    ],
)
def test_results_are_read_however_they_are_kept(read, text):
    assert places(read(text)) == TWO_NIGHTS


def test_a_workbook_is_read_from_the_sheet_that_has_results(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Grid")
    for row in ["Name", datetime(2027, 1, 7), date(2027, 1, 14)], ["Ann Ace", 1.0], ["Bob King", 2, 1]:
        sheet.append(row)
    book.save(file := tmp_path / "past.xlsx")
    assert places(read_past_results(file, Calendar(), Cells.PLACES)) == TWO_NIGHTS


def test_the_organiser_settles_what_the_file_cannot(read):
    assert [*places(read(ROWS.format("1/7/27", "1/8/27"), order=DateOrder.MONTH_FIRST))][1] == "2027-01-08"
    over_new_year = read(ROWS.format("17 Dec", "Jan 7"), since=date(2026, 9, 1))
    assert [*places(over_new_year)] == ["2026-12-17", "2027-01-07"]
    (night,) = read("name,2027-01-07 Deep stack\nAnn,12\nEntrants,9", Cells.POINTS).nights
    assert (night.name, night.entrants, night.finishes[0].points) == ("Deep stack", 9, 12)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROWS.format("03/07/2027", "04/07/2027"), "line 2: In '03/07/2027' either number could be the month"),
        (ROWS.format("13/07/2027", "07/20/2027"), "line 4: '07/20/2027' is month-first, and '13/07/2027' is"),
        (ROWS.format("7 Jan", "14 Jan"), "line 2: '7 Jan' has no year"),
        (ROWS.format("2027-02-30", "2027-03-01"), "line 2: '2027-02-30' is not a real date"),
        (ROWS.format("2027-01-07", "soon"), "line 4: 'soon' is not a date"),
        (ROWS.format("2027-01-07", "2027-01-07"), "line 4: 'Bob King' has another result .* on line 3"),
        ("name,2027-01-07\nAnn,2\nBob,1", "may be places or points"),
        ("name,2027-01-07,Week 2\nAnn,1st,2nd", "Column 3 is headed 'Week 2'"),
        ("date,name,place\n2027-01-07,Ann,won", "line 2: 'won' is not a place"),
        ("date,name,points\n2027-01-07,Ann,1.250", "thousands or a fraction"),
        ("date,name,place\n2027-01-07,Ace,Ann,1", "line 2: It has more cells"),
        ("name,email\nAnn,a@x.org", "no table of results"),
        ("date,name,place\n", "It has no results"),
        ("name,2027-01-07\n", "It has no results"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


def test_a_row_with_no_result_is_passed_over_with_a_word(read):
    past = read(ROWS.format("2027-01-07", "2027-01-14") + "2027-01-14,Ann Ace,n/a")
    assert (places(past), past.notes) == (TWO_NIGHTS, ["Line 5 has no result, and is passed over."])


def test_each_name_must_be_one_members(read):
    members = [Account(id="a", name="Ann Ace"), *(Account(id=n, name="Twin", tag=f"{n}@x.org") for n in "bc")]
    head = "date,name,email,place\n2027-01-07,"
    found = accounts_of(read(head + '"ACE,  ann",,1\n,Twin,c@x.org,2'), members)
    assert [account.id for account in found.values()] == ["a", "c"]
    with pytest.raises(BadInput, match=r"line 2: .* Did you mean 'Ann Ace'\?\n.*line 3: 'Twin' may be"):
        accounts_of(read(head + "Anne Ace,,1\n,Twin,,2"), members)


@pytest.mark.parametrize(
    ("cells", "id"),
    [
        ("Twin #bbbb,", "bbbb01"),
        ("Twin <c@x.org>,", "cccc01"),
        ("c@x.org,", "cccc01"),
        ("twin,C @x.org", "cccc01"),
        ("Old Name,0ld", "ada123"),
        ("Child,c@x.org", None),
        ("ada,", None),
    ],
)
def test_a_member_is_named_as_in_a_command_but_never_by_chance(read, cells, id):
    twins = [Account(id=f"{n * 4}01", name="Twin", tag=f"{n}@x.org") for n in "bc"]
    members = [Account(id="ada123", name="Ann Ace", merged_accounts=["0ld"]), *twins]
    past = read(f"date,name,id,place\n2027-01-07,{cells},1")
    if id:
        assert [account.id for account in accounts_of(past, members).values()] == [id]
    else:
        with pytest.raises(BadInput, match="No member is named"):
            accounts_of(past, members)


WORDS = [
    "date",
    "name",
    "place",
    "points",
    "1st",
    "2027-01-07",
    "1/2",
    "0/0/00",
    "Ann",
    "3",
    "-1",
    "",
    '"',
    "Total",
]


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=4), max_size=4))
def test_any_table_is_read_or_refused(read, rows):
    try:
        nights = read("\n".join(map(",".join, rows)), Cells.POINTS).nights
    except BadInput as error:
        assert "past.csv" in str(error)
    else:
        assert all(each.player.name for night in nights for each in night.finishes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[scoring]\nformula = "n - p + 1"', "line 3: scoring.formula: It cannot be"),
        ('[scoring]\nformula = "linear"\npoints = [3, 2]', "line 4: scoring.points: They are a table"),
        ("best = 3", r"line 2: best: .* under \[scoring\]"),
        ('last_date = "03/07/2027"', "line 2: last_date: .* could be the month"),
        ("first_date = 2027-02-01\nlast_date = 2027-01-01", "line 3: last_date: It is before"),
        ("[final]\nplaces = 2", "line 2: final.tournament: It is required"),
    ],
)
def test_a_season_file_is_refused_with_its_line(tmp_path, text, cause):
    (file := tmp_path / "season.toml").write_text(f'name = "League"\n{text}')
    with pytest.raises(BadInput, match=cause):
        read_season_file(file)
