"""Rules 7.2 and 7.8: every bounty is paid once, to those whom the table named."""

from collections import Counter

from tests.simulation.checkers import Checker


class Bounties(Checker):
    def __init__(self):
        super().__init__()
        self.hunters = {}  # who last took each player's last chip
        self.heads, self.won, self.knockouts = Counter(), Counter(), Counter()
        self.entered, self.settled = Counter(), Counter()
        self.seen = Counter()

    def check(self, t, applied, ended):
        for knockout in applied.command.hand_played.result.knockouts:
            loser, *winners = (ended[each][0].entry for each in (knockout.player, *knockout.winners))
            self.hunters[loser] = sorted(winners)
        has_left = any(event.tournament.entry_changed.entry.no_show for event in applied.events)
        if t.started_ms is None or t.phase == "cancelled" or not (t.out.record or has_left):
            return
        for line in t.out.record:
            if line.kind == "knockout":
                self._knock_out(t, t.entries[line.entry], re_enters=applied.kind == "re_enter")
        for entry in t.entries.values():
            lives = (1 + entry.re_entries) * entry.in_field
            if lives > self.entered[entry.number]:
                assert self.settled[entry.number] == self.entered[entry.number], "two bounties on one head"
                self.entered[entry.number] = lives
                self.heads[entry.number] = t.plan.prizes.bounty * plays_for_prizes(t, entry)
            elif lives < self.entered[entry.number]:
                for book in (self.heads, self.won, self.entered, self.settled):
                    del book[entry.number]
        for number, lives in self.entered.items():
            entry = t.entries[number]
            if entry.finish and self.settled[number] < lives:
                removed = entry.withdrawn or entry.disqualified
                # A hand that ends after a satellite has stopped puts no one out.
                still_in = entry.chips or (t.plan.satellite and t.over and not removed)
                assert still_in or removed, "no one put the player out"
                self.settled[number] += 1
                self.won[number] += self.heads.pop(number, 0) * bool(still_in)
            assert (entry.bounty, entry.bounties) == (self.heads[number], self.won[number])

    def _knock_out(self, t, loser, *, re_enters):
        assert (re_enters or not loser.chips) and loser.number not in t.rebuy_offers, "the player is not out"
        self.settled[loser.number] += 1
        winners = [t.entries[number] for number in self.hunters.pop(loser.number)]
        share, odd = divmod(self.heads.pop(loser.number, 0), len(winners))
        for index, winner in enumerate(winners):
            self.knockouts[winner.number] += 1
            if not (points := share + (index < odd)):
                continue
            if not (plays_for_prizes(t, winner) and winner.in_field):
                self.seen["a bounty to the pool"] += 1
                continue
            is_in = winner.chips > 0 or winner.number in t.rebuy_offers
            kept = points // 2 if t.plan.prizes.progressive and is_in else 0
            self.heads[winner.number] += kept
            self.won[winner.number] += points - kept
            self.seen["a progressive bounty" if kept else "a bounty"] += 1
            self.seen["a shared bounty"] += index
            self.seen["a bounty to a player who is out"] += not is_in

    def at_end(self, t):
        entries = t.entries.values()
        assert not any(entry.bounty for entry in entries)
        if t.phase == "cancelled":
            assert not any(entry.bounties for entry in entries)
            return
        assert +self.settled == +self.entered
        assert +self.knockouts == +Counter({entry.number: entry.knockouts for entry in entries})


def plays_for_prizes(t, entry):
    return bool(entry.account_id or t.plan.house_bots.prizes)
