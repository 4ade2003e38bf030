"""The commands of docs/organising.md, run in order as they are written, with every tournament played out."""

import csv
import re
import runpy
import shlex
import shutil
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.cli.organise.field import Field
from tests.cli.organise.test_live import Terminal
from tests.tournament.notices.club_chat import club_chat

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "organising.md").read_text("utf-8")
COMMANDS = [
    shlex.split(line, comments=True)[1:]
    for block in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    for line in block.splitlines()
    if line
]
# Programs, which no command of the organiser's reads. tests/e2e/test_outside_bots.py runs the last.
PROGRAMS = {"agent", "bot.py", "learner.py", "node-bot"}
# Its recipe has a page of its own, which test_contest.py runs.
CONTEST = {"league.toml"}


def test_every_example_is_in_a_recipe_and_is_read_by_its_commands():
    examples = {path.name for path in (ROOT / "examples").glob("[!._]*")}
    assert set(re.findall(r"\]\(\.\./examples/([^)]+)\)", PAGE)) == examples
    read = {Path(words[-1]).name for words in COMMANDS if words[1:2] in (["create"], ["import"])}
    read |= {Path(words[2]).name for words in COMMANDS if words[:2] == ["roster", "import"]}
    assert examples - read == PROGRAMS | CONTEST


def hurried(text):
    """The same event at fast pace, with steep levels of one hand, and no start due during the test."""
    later = datetime.now(UTC).date() + timedelta(days=2)
    for setting, quick in (
        (r"(pace|minutes|break_every|rise) = .*", ""),
        (r"level_(minutes|hands) = .*", "level_hands = 1\nrise = 4"),
        (r"cron = .*", rf"\g<0>\nfirst_date = {later}"),
    ):
        text = re.sub(f"^{setting}", quick, text, flags=re.MULTILINE)
    # An offer of a rebuy or an add-on lasts a turn, and these players answer none.
    clock = "clock.turn_seconds = 1\n" if "[rebuys]" in text else ""
    return f'pace = "fast"\n{clock}{text}'


def play(platform, poque, name, team):
    """Stands for the players of a night, and for its start if that would come by the clock."""
    night = poque.json(f"tournament show {shlex.quote(name)}")
    id, entries = night["id"], night["settings"]["entries"]
    rows = csv.DictReader(Path("tokens.csv").read_text("utf-8-sig").splitlines())
    tokens = {row["name"]: row["token"] for row in rows}
    if name == "Club final":
        shown = poque.until('season show "Club league"', lambda found: not found["final_pending"])
        tokens = {each["name"]: tokens[each["name"]] for each in shown["finalists"]}
    if name == "Bot contest":
        field = Field(platform, id, [team], runpy.run_path("examples/bot.py")["play"])
    else:
        field = Field(platform, id, [*tokens.values()][: entries["most"]])
    if (short := entries["least"] - len(tokens)) > 0:
        poque.text(f"tournament add-bots {id} {short}")
    if len(tokens) < entries["most"]:
        poque.text(f"tournament start {id}")
    assert all(entry.place for entry in field.entries())
    poque.until(f"tournament show {id}", lambda found: found["state"] == "finished")
    return id


@pytest.mark.full
def test_the_recipes_work_as_they_are_written(start_platform, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("node_modules"))
    events = set()
    for file in Path("examples").glob("*.toml"):
        if (
            "game" in (settings := tomllib.loads(text := file.read_text("utf-8")))
            and file.name not in CONTEST
        ):
            file.write_text(hurried(text), "utf-8")
            events.add(settings["name"])

    with club_chat() as chat:
        platform = start_platform(environment={"POQUE_NOTICE_URLS": chat.url})
        monkeypatch.setenv("POQUE_ADDRESS", platform.address)
        poque, played, team = Terminal(monkeypatch, capsys, platform.director_token), {}, None
        for words in COMMANDS:
            match words:
                case ["tournament", "start", name]:
                    played[name] = play(platform, poque, name, team)
                case ["tournament", "watch", name]:
                    played[name] = play(platform, poque, name, team)
                    poque.text(f"tournament watch {played[name]}")
                case ["account", "create", _, "--bot"]:
                    team = re.search(r"pq_[\w-]+", poque.text(shlex.join(words)))[0]
                case _:
                    poque.text(shlex.join(words))
        assert "A test from poque" in chat.titles

    assert played.keys() == events
    assert len(poque.json('season standings "Club league"')["nights"]) == 5
    seats = poque.json('tournament seats "Monday satellite"')
    assert seats["target_id"] == played["Tuesday hold'em"]
    assert poque.json('tournament show "Heads-up cup"')["voided"]
    poque.text("verify hands.phhs")
