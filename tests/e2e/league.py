"""A league on the real services, with `poque bot` in processes of its own."""

import json
import os
import subprocess
import tomllib
from collections import Counter

from poque.v1 import history_pb2
from poque.v1.league_pb2 import GetCrosstableRequest
from poque.v1.roll_call_pb2 import ListRollCallRequest
from tests.calls import export
from tests.client import tournaments
from tests.platform import POQUE, wait_for


class Bot:
    def __init__(self, platform, stack, tournament_id, file, source):
        self._stack, self._command = stack, [*POQUE, "bot", file, tournament_id, "--json"]
        self._tournament_id = tournament_id
        self._said = file.with_suffix(".log")
        file.write_text(source)
        self.account, token = platform.player(file.stem, bot=True)
        self._environment = {**os.environ, "POQUE_ADDRESS": platform.address, "POQUE_TOKEN": token}
        self.start()

    def start(self):
        with self._said.open("a") as said:
            self.process = subprocess.Popen(
                self._command, env=self._environment, stdout=subprocess.PIPE, stderr=said
            )
        self._stack.enter_context(self.process)
        self._stack.callback(self.process.kill)

    def is_connected(self, director):
        lines = director.roll_call.ListRollCall(ListRollCallRequest(tournament_id=self._tournament_id)).lines
        return any(line.connected for line in lines if line.entry.account_id == self.account.id)

    def result(self):
        printed, _ = self.process.communicate(timeout=120)
        assert self.process.returncode == 0, self._said.read_text()
        return json.loads(printed)


def start_with(director, id, bots):
    wait_for(lambda: all(bot.is_connected(director) for bot in bots), "the bots to connect")
    tournaments.start(director, id)


def crosstable(client, id):
    return client.leagues.GetCrosstable(GetCrosstableRequest(tournament_id=id))


def whole_export(director, id, hands):
    """The organiser's, once the archive has all of it."""
    listing = history_pb2.ListHandsRequest(tournament_id=id, page_size=1)
    wait_for(lambda: director.history.ListHands(listing).total_size >= hands, "the archive")
    return export(director, id, viewpoint=history_pb2.VIEWPOINT_ORGANISER)


def check_matches(table, phhs):
    """Each has every one of its hands once, and the chips that they add up to."""
    numbers, chips = {match.table: [] for match in table.matches}, Counter()
    for hand in tomllib.loads(phhs).values():
        numbers[hand["table"]].append(hand["hand"])
        stacks = zip(hand["_entries"], hand["starting_stacks"], hand["finishing_stacks"], strict=True)
        for entry, before, after in stacks:
            chips[hand["table"], entry] += after - before
    for match in table.matches:
        assert match.over and match.hands == match.score.hands == table.hands_a_match
        assert sorted(numbers[match.table]) == list(range(1, match.hands + 1))
        for side in (match.first, match.second):
            assert side.chips == chips[match.table, side.entry]
