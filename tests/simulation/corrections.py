"""Rule 8.3: a finished tournament is corrected a few times, in Redis or in the archive."""

from collections import Counter

from poque.errors import Code, Refusal
from poque.internal.v1.tournament_pb2 import Outcome, TournamentCommand
from poque.internal.v1.writer_pb2 import Journal
from poque.runtime.process.credentials import HOUSE
from poque.tournament import keys
from poque.tournament.commands import views
from poque.tournament.commands.dispatch import TournamentMachine
from poque.tournament.machine import prizes
from poque.v1.season_pb2 import LedgerLine
from tests.simulation.checkers import Points
from tests.simulation.people import DIRECTOR

REASON = "It was seen on the film."


class Corrections:
    def __init__(self, world):
        self.rng, self.now_ms, self.rules_version = world.rng, world.now_ms, world.rules_version
        self.machine = TournamentMachine("t", world.machine.snapshot())
        self.balances = next(each for each in world.checkers if isinstance(each, Points)).balances.copy()
        self.revision, self.seen = 0, Counter()

    def run(self):
        for serial in range(4):
            t = self.machine.tournament
            before = [views.entry(t, entry) for entry in views.standings(t)]
            if not before:
                break
            number = self.rng.choice(before[: self.rng.choice([1, 4, len(before)])]).number
            kind, fields = self.rng.choice(
                [("void_tournament", {})]
                + [("disqualify_after_end", {"entry": number})] * 5
                + [("adjust_entry", {"entry": number, "points": self.rng.randint(-50, 50)})] * 3
            )
            request = {**fields, "reason": REASON, "request_id": f"correction {serial}"}
            command = TournamentCommand(caller=DIRECTOR, rules_version=self.rules_version, **{kind: request})
            if step := self.send(command):
                self.check(kind, fields, before, step.writes)
        return self.seen

    def send(self, command):
        stored = self.machine.snapshot()
        if self.rng.random() < 0.5:
            self.apply(TournamentCommand(moved=True, edition=self.machine.edition))
            command.archived = Journal(snapshot=stored).SerializeToString()
        before = self.machine.snapshot()
        try:
            step = self.apply(command)
        except Refusal as refusal:
            assert refusal.code != Code.INTERNAL
            assert self.machine.snapshot() == before, "a refusal changed it"
            self.machine = TournamentMachine("t", stored)
            return None
        self.seen["brought back"] += bool(command.archived)
        self.machine = TournamentMachine("t", self.machine.snapshot())
        again = self.apply(command)
        assert (again.changed, again.reply, again.writes) == (False, step.reply, ()), "it was done twice"
        return step

    def apply(self, command):
        return self.machine.apply(command.SerializeToString(), self.now_ms)

    def check(self, kind, fields, before, writes):
        t, gains = self.machine.tournament, Counter()
        for _, key, *words in writes:
            if key == keys.BALANCES:
                gains[words[0]] += words[1]
            elif str(key).startswith(keys.ledger("")):
                assert LedgerLine.FromString(words[0]).reason == REASON
        self.balances.update(gains)
        assert sum(self.balances.values()) == 0, "the ledger does not sum to zero"
        [outcome] = [Outcome.FromString(write[-1]) for write in writes if write[1] == keys.OUTCOMES]
        self.revision += 1
        assert outcome.revision == self.revision
        self.seen[kind] += 1

        if kind == "void_tournament":
            assert outcome.tournament.voided and not outcome.results and not any(self.balances.values())
            return
        after = {entry.number: entry for entry in outcome.results}
        for old in before:
            new = after[old.number]
            assert not old.account_id or gains[old.account_id] == _won(new) - _won(old)
        if kind == "adjust_entry":
            assert gains[HOUSE] == -fields["points"] == -gains[after[fields["entry"]].account_id]
            assert [(each.place, each.prize) for each in before] == [
                (e.place, e.prize) for e in outcome.results
            ]
        else:
            self.check_disqualification(t, before, after, fields["entry"])

    def check_disqualification(self, t, before, after, number):
        [out] = [each for each in before if each.number == number]
        assert (after[number].place, after[number].prize) == (len(before), 0)
        self.check_others_places(t, before, after, out)

        contenders = [each for each in after.values() if t.plays_for_prizes(t.entries[each.number])]
        has_winner = any(not t.entries[each.number].disqualified for each in contenders)
        assert sum(each.prize for each in after.values()) == t.pool * has_winner
        paid = contenders[: prizes.paid_places(t) + 1]
        if t.deal and t.deal.state == "agreed":
            self.seen["a deal corrected"] += 1
        elif len({each.place for each in paid}) == len(paid) and not any(
            t.entries[each.number].disqualified for each in paid
        ):
            assert [each.prize for each in paid if each.prize] == [each for each in prizes.ladder(t) if each]

    def check_others_places(self, t, before, after, out):
        for old in before:
            assert old is out or after[old.number].place == old.place - (old.place > out.place)


def _won(entry):
    return entry.prize + entry.bounties + entry.adjustment
