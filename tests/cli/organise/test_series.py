"""A series' nights from the command line, against a live platform."""

from pathlib import Path

import redis

from poque.runtime.process.credentials import read_credentials
from poque.runtime.redis.keys import ACCOUNT_CHANGES_KEY
from poque.tournament.keys import ACCOUNT_CHANGES_FOLLOWED
from tests.cli.organise.test_live import poque  # noqa: F401 (a fixture)
from tests.cli.organise.test_seasons import QUICK
from tests.platform import wait_for

FILE = 'game = "bluff"\n{top}\n[schedule]\nzone = "Europe/London"\n{schedule}\n'
WEEKLY = 'cron = "0 {} * * THU"\nfirst_date = 2091-03-15\nlast_date = 2091-04-05\nskip = [2091-03-29]'


def write(name, schedule, top=""):
    Path("event.toml").write_text(f'name = "{name}"\n' + FILE.format(top=top, schedule=schedule))


def test_skips_and_moves_outlast_an_edit_and_are_shown(poque):  # noqa: F811
    def nights():
        return [
            (each["state"], each["due_time"][5:16]) for each in poque.json("series show Spring")["nights"]
        ]

    write("Spring", WEEKLY.format(19))
    starts = poque.json("tournament check event.toml")["starts"]
    assert starts == ["2091-03-15T19:00:00+00:00", "2091-03-22T19:00:00+00:00", "2091-04-05T19:00:00+01:00"]
    poque.text("tournament create event.toml")
    assert "is cancelled, and its buy-ins have gone back" in poque.run("series skip Spring --reason Snow")[2]
    poque.text("tournament edit Spring event.toml")
    write("Spring", 'start = "2091-03-23 18:00"')
    poque.text("tournament edit Spring event.toml")
    write("Spring", WEEKLY.format(20), "stack = 500")
    assert poque.json("series edit Spring event.toml")["next_start_time"] == "2091-03-23T18:00:00Z"
    assert poque.json("tournament show Spring")["settings"]["stack"] == 500
    assert nights() == [
        ("skipped", "03-15T20:00"),
        ("open", "03-23T18:00"),
        ("skipped", "03-29T19:00"),
        ("planned", "04-05T19:00"),
    ]
    shown = poque.text("series show Spring")
    assert "Snow" in shown and "moved from Thu 2091-03-22 20:00 GMT" in shown

    assert "no night to come on 2091-03-16. Did you mean 2091-03-22?" in poque.refusal(
        "series skip Spring 2091-03-16"
    )
    poque.text('series skip Spring "23 March 2091"')
    assert "is cancelled" in poque.run("series unskip Spring")[2]
    poque.text("series unskip Spring 2091-03-29")
    assert [state for state, _ in nights()] == ["open", "skipped", "planned", "planned"]
    poque.text("series end Spring")
    assert nights() == [("cancelled", "03-15T20:00")]


def test_a_revoked_member_is_left_out_of_the_nights_that_open_later(poque):  # noqa: F811
    for name in ("Stayer", "Lapsed"):
        poque.text(f"account create {name}")
    write("Rostered", f'{WEEKLY.format(19)}\n[entries]\nroster = ["Stayer", "Lapsed"]')
    poque.text("tournament create event.toml")
    poque.text("account revoke Lapsed")
    night = poque.json("series skip Rostered")["next_tournament_id"]
    assert poque.json(f"tournament show {night}")["counts"]["entrants"] == 1
    assert "Lapsed is on the roster, and is left out" in poque.text(f"tournament record {night}")
    poque.text("series end Rostered")


def test_registrations_come_back_with_their_night_by_the_accounts_as_they_are_now(poque, platform):  # noqa: F811
    def entered(night):
        return [line["entry"]["name"] for line in poque.json(f"tournament roll-call {night}")["lines"]]

    players = [platform.player(name) for name in ("First", "Gone", "Second")]
    write("Undone", WEEKLY.format(19))
    night = poque.json("tournament create event.toml")["id"]
    for _, token in players[:2]:
        poque.text(f"tournament register {night}", token)
    night = poque.json("series skip Undone")["next_tournament_id"]
    poque.text(f"tournament register {night}", players[2][1])
    poque.text(f"account rename {players[0][0].id} Foremost")
    poque.text(f"account retire {players[1][0].id}")
    assert entered(poque.json("series unskip Undone")["next_tournament_id"]) == ["Foremost"]
    assert entered(poque.json("series skip Undone")["next_tournament_id"]) == ["Second"]
    assert [poque.json(f"account show {each.id}")["balance"] for each, _ in players] == [0, 0, -10]
    poque.text("series end Undone")


def test_a_token_that_is_revoked_after_the_night_opened_counts_at_the_start(poque, platform):  # noqa: F811
    _, id = (platform.player(name)[0].id for name in ("Keen", "Lapsing"))
    night = poque.create("Open", 'game = "bluff"\n[entries]\nroster = ["Keen", "Lapsing"]')["id"]
    poque.text(f"account revoke {id}")
    # Once the tournament service has followed every change of an account.
    password = read_credentials(platform.operator_file).redis_password
    with redis.Redis.from_url(platform.redis_url, username="operator", password=password) as stored:
        assert stored.lindex(ACCOUNT_CHANGES_KEY, -1) == id.encode()
        changes = stored.llen(ACCOUNT_CHANGES_KEY)
        wait_for(lambda: int(stored.get(ACCOUNT_CHANGES_FOLLOWED) or 0) >= changes, "the news")
    assert "needs 2 entrants, and has 1" in poque.refusal(f"tournament start {night}")
    poque.text(f"tournament cancel {night}")


def test_a_member_who_has_gone_is_not_put_back(poque, platform):  # noqa: F811
    night = poque.create("Missed", 'game = "bluff"\n[entries]\nno_shows = "remove"')["id"]
    retired, erased, merged, heir, able = (platform.player(f"Absent {n}")[0].id for n in range(5))
    for id in (retired, erased, merged, able):
        poque.text(f"tournament add-player {night} {id}")
        poque.text(f"tournament remove-no-show {night} {id}")
    poque.text(f"tournament add-player {night} {heir}")
    for line in (f"retire {retired}", f"erase {erased} --yes", f"merge {merged} {heir}"):
        poque.text(f"account {line}")
    for number, cause in enumerate(("has retired", "was erased", "was merged"), 1):
        assert cause in poque.refusal(f"tournament put-back {night} {number}")
    poque.text(f"tournament put-back {night} 4")
    assert poque.json(f"tournament show {night}")["counts"]["entrants"] == 2
    poque.text(f"tournament cancel {night}")


def test_creating_twice_gives_a_warning_until_the_first_is_over(poque):  # noqa: F811
    def warning(name, schedule):
        write(name, schedule)
        status, _, said = poque.run("tournament create event.toml")
        assert status == 0
        return said

    assert not warning("Again", "")
    poque.text("tournament cancel Again")
    assert not warning("Again", "when_full = true\nreopen = true")
    series = poque.json("series show Again")["id"]
    assert "when full" in poque.text("series show Again")
    assert f"also the name of the series {series}. " in warning("again", WEEKLY.format(19))
    assert not warning("Once more", "")
    assert "also the name of the tournament" in warning("Once more", "")


def test_between_two_nights_a_name_means_the_one_that_fits(poque, platform):  # noqa: F811
    both, played, coming = (platform.player(f"Between {n}")[0].id for n in range(3))
    series = poque.create("Between", f"{QUICK}[schedule]\n{WEEKLY.format(19)}")["series_id"]
    last, following = f"{series}-1", f"{series}-2"
    for id in both, played:
        poque.text(f"tournament add-player {last} {id}")
    poque.text(f"chat say {last} Welcome --to tournament")
    poque.text(f"tournament start {last}")
    poque.until(f"tournament show {last}", lambda found: found["state"] == "finished")
    poque.until(f"series show {series}", lambda found: found["next_tournament_id"] == following)
    for id in both, coming:
        poque.text(f"tournament add-player {following} {id}")

    for command in "read", "export":
        _, out, err = poque.run(f"chat {command} Between")
        assert "Welcome" in out and last in err
    asked = poque.refusal(f"tournament disqualify Between {both} --reason Marked")
    assert last in asked and following in asked
    assert "--reason" in poque.refusal(f"tournament disqualify Between {played}")
    assert poque.json(f"tournament disqualify Between {played} --reason Marked")["tournament_id"] == last
    assert poque.json(f"tournament disqualify Between {coming}")["tournament_id"] == following
    poque.text(f"tournament add-player Between {coming}")
    assert "is taken back" in poque.text(f"tournament record {following}")
    poque.text("series skip Between")
    lines = poque.json(f"account ledger {coming}")["lines"]
    assert [line["reason"] for line in lines if line["kind"] == "refund"] == [
        "The tournament was cancelled: It is skipped.",
        "The director disqualified the player.",
    ]
    poque.text("series end Between")
