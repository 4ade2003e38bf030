"""What the words at the top of a list mean, and what the cells under them look like."""

import re
import unicodedata
from functools import lru_cache

# Without accents, spaces or punctuation. Of two columns that could be the name, the earlier word here wins.
_WORDS = {
    "name": """fullname name playername playersname names playernames displayname membername
        studentname participantname entrantname yourname yourfullname realname firstandlastname
        firstlastname lastfirst lastnamefirstname firstnamelastname nameandsurname contactname
        attendeename whatisyourname nameofplayer nameofmember nameofstudent nameofparticipant
        employeename nom nomcomplet nomprenom nometprenom nombre nombrecompleto nombreyapellidos nome
        nomecompleto naam namn navn nimi imieinazwisko adsoyad имя фио όνομα ονοματεπώνυμο 名前 氏名
        姓名 名字 이름 성명 الاسم שם नाम player players member members student students participant
        participants entrant entrants attendee attendees person people competitor contestant roster
        spieler spielername teilnehmer mitglied joueur joueurs jugador jugadores giocatore jogador
        speler игрок участник botname screenname nickname nick handle username user alias teamname""",
    "first": """firstname first firstnames givenname givennames given forename forenames christianname
        fname namefirst namegiven firstnm vorname prenom voornaam fornamn fornavn imie 名""",
    "middle": "middlename middlenames middle middleinitial namemiddle tussenvoegsel",
    "last": """lastname last surname surnames familyname family secondname lname namelast namefamily
        namesurname lastnm nachname familienname nomdefamille apellido apellidos cognome sobrenome
        apelido achternaam efternamn etternavn nazwisko фамилия 姓""",
    "email": "email emailaddress emails mail emailadresse courriel correo correoelectronico",
    "id": """id memberid playerid studentid userid membernumber memberno membershipnumber studentnumber
        studentno idnumber mitgliedsnummer tag""",
    "bot": "bot isbot robot",
    # These differ from row to row even when one player is listed twice.
    "counter": "# no nr num row line timestamp",
    "other": """number phone telephone tel mobile club team city town country address notes note
        comment comments paid rating seed age joined date class group section type status points seat
        table""",
}
NAMING = ("name", "first", "last")

_EMAIL = r"[^\s@,;<>()]+@[^\s@,;<>()]+\.[^\s@,;<>()]+"
EMAIL = re.compile(_EMAIL)
NAME_AND_EMAIL = re.compile(rf"([^,;]+?) (?:- )?[<(]?({_EMAIL})[>)]?[,;]?")
_FIGURE = re.compile(r"[\W\d_]*|[A-Za-z]{1,3}-?\d{3,}|[\d-]+T[\d:.+Z-]+|https?://\S+")
YES = ("yes", "y", "true", "1", "x", "bot", "ja", "oui", "si", "wahr", "vrai", "✓", "✔")
NO = ("no", "n", "false", "0", "", "-", "human", "person", "nein", "non", "falsch", "faux")

_SURE_TITLE = re.compile(
    r"\b(roster|players|members|entrants|participants|attendees|sign.?ups?|tournament"
    r"|(player|member|class|guest) list|(club|poker) night|exported|generated)\b|:$",
    re.IGNORECASE,
)
_LIKELY_TITLE = re.compile(
    r"\b(list|club|poker|night|league|season|cup|open|contest|draw|class|course"
    r"|report|updated|(19|20)\d\d)\b",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r"((grand )?total|count|sum)( (players|members|entrants))?( ?[:=]? ?\d+( \w+)?|:)?"
    r"|\(?\d+ (players|members|entrants|rows)( in all| total)?\)?",
    re.IGNORECASE,
)


def _bare(word: str) -> str:
    letters = unicodedata.normalize("NFKD", re.sub(r"\(.*\)", "", word).casefold())
    return "#" if word == "#" else "".join(letter for letter in letters if letter.isalnum())


_MEANINGS = {
    _bare(word): (kind, rank) for kind, words in _WORDS.items() for rank, word in enumerate(words.split())
}


@lru_cache(maxsize=1024)
def meaning(heading: str) -> tuple[str, int]:
    """The kind of column that a heading names, or "", and its rank among that kind's words."""
    # Brackets hold an aside, except in such as "Name (first)".
    part = _meaning_of(_bare(heading.replace("(", " ")))
    return part if part[0] in ("first", "middle", "last") else _meaning_of(_bare(heading))


def _meaning_of(bare: str) -> tuple[str, int]:
    unowned = re.sub(r"^(player|member|student|participant|attendee|your)s?", "", bare)
    return _MEANINGS.get(bare) or _MEANINGS.get(unowned, ("", 0))


def header_score(cells: list[str]) -> int:
    """How many known headings a row has, if one of them is for names and nothing in it is plainly data."""
    kinds = [meaning(cell)[0] for cell in cells]
    if not any(kind in NAMING for kind in kinds) or any(EMAIL.fullmatch(cell) for cell in cells):
        return 0
    return sum(map(bool, kinds))


def is_data(cell: str) -> bool:
    """Whether it is an address, a number, a date or a tick, and so no name."""
    return bool(EMAIL.fullmatch(cell) or _FIGURE.fullmatch(cell)) or cell.casefold() in (*YES, *NO)


def is_title(text: str, *, set_apart: bool) -> bool:
    return bool(_SURE_TITLE.search(text) or (set_apart and _LIKELY_TITLE.search(text)))


def is_total(cells: list[str]) -> bool:
    return bool(_TOTAL.fullmatch(cells[0])) and all(_FIGURE.fullmatch(cell) for cell in cells[1:])
