"""A hostile name and a hostile line of chat stay text in every list and export."""

import csv
import io
import shlex
from pathlib import Path

from tests.cli.organise.test_live import poque  # noqa: F401 (a fixture)
from tests.cli.organise.test_seasons import QUICK

TEXT = '=cmd|x!A1 [red]<b>@everyone,"a";b'
UNSEEN = "\x1b[31m\r\n\u202e"


def test_hostile_text_is_shown_as_it_is_and_obeyed_nowhere(poque, platform):  # noqa: F811
    def shown(line):
        status, out, err = poque.run(line)
        assert status == 0, err
        assert all(each.isprintable() for each in (out + err).splitlines()) and "\x1b" not in out + err, line
        return out

    (member, token), (other, _) = platform.player("Hostile"), platform.player("Harmless")
    assert "control" in poque.refusal(f"account rename {member.id} {shlex.quote(TEXT + UNSEEN)}")
    shown(f"account rename {member.id} {shlex.quote(TEXT)}")
    Path("season.toml").write_text(f"name = '{TEXT}'")
    season = poque.json("season create season.toml")["id"]
    rest = f"season = '{TEXT}'\n{QUICK}[prizes]\nbounty = 2\n[schedule]\ncron = '@yearly'"
    created = poque.create(TEXT, rest)
    night, series = created["id"], created["series_id"]
    reason = f"--reason {shlex.quote(TEXT + UNSEEN)}"
    for each in (member, other):
        shown(f"tournament add-player {night} {each.id} {reason}")
    poque.text(f"chat say {night} {shlex.quote(TEXT + UNSEEN)}", token)
    assert TEXT in shown(f"tournament roll-call {night}")
    shown(f"tournament start {night}")
    poque.until(f"account record {member.id}", lambda found: found["played"] == 1)
    shown(f"series skip {series} {reason}")
    shown(f"season adjust {season} {member.id} 1 {reason}")
    shown(f"account adjust {member.id} 1 {reason}")

    exports = (
        f"tournament results {night}",
        f"series standings {series}",
        f"season standings {season}",
        f"account record {member.id}",
        f"account ledger {member.id}",
        f"chat export {night}",
    )
    others = ("account list", "season list", "ratings --limit 100000", f"chat read {night}")
    records = (f"tournament record {night}", f"season record {season}", f"series show {series}")
    for line in (*exports, *others, *records):
        assert TEXT in shown(line), line
    for line in exports:
        rows = [*csv.reader(io.StringIO(shown(f"{line} --csv")))]
        hostile = [cell for row in rows for cell in row if "cmd" in cell]
        assert hostile and all(TEXT in cell and not cell.startswith("=") for cell in hostile), line
        assert len({*map(len, rows)}) == 1, line
    shown(f"series end {series}")
