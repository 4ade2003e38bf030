"""Makes the stored data that pin.py lists. It runs under a release's Python, and uses only what is public."""

import io
import json
import lzma
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from poque.client import take_seat
from poque.v1 import account_pb2, director_pb2, lobby_pb2
from tests.releases.stored import answers
from tests.releases.stored.club import Club, Tournament, steady, wait_for
from tests.releases.stored.scenes import SCENES, USUAL, run_out_the_stock
from tests.releases.stored.up import Up, poque

ACCOUNTS = [
    {"name": "Ann"},
    {"name": "Bob", "tag": "no. 17"},
    {"name": "Chloé"},
    {"name": 'Dee "the Deuce"'},
    {"name": "恵美"},
    {"name": "Automaton", "bot": True},
]
MISHAP_KINDS = 7
SHORT = {**USUAL, "levels": [], "structure": {"level_hands": 1, "rise": 15}}


class Maker:
    def __init__(self, out, work):
        self._out, self._work, self._data = out, work, work / "data"
        self._seen = work / "seen.jsonl"
        self._tokens, self._ids = {}, {}
        self._finished, self._stopped = [], [*SCENES, "registering"]

    def make(self):
        with Up(self._data) as up:
            self._make_accounts(up.director)
            with Club(up.director, self._tokens) as club:
                self._play_every_game(club)
                self._play_a_series(club)
                self._leave_unstarted(club)
                self._start_scenes(club, snapshot=True)
        with Up(self._data) as up, Club(up.director, self._tokens) as club:
            self._start_scenes(club, snapshot=False)
            tournaments = {name: Tournament(club, id) for name, id in self._ids.items()}
            for name, scene in SCENES.items():
                scene.reach(tournaments[name])
            exports = self._export(tournaments)
            up.freeze("dealer")
            run_out_the_stock(tournaments["reshuffle"])
            poque("backup", self._out / "poque.backup")
            states = {name: answers.state(tournament) for name, tournament in tournaments.items()}
            lobby = answers.lobby(club, self._ids.values())
            up.kill()

        self._pack("data.tar.xz", _kept_files(self._data))
        self._pack("exports.tar.xz", exports)
        answered = {"tokens": self._tokens, "ids": self._ids, "lobby": lobby, "states": states}
        answered |= {"endings": self._play_on(), "previews": self._previews()}
        (self._out / "answers.json.xz").write_bytes(lzma.compress(json.dumps(answered, indent=1).encode()))

    def _make_accounts(self, director):
        request = account_pb2.CreateAccountsRequest(accounts=[*ACCOUNTS, {"name": "Revoked"}])
        *players, revoked = director.accounts.CreateAccounts(request).accounts
        director.accounts.RevokeToken(account_pb2.RevokeTokenRequest(account_id=revoked.account.id))
        self._tokens = {issued.account.name: issued.token for issued in players}

    def _create(self, club, name, settings, players):
        request = director_pb2.CreateTournamentRequest(settings={**settings, "name": name}, request_id=name)
        created = club.director.director.CreateTournament(request).tournament
        return self._enter(club, name, created.id, players)

    def _enter(self, club, name, id, players):
        self._ids[name] = id
        tournament = Tournament(club, id)
        for player in list(club.players)[:players]:
            tournament.ask("Register", player)
        return tournament

    def _play_every_game(self, club):
        mishaps = set()

        def play(name, game, players):
            settings = {**SHORT, "game": {"name": game, "rules": {"mishaps": "0.2"}}}
            tournament = self._create(club, name, settings, players)
            tournament.play_out()
            mishaps.update(tournament.mishaps)
            self._finished.append(name)

        for game in json.loads(poque("games", "--json")):
            play(game["name"], game["name"], players=3)
        while len(mishaps) < MISHAP_KINDS:
            play(f"more mishaps {len(self._finished)}", "draw-1895", players=4)

    def _play_a_series(self, club):
        """Two nights against house bots, with cuts and a `--seen` file. The series goes on."""
        settings = {
            **SHORT,
            "name": "Leap day draw",
            "game": {"name": "draw-1895"},
            "schedule": {"cron": "0 19 29 2 *", "zone": "Europe/London"},
            "house_bots": {"counts": {"book": 1, "caller": 1}},
            "series": {"points": [10, 5, 1]},
        }
        director = club.director
        created = director.director.CreateTournament(director_pb2.CreateTournamentRequest(settings=settings))

        def series():
            return director.lobby.GetSeries(lobby_pb2.GetSeriesRequest(series_id=created.series.id)).series

        def play(night):
            tournament = self._enter(club, f"night {night}", series().next_tournament_id, players=1)

            def start(event):
                if event.HasField("welcome"):
                    tournament.direct("StartTournament")

            take_seat(club.players[answers.EXPORTER], tournament.id, steady, on_event=start, seen=self._seen)
            wait_for(lambda: series().finished_tournaments == night, "the night to count")
            wait_for(lambda: series().next_tournament_id not in ("", tournament.id), "the next night")
            self._finished.append(f"night {night}")

        play(1)
        play(2)

    def _leave_unstarted(self, club):
        settings = {**SHORT, "game": {"name": "jackpot-1870"}}
        self._create(club, "cancelled", settings, players=2).direct("CancelTournament", reason="Snow.")
        self._create(club, "registering", settings, players=4).ask("Withdraw", "Bob")
        created = poque("tournament", "create", self._out / "files" / "through-the-ages.toml", "--json")
        self._enter(club, "from a file", json.loads(created)["id"], players=2)

    def _start_scenes(self, club, *, snapshot):
        for name, scene in SCENES.items():
            if scene.snapshot == snapshot:
                settings = {
                    **USUAL,
                    "game": {"name": scene.game, "rules": scene.rules},
                    **(scene.settings or {}),
                }
                self._create(club, name, settings, scene.players).direct("StartTournament")

    def _export(self, tournaments):
        """No one gets the organiser's view of a tournament that is not over."""
        texts = {
            f"{name}/{viewpoint}.phhs": answers.export(tournaments[name], viewpoint)
            for name in [*self._finished, *SCENES]
            for viewpoint in (answers.VIEWPOINTS if name in self._finished else ["player"])
        }
        return {name: text.encode() for name, text in texts.items() if text} | {
            "seen.jsonl": self._seen.read_bytes()
        }

    def _play_on(self):
        """The folder holds the dealer's secret, so the cards to come are as settled as those dealt."""
        shutil.rmtree(self._data)
        with tarfile.open(self._out / "data.tar.xz") as archive:
            archive.extractall(self._data, filter="data")
        with Up(self._data) as up, Club(up.director, self._tokens) as club:
            tournaments = {name: Tournament(club, self._ids[name]) for name in self._stopped}
            for tournament in tournaments.values():
                tournament.play_out()
            return {name: answers.ending(tournament) for name, tournament in tournaments.items()}

    def _previews(self):
        files = sorted((self._out / "files").glob("*.toml"))
        return {file.name: json.loads(poque(*answers.preview_command(file))) for file in files}

    def _pack(self, name, files):
        with tarfile.open(self._out / name, "w:xz", preset=9 | lzma.PRESET_EXTREME) as archive:
            for path, content in sorted(files.items()):
                for local in (self._work, sys.prefix):
                    assert os.fsencode(local) not in content, f"{path} names {local}"
                member = tarfile.TarInfo(path)
                member.size, member.mode = len(content), 0o600
                archive.addfile(member, io.BytesIO(content))


def _kept_files(data):
    """All but the logs, and the head of Redis's own log.

    That head is an empty database, in a format that no older Redis and no Valkey reads. The rest is commands.
    """
    shutil.rmtree(data / "logs")
    [base] = data.rglob("*.base.rdb")
    assert ".1.base." in base.name, "Redis has rewritten its log, so the head is not empty"
    base.unlink()
    [manifest] = data.rglob("*.manifest")
    lines = manifest.read_text().splitlines(keepends=True)
    manifest.write_text("".join(line for line in lines if base.name not in line))
    return {str(file.relative_to(data)): file.read_bytes() for file in data.rglob("*") if file.is_file()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        # Where `poque up` leaves word of itself, so that no command finds another platform.
        os.environ["XDG_STATE_HOME"] = work
        Maker(Path(sys.argv[1]), Path(work)).make()
