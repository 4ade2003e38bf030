"""The commands of docs/contests.md, run in order as they are written, by an organiser and a student."""

import csv
import re
import secrets
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.cli.organise.test_live import poque
from tests.cli.organise.test_recipes import ROOT
from tests.platform import POQUE

__all__ = ["poque"]

CODE = "K7QM-2XHD-9FRT"


@pytest.mark.full
def test_a_contest_runs_from_sign_up_to_grading(poque, platform):
    # The platform is shared, so the names are the test's own. The matches are short and few.
    name, student, tag = (f"{start} {secrets.token_hex(4)}" for start in ("League", "Student", "s"))
    changes = {"Bot league": name, "Ace high": student, "s1001": repr(tag), "hands 2000": "hands 100"}
    changes |= {"hands = 1000": "hands = 100", ", sharp = 1": ""}

    def changed(file):
        text = (ROOT / file).read_text("utf-8")
        return re.sub("|".join(changes), lambda found: changes[found[0]], text)

    Path("examples").mkdir()
    Path("examples/league.toml").write_text(changed("examples/league.toml"), "utf-8")
    shutil.copy(ROOT / "examples" / "bot.py", "mybot.py")
    code, tokens, printed = CODE, {"The organiser": platform.director_token}, {}

    with ExitStack() as stack:
        for who, block in re.findall(r"```sh\n# (.*?)\n(.*?)```", changed("docs/contests.md"), re.DOTALL):
            for line in block.splitlines():
                _, *words = shlex.split(line.replace(CODE, code), comments=True)
                env = platform.env | {"POQUE_TOKEN": tokens.get(who, "")}
                if words[0] == "bot":
                    stack.callback(stack.enter_context(subprocess.Popen([*POQUE, *words], env=env)).terminate)
                    poque.until(
                        f"tournament roll-call '{name}'",
                        lambda found: any(each["connected"] for each in found["lines"]),
                    )
                elif words[0] in ("arena", "challenge"):
                    subprocess.run([*POQUE, *words], env=env, check=True)
                else:
                    out = printed[*words] = poque.text(shlex.join(words), tokens.get(who))
                    if words[:3] == ["account", "code", "create"]:
                        code = re.search(r"--code (\S+)", out)[1]
                    elif words[:2] == ["account", "sign-up"]:
                        tokens[who] = re.search(r"pq_[\w-]+", out)[0]

    grades = {
        row["name"]: row for row in csv.DictReader(Path("grades.csv").read_text("utf-8-sig").splitlines())
    }
    assert [grades[student][column] for column in ("tag", "hands", "refused")] == [tag, "200", "0"]
    assert sorted(grades.values(), key=lambda row: -float(row["adjusted"])) == [*grades.values()]
    rows = csv.DictReader(printed["tournament", "crosstable", name, "--csv"].splitlines())
    own = next(row for row in rows if row["tag"] == tag)
    assert own["adjusted"] == grades[student]["adjusted"]
    assert any(column.startswith("adjusted_ci95 vs book 1") for column in own)
    assert len([*Path("my-hands").glob("*.phhs")]) == 2  # the challenge and the league
