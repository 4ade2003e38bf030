"""A club's year on the real services, which are killed along the way."""

import csv
import json
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from poque.runtime.process.credentials import SERVICES
from tests.cli.organise.field import Field
from tests.cli.organise.test_live import Terminal
from tests.platform import wait_for
from tests.tournament.notices.club_chat import club_chat
from tests.tournament.notices.test_calendar import fetch, read

pytestmark = pytest.mark.full

ROSTER = Path(__file__).parents[2] / "examples" / "club-roster.csv"
QUICK = """game = "holdem"
pace = "fast"
stack = 100
[clock]
turn_seconds = 120
[structure]
level_hands = 1
[[levels]]
blind = 10
big_blind = 20
"""
BUY_IN, FEE, BOUNTY, POOL = 20, 2, 10, 200
NIGHT = f"""[entries]
invited = "{ROSTER}"
no_shows = "remove"
[house_bots]
counts = {{ caller = 1 }}
[prizes]
buy_in = {BUY_IN}
fee = {FEE}
bounty = {BOUNTY}
progressive = true
guarantee = {POOL}
shares = [50, 30, 20]
[season]
name = "League"
"""
SEAT, SATELLITE_BUY_IN = 50, 20
KNOCKOUT, ATTENDANCE, FINALISTS = 1, 2, 6
SEASON = f"""name = "League"
[scoring]
formula = "linear"
knockout = {KNOCKOUT}
attendance = {ATTENDANCE}
[final]
tournament = "Final"
places = {FINALISTS}
entry = "enter"
"""


class PatientTerminal(Terminal):
    """Types a command again while the platform turns it away, as it does until a service is back."""

    def text(self, line, token=None):
        ran = []

        def is_answered():
            ran[:] = self.run(line, token)
            return ran[0] != 1

        try:
            wait_for(is_answered, line, timeout_s=60)
        finally:
            assert ran[0] == 0, (line, ran)
        return ran[1]


class Club:
    def __init__(self, platform, poque):
        self.platform, self.poque, self.killed = platform, poque, Counter()
        poque.text(f"roster import {ROSTER} --tokens tokens.csv")
        rows = csv.DictReader(Path("tokens.csv").read_text("utf-8-sig").splitlines())
        self.ids = {each["name"]: each["id"] for each in poque.json("account list")}
        self.tokens = {self.ids[row["name"]]: row["token"] for row in rows}
        self.heirs, self._played = {}, {}

    def kill(self, *names):
        for name in names:
            pid = self.platform.kill(name)
            wait_for(lambda name=name, pid=pid: self.platform.pid(name) != pid, f"{name} to die")
            self.killed[name] += 1

    def play(self, id, tokens, *, mid_hand=lambda: None, on_place=lambda entry: None):
        """The first player to have a turn thinks until `mid_hand` is done."""
        has_turn, may_act = threading.Event(), threading.Event()

        def strategy(turn):
            has_turn.set()
            may_act.wait()
            return turn.stay()

        field = Field(self.platform, id, tokens, strategy, on_place)
        self.poque.text(f"tournament start {id}")
        wait_for(has_turn.is_set, "the first turn")
        mid_hand()
        may_act.set()
        told = {entry.number: entry.place for entry in field.entries()}
        self.poque.until(f"tournament show {id}", lambda found: found["state"] == "finished")
        self._played[id] = self.results(id)
        assert told == {row["entry"]: row["place"] for row in self.results(id) if not row["bot"]}
        return id

    def next_night(self):
        def is_open(found):
            id = found["next_tournament_id"]
            return id and self.poque.json(f"tournament show {id}")["state"] == "registering"

        return self.poque.until("series show Bounties", is_open)["next_tournament_id"]

    def results(self, id):
        """As they stood at the finish, whatever a void or a merge has done since."""
        return self._played.get(id) or self.poque.json(f"tournament results {id}")["standings"]

    def members_in(self, id):
        rows = [row for row in self.results(id) if not row["bot"]]
        members = {self.heirs.get(row["account_id"], row["account_id"]): row for row in rows}
        assert len(members) == len(rows)
        return members


def season_points(club, nights):
    points = Counter()
    for night in map(club.members_in, nights):
        for member, row in night.items():
            ahead = sum(other["place"] < row["place"] for other in night.values())
            points[member] += len(night) - ahead + KNOCKOUT * row["knockouts"] + ATTENDANCE
    return points


def check_bounties(club, night):
    rows = club.results(night)
    assert sum(row["prize"] for row in rows) == POOL
    assert sum(row["bounties"] for row in rows) == BOUNTY * len(rows)
    record = club.poque.json(f"tournament record {night}")
    put_out = [line["entry"] for line in record if line["kind"] == "knockout"]
    assert sorted(put_out) == sorted(row["entry"] for row in rows if row["place"] > 1)


def check_ledgers(club, prices, voided):
    """Each member's lines are those that the results call for, and with the house's they come to nothing."""
    ledgers = {id: club.poque.json(f"account ledger {id}")["lines"] for id in (*club.tokens, "--house")}
    assert {line["tournament_id"] for lines in ledgers.values() for line in lines} == prices.keys()
    balances = Counter()
    for id, price in prices.items():
        own = {whose: [line for line in its if line["tournament_id"] == id] for whose, its in ledgers.items()}
        assert sum(line["points"] for lines in own.values() for line in lines) == 0
        members = club.members_in(id)
        assert {whose for whose, lines in own.items() if lines} - {"--house"} == members.keys()
        for member, row in members.items():
            due = {kind: -points for kind, points in price.items()} | {"prize": row["prize"]}
            gain = sum(due.values()) + row["bounties"]
            due["void"] = -gain if id == voided else 0
            balances[member] += gain + due["void"]
            lines = [(line["kind"], line["points"]) for line in own[member] if line["points"]]
            assert sum(points for kind, points in lines if kind == "bounty-won") == row["bounties"]
            others = sorted(line for line in lines if line[0] != "bounty-won")
            assert others == sorted(line for line in due.items() if line[1])
    return balances


def test_no_seat_or_point_of_a_clubs_year_is_given_twice(start_platform, monkeypatch, capsys, tmp_path):
    with club_chat() as chat:
        platform = start_platform(environment={"POQUE_NOTICE_URLS": chat.url})
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("POQUE_ADDRESS", platform.address)
        poque = PatientTerminal(monkeypatch, capsys, platform.director_token)
        club = Club(platform, poque)
        everyone, ace, king = [*club.tokens.values()], club.ids["Example Ace"], club.ids["Example King"]

        # The director starts each night early, so that a year passes in a minute.
        first = datetime.now(UTC).replace(hour=19, minute=30, second=0, microsecond=0) + timedelta(days=2)
        weeks = [first + timedelta(weeks=number) for number in range(6)]
        dates = f"first_date = {first.date()}\nlast_date = {weeks[-1].date()}\nskip = [{weeks[4].date()}]"
        rest = f'[schedule]\nstart = "{weeks[-1].date()} 21:00"\n[entries]\ninvitation_only = true'
        final = poque.create("Final", f"{QUICK}{rest}\n[prizes]\nbuy_in = {SEAT}")["id"]
        Path("season.toml").write_text(SEASON)
        poque.text("season create season.toml")
        poque.create("Bounties", f'{QUICK}{NIGHT}[schedule]\ncron = "30 19 * * {first:%w}"\n{dates}')
        wait_for(lambda: "Registration is open: Bounties" in chat.titles, "the first notice")
        events = read(fetch(poque.json("calendar", everyone[0])["url"])[2])
        assert sorted((each.dtstart.value, each.summary.value) for each in events) == [
            *((week, "Cancelled: " * (week == weeks[4]) + "Bounties") for week in weeks),
            (weeks[-1].replace(hour=21, minute=0), "Final"),
        ]

        nights = [club.play(club.next_night(), everyone, mid_hand=lambda: club.kill("table", "dealer"))]
        poque.text('account rename "Example King" "Example Monarch"')

        # One member has lost their token, and plays a night on a second account.
        night, second = club.next_night(), poque.json('account create "E. Ace"')
        poque.text(f'tournament add-player {night} "E. Ace"')
        tokens = [*(club.tokens | {ace: second["token"]}).values()]
        nights.append(club.play(night, tokens, mid_hand=lambda: club.kill("gateway", "evaluator", "bots")))
        poque.text('account merge "E. Ace" "Example Ace"')
        club.heirs[second["id"]] = ace

        voided = club.play(club.next_night(), everyone[1:], mid_hand=lambda: club.kill("redis"))
        poque.text(f'tournament void {voided} --reason "A marked pack"')
        club.kill("tournament", "archive")

        # The service dies as the first winner hears of their seat, which is when it sets out to give them.
        rest = f'[prizes]\nbuy_in = {SATELLITE_BUY_IN}\n[satellite]\ntarget = "Final"'
        club.next_night()
        satellite, once = poque.create("Satellite", QUICK + rest)["id"], threading.Lock()

        def on_place(entry):
            if entry.won_seat and once.acquire(blocking=False):
                club.kill("tournament")

        club.play(satellite, everyone, on_place=on_place)
        seats = poque.until(
            f"tournament seats {satellite}",
            lambda found: {each["state"] for each in found["won"]} == {"given"},
        )["won"]
        seated = sorted(each["account_id"] for each in seats)
        assert once.locked() and seated == sorted(club.members_in(final))

        # The season ends during its last night, so the service must call the leaders by itself, afterwards.
        nights.append(
            club.play(club.next_night(), everyone, mid_hand=lambda: poque.text("season end League"))
        )
        club.kill("tournament")
        poque.until("season show League", lambda found: found["finalists"])
        club.kill("redis", "tournament")
        poque.until("season show League", lambda found: not found["final_pending"])
        # Ending it again calls them again.
        poque.text("season end League")
        shown = poque.until("season show League", lambda found: not found["final_pending"])

        points = season_points(club, nights)
        least = sorted(points.values(), reverse=True)[FINALISTS - 1]
        leaders = {member for member in points if points[member] >= least}
        assert sorted(each["account_id"] for each in shown["finalists"]) == sorted(leaders)
        assert club.members_in(final).keys() == leaders | {*seated}
        club.play(final, [club.tokens[member] for member in leaders | {*seated}])
        wait_for(lambda: "Results: Final" in chat.titles, "the final's results")

    assert club.killed.keys() == {*SERVICES, "redis"}
    for night in (*nights, voided):
        check_bounties(club, night)
    prices = {id: {"buy-in": BUY_IN, "fee": FEE, "bounty": BOUNTY} for id in (*nights, voided)}
    prices |= {satellite: {"buy-in": SATELLITE_BUY_IN}, final: {"buy-in": SEAT}}
    balances = check_ledgers(club, prices, voided)

    season = poque.json("season standings League")
    assert [night["tournament_id"] for night in season["nights"]] == nights
    rows = {row["account_id"]: row for row in season["standings"]}
    assert {id: (row["points"], row["played"], row["balance"]) for id, row in rows.items()} == {
        id: (points[id], len(nights), balances[id]) for id in club.tokens
    }
    assert (rows[king]["name"], rows[ace]["name"]) == ("Example Monarch", "Example Ace")

    # A notice comes again only if the service or Redis dies just as it is taken.
    notices = [json.dumps(notice) for notice in chat.notices]
    assert len(notices) - len({*notices}) <= club.killed["tournament"] + club.killed["redis"]
    assert {"Results: Bounties", "Results: Satellite"} < {*chat.titles}
    [told] = [notice["message"] for notice in chat.notices if notice["title"] == "Results: Final"]
    assert all(f"Place {row['place']}: {row['name']}" in told for row in club.results(final))
