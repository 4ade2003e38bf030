import csv
import io
import unicodedata

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poque.errors import BadInput
from poque.inputs.roster import Player, parse_roster, read_roster

PARTS = [("Ann", "Ace"), ("José", "Núñez"), ("Šárka", "O’Cœur"), ("Mary Jo", "van Knave")]
NAMES = [f"{first} {last}" for first, last in PARTS]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        file = tmp_path / "roster.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(file, **options)

    return read


def names(roster):
    return [player.name for player in roster.players]


def lines(pattern):
    return "".join(
        pattern.format(first=first, last=last, name=f"{first} {last}", n=n, email=f"p{n}@example.org") + "\n"
        for n, (first, last) in enumerate(PARTS, 1)
    )


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


LAYOUTS = {
    "plain list": lines("{name}"),
    "one heading": "Name\n" + lines("{name}"),
    "heading in capitals": " PLAYER \n" + lines("  {name}  "),
    "heading with empty columns": "Name,,\n" + lines("{name},,"),
    "name second": "E-mail,Full Name\n" + lines("{email},{name}"),
    "semicolons": "name;notes\n" + lines("{name};late, but paid, twice"),
    "stated separator": "sep=;\nname;id\n" + lines("{name};{n}"),
    "tabs": "id\tplayer_name\n" + lines("{n}\t{name}"),
    "all quoted": '"Name", "Email"\n' + lines('"{name}", "{email}"'),
    "two columns": "First Name,Last Name\n" + lines("{first},{last}"),
    "two columns turned": "SURNAME;email;forename\n" + lines("{last};{email};{first}"),
    "two columns and the whole": "first,last,name\n" + lines("{first},{last},{name}"),
    "two columns and a nickname": "nickname,first,last\n" + lines("x{n},{first},{last}"),
    "german": "Name;Vorname\n" + lines("{last};{first}"),
    "french": "Prénom;Nom\n" + lines("{first};{last}"),
    "spanish": "Nombre,Apellidos\n" + lines("{first},{last}"),
    "a form's answers": "Timestamp,What is your name?\n" + lines("2027/01/0{n} 10:00,{name}"),
    "player numbers": "Player,Nickname\n" + lines("{n},{name}"),
    "team name beside the name": "Team name,Name\n" + lines("Reds,{name}"),
    "title": "Spring, 2027\n\nname,email\n" + lines("{name},{email}"),
    "title from a spreadsheet": "Riverside;;\n;;\nNo;Name;Paid\n" + lines("{n};{name};yes"),
    "title that is a heading": "Players\nName\n" + lines("{name}"),
    "title over one heading": "Riverside\nPlayer\n" + lines("{name}"),
    "title over a plain list": "Thursday poker\n\n" + lines("{name}"),
    "title with a colon": "Coming on Thursday:\n" + lines("{name}"),
    "title and no header": "Spring cup\n" + lines("{name},{email}"),
    "title with a comma": "Club night, 2027\n" + lines("{name}"),
    "title that could head the wrong column": "Players;\n" + lines("{n};{name}"),
    "title and heading alike": "Members\nPlayer\n" + lines("{name}"),
    "empty rows": "\n\nname,email\n,\n" + lines("{name},{email}\n \n,"),
    "empty rows in a plain list": lines("{name}\n"),
    "unfilled lines of a form": "#,Name,Paid\n" + lines("{n},{name},TRUE") + "5,,FALSE\n6,,\n",
    "total": "name,paid\n" + lines("{name},10") + "Total,40\n",
    "count": lines("{name}") + "\n4 players\n",
    "header again": "name,id\n" + lines("{name},7{n}\nNAME,ID"),
    "remarks": "# who is coming, so far\n" + lines("{name}"),
    "no header, address second": lines("{name},{email}"),
    "no header, address first": lines("{email};{name}"),
    "no header, numbered": lines("{n}\t{name}"),
    "no header, with a club": lines("{name},North End"),
    "header that we do not know": "Pelaaja,Osoite\n" + lines("{name},{email}"),
    "heading of another kind": "Team\n" + lines("{name}"),
    "numbered list": lines("{n}. {name}"),
    "bullets": lines("- {name}"),
    "from a mail program": lines("{name} <{email}>"),
    "markdown": "```\n| Name | Club |\n|---|---|\n" + lines("| {name} | North |") + "```\n",
    "odd spaces": "name\n" + lines("\u200b{first}\xa0 {last}\u200e"),
    "separate accents": unicodedata.normalize("NFD", lines("{name}")),
    "note over two lines": "name,note\n" + lines('{name},"one, and\ntwo"'),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_reads_as_a_clean_list(read, layout):
    assert names(read(LAYOUTS[layout])) == NAMES


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_list_in_two_encodings_is_never_taken_for_utf(mark):
    mixed = mark + "Ann\nJosé\n".encode() + "Zoë\n".encode("cp1252")
    assert parse_roster(mixed, "club.csv").encoding == "windows-1252"
    with pytest.raises(BadInput, match="line 3: It is not text in utf-8"):
        parse_roster(mixed, "club.csv", encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_encoding_and_line_end_reads_the_same(read, encoding, line_end):
    for layout in ("plain list", "two columns turned", "french"):
        assert names(read(LAYOUTS[layout].replace("\n", line_end).encode(encoding))) == NAMES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_other_scripts_are_kept(read, encoding):
    people = ["李明", "Иван Туз", "محمد علي", "Νίκος", "देवी", "Nguyễn Văn An", "김 민준"]
    assert names(read("\n".join(people).encode(encoding))) == people


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("windows-1251", "Иван Туз"), ("mac-roman", "Renée"), ("shift_jis", "山田太郎"), ("utf-16-be", "José")],
)
def test_any_other_encoding_is_read_when_it_is_named(read, encoding, name):
    roster = read(f"Ann\r\n{name}\r\n".encode(encoding), encoding=encoding)
    assert (names(roster), roster.encoding) == (["Ann", name], encoding)


def test_a_named_encoding_that_does_not_fit_is_refused(read):
    with pytest.raises(BadInput, match="line 2: It is not text in utf-8"):
        read("Ann\nJosé\n".encode("cp1252"), encoding="UTF8")


@pytest.mark.parametrize(
    "name", ["Ace, Ann", "Sam Ace, Jr.", '"Doc" Ace', "Nick", "=SUM(A1)", "[red]x", "007", "NA", "#1 fan"]
)
def test_odd_names_stay_as_they_are(read, name):
    assert names(read(f"Bob King\n{name}\nCy Queen\n")) == ["Bob King", name, "Cy Queen"]
    out = io.StringIO()
    csv.writer(out).writerows([["name", "email"], [name, "a@example.org"]])
    assert names(read(out.getvalue())) == [name]
    assert names(read(workbook(Sheet=[["Name"], [name]]))) == [name]


def test_escape_codes_are_taken_out_of_a_name(read):
    assert names(read("\x1b[31mAnn\x1b[0m\x07\nB\u202eob\n")) == ["Ann", "Bob"]


def test_a_workbook_reads_as_its_csv_does(read):
    rows = [["Spring"], [], [None, "Last name", "First name", "ID"]]
    rows += [[None, last, first, 70.0 + n] for n, (first, last) in enumerate(PARTS)]
    roster = read(workbook(Notes=[["Bring chairs"]], Players=rows))
    assert roster.players == [Player(name, str(70 + n)) for n, name in enumerate(NAMES)]
    assert roster.notes == ["Row 1 is taken for a title: Spring"]


def test_two_sheets_of_players_need_a_choice(read):
    book = workbook(Spring=[["name"], ["Ann"]], Autumn=[["name"], ["Bob"]])
    with pytest.raises(BadInput, match="'Spring' and 'Autumn'"):
        read(book)
    assert names(read(book, sheet="autumn")) == ["Bob"]
    with pytest.raises(BadInput, match="Did you mean 'Autumn'"):
        read(book, sheet="Autum")


@pytest.mark.parametrize(
    ("content", "tags"),
    [
        ("name,email\nAnn,a@x.org\nANN,b@x.org\n", ["a@x.org", "b@x.org"]),
        ("name,email,born\nAnn,a@x.org,1961\nAnn,a@x.org,1990\n", ["1961", "1990"]),
        ("id,name\n1,Ann\n2,Ann\n", ["1", "2"]),
        ("name,a,b\nAnn,x,p\nAnn,x,q\nAnn,y,p\n", ["x p", "x q", "y p"]),
        ("id,name\n1,Ann\n2,Bob\n", ["", ""]),
    ],
)
def test_another_column_tells_equal_names_apart(read, content, tags):
    assert [player.tag for player in read(content).players] == tags


def test_a_column_marks_the_bots(read):
    assert [player.bot for player in read("name,Bot?\nAnn,\nDeep,Yes\n").players] == [False, True]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ann\nBob\n\nann \n", "line 4: 'ann' is also on line 1"),
        ("O'Ace\nO’Ace\n", "line 2: 'O’Ace' is also on line 1"),
        ("name,club\nAnn,North\nAnn,north\n", "line 3: 'Ann' is also on line 2"),
        ("name,email\nAnn,a@x.org\nAnn,\n", "line 3: 'Ann' is also on line 2"),
        ("Timestamp,name\n10:01,Ann\n10:02,Ann\n", "line 3: 'Ann' is also on line 2"),
        ("Ann,Ace\nBob,King\n", "line 1: There is no header to say whether 'Ann' and 'Ace'"),
        ("Ann Ace\nBob King, Cy Queen\nDi Knave\n", "line 2: Is 'Bob King, Cy Queen' one name"),
        ("Thursday poker\nAnn\nBob\n", "line 1: Is 'Thursday poker' a title or a player"),
        ("Riverside\nAnn,a@x.org\nBob,b@x.org\n", "line 1: Is 'Riverside' a title or a player"),
        ("Ann\nBob\nPlayer\nCy\n", "line 3: Is 'Player' a heading or a player"),
        ("name,email\nAce, Ann,a@x.org\n", "line 2: It has 3 cells, and the header on line 1 has 2"),
        ("name,email\nBob,b@x.org\nAce, Ann,\n", "line 3: It has 3 cells"),
        ("name,email\nAnn;a@x.org\n", "line 2: It has ';' where the header has ','"),
        ("name,email\n,a@x.org\n", "line 2: There is no name for 'a@x.org'"),
        ("name,email\na@x.org,Ann\n", "line 2: 'a@x.org' is where the name should be"),
        ('name,email\n"Ann,a@x.org\nBob,b@x.org\n', "line 2: A quotation mark"),
        ('name,email\n"Ann,a@x.org\n"Bob",b@x.org\n', "line 2: A quotation mark"),
        ("name,name\nAnn,Bob\n", "line 1: Two columns are headed 'name'"),
        ("email,phone\na@x.org,555 0100\n", "line 1: No column holds names"),
        ("name,bot\nAnn,perhaps\n", "line 2: The bot column takes yes or no"),
        ("Ann\n" + "x" * 65, "line 2: A name may have 64 characters"),
        ("Ann\nИван Туз\n".encode("cp1251"), "It does not look like text in UTF-8.*--encoding"),
        ("Ann\nBob\n".encode("utf-32-le"), "line 1: It has a zero byte.*--encoding"),
        ("Ann\nRen\ufffde\n", "line 2: A letter .* was lost"),
        (workbook(S=[["name", "id"], [None, "A1234"]]), "sheet 'S', row 2: There is no name"),
        (workbook(S=[["name"], ["Ann"]])[:-40], "is not an xlsx workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old or password-protected"),
        ('[{"name": "Ann"}]', "HTML, XML or JSON"),
        ("name,email\n", "It lists no players"),
        ("", "It lists no players"),
    ],
    ids=lambda value: value[:50] if isinstance(value, str) else "bytes",
)
def test_what_is_ambiguous_or_wrong_is_refused_with_its_line(read, content, message):
    with pytest.raises(BadInput, match=rf"roster\.csv.*{message}"):
        read(content)


def test_the_largest_roster_is_read_and_a_larger_one_refused(read):
    largest = "name,email\n" + "".join(f"P {n},p{n}@x.org\n" for n in range(20_000))
    assert len(read(largest).players) == 20_000
    with pytest.raises(BadInput, match="line 20002: A roster may have at most 20,000"):
        read(largest + "One More,m@x.org\n")


PIECES = [
    *'\n\n\n,,;\t"| #-',
    "name",
    "first",
    "last",
    "Ann",
    "Bob K",
    "a@x.org",
    "1",
    "é",
    "\x1b",
    "Players",
    "bot",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join).map(str.encode) | st.binary(max_size=40))
def test_any_file_is_read_or_refused(tmp_path_factory, content):
    file = tmp_path_factory.getbasetemp() / "any.csv"
    file.write_bytes(content)
    try:
        players = read_roster(file).players
    except BadInput as error:
        assert "any.csv" in str(error)
    else:
        assert players and len({player.identity for player in players}) == len(players)
        assert all(0 < len(player.name) <= 64 and "\x1b" not in player.name for player in players)


@pytest.mark.parametrize(
    "header",
    [
        "player_id,name_first,name_last",
        "id,Name (First),Name (Last)",
        "#,Name: Given,Name: Family",
        "no,player_name_first,player_name_last",
    ],
)
def test_a_heading_may_have_the_word_name_before_its_part(read, header):
    players = read(f"{header}\n1,Ann,Example\n2,Bob,Sample\n").players
    assert players == [Player("Ann Example"), Player("Bob Sample")]


@pytest.mark.parametrize(
    "cell", ["n/a", "N.A.", "#N/A", "none", "-", "?", "(no e-mail)", "TBC", "none@none.com"]
)
def test_a_word_for_no_address_is_no_tag(read, cell):
    players = read(f"name,email\nAnn,{cell}\nBob,na@x.org\nBob,{cell}\n").players
    assert [player.tag for player in players] == ["", "na@x.org", ""]
