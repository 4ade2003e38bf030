"""File formats: rosters, tournament files, histories and seen files."""

import json
import re
import shutil
import tomllib
from pathlib import Path

from tests.releases.public.promises import leaves, shape
from tests.releases.public.terminal import PATIENCE_S, POQUE, SAMPLES, Transcript, ask, run, running, until

_ADA = [{"name": "Ada King"}]
# For each meaning of a word: a roster that uses it, and the players that it must then hold.
_ROSTERS = {
    "heads the name": ("notes,{}\nCame Late,Ada King", _ADA),
    "heads the first name": ("surname,{}\nKing,Ada", _ADA),
    "heads the middle name": ("surname,first name,{}\nKing,Ada,May", [{"name": "Ada May King"}]),
    "heads the last name": ("{},first name\nKing,Ada", _ADA),
    "heads what tells namesakes apart": (
        "name,notes,{}\nAda,x,a@example.org\nAda,y,b@example.org",
        [{"name": "Ada", "tag": "a@example.org"}, {"name": "Ada", "tag": "b@example.org"}],
    ),
    "heads whether it is a bot": ("name,{}\nAda,yes", [{"name": "Ada", "bot": True}]),
    "marks a bot": ("name,bot\nAda,{}", [{"name": "Ada", "bot": True}]),
    "marks a person": ("name,bot\nAda King,{}", _ADA),
}


def rosters():
    for meaning, words in tomllib.loads((SAMPLES / "roster-words.toml").read_text("utf-8")).items():
        text, players = _ROSTERS[meaning]
        for word in words.split():
            Path("roster.csv").write_text(text.format(word), "utf-8")
            ran = run("roster check roster.csv --json")
            read = json.loads(ran.out or "[]")
            if [
                {key: each[key] for key in ("name", "tag", "bot") if each.get(key)} for each in read
            ] == players:
                yield f"{word} {meaning}"


def tournament_files():
    """Between them the samples use every key. What each is taken to mean is promised too."""
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    ask("roster import members.csv")
    for name in ("weekly.toml", "once.toml", "sit-and-go.toml"):
        created = ask(f"tournament create {name}")
        for path, _ in leaves(tomllib.loads(Path(name).read_text())):
            yield "the key " + re.sub(r"\[\d+\]", "[]", path)[1:]
        if created["series_id"]:
            # The next start depends on the day.
            del created["settings"]["schedule"]["start_time"]
        for path, value in leaves(created["settings"]):
            if value and not path.endswith("account_id"):
                yield f"{name} sets {path[1:]} = {json.dumps(value)}"


def histories():
    """A bot plays each level until its hands have used all the keys that the level can show."""
    poque = Transcript()
    token = ask("account create Witness --bot")["token"]
    id = poque.names["id"] = ask(f"tournament create '{SAMPLES / 'histories.toml'}'")["id"]

    def written(*keys):
        ask(f"tournament export {id} so-far.phhs --cards public")
        text = Path("so-far.phhs").read_text("utf-8")
        return all(re.search(rf"\b{key} =", text) for key in keys)

    with running(
        POQUE, "bot", SAMPLES / "bot.py", id, "--seen", "seen.jsonl", "--json", POQUE_TOKEN=token
    ) as bot:
        until(lambda: ask(f"tournament show {id}")["start_time"], "the bot to enter")
        levels = [
            ("_openers", "_mishaps", "player", "cards", "cuts"),
            ("blinds_or_straddles",),
            ("small_bet",),
        ]
        for next_level, keys in enumerate(levels, 2):
            until(lambda keys=keys: written(*keys), f"a history with {', '.join(keys)}")
            ask(f"tournament set-level {id} {next_level}")
        poque.file("poque bot --json", bot.communicate(timeout=PATIENCE_S)[0])
        poque.add(f"poque bot --json: exits {bot.returncode}")
    until(lambda: ask(f"tournament show {id}")["state"] == "finished", "the end")
    hands = ask(f"tournament show {id}")["counts"]["hands"]
    until(lambda: ask(f"tournament export {id} so-far.phhs")["hands"] == hands, "the archive")

    for cards, viewer in (("all", None), ("mine", token), ("public", token)):
        poque.json(f"tournament export {{id}} {cards}.phhs --cards {cards}", viewer)
        for hand in tomllib.loads(Path(f"{cards}.phhs").read_text("utf-8")).values():
            poque.update(shape(f"{cards}.phhs: hand", hand))
        poque.json(f"replay {cards}.phhs")
        poque.json(f"verify {cards}.phhs --seen seen.jsonl")
    for line in Path("seen.jsonl").read_text("utf-8").splitlines():
        [kind] = {"committed", "cut", "opened"} & json.loads(line).keys() or ["something else"]
        poque.file(f"a seen file's line with {kind}", line)

    text = Path("all.phhs").read_text("utf-8")
    Path("forged.phhs").write_text(text.replace("actions = [", 'actions = ["p1 f", ', 1), "utf-8")
    poque.json("replay forged.phhs")
    poque.json("verify forged.phhs")
    return poque
