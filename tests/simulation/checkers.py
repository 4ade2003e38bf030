"""Each checker keeps books of its own, from the commands and what was sent out, and watches one thing."""

from collections import Counter
from itertools import pairwise

from poque.internal.v1.tournament_pb2 import Outcome
from poque.runtime.process.credentials import HOUSE
from poque.tournament import keys
from poque.tournament.machine.prizes import seats_are_won
from poque.v1 import tournament_pb2 as api


class Checker:
    def __init__(self):
        self.in_play = {}  # each table's hand

    def after_step(self, t, applied):
        ended = None
        if applied.kind == "hand_played":
            played = applied.command.hand_played
            order = self.in_play.pop(played.table)
            ended = [
                (player, chips) for player, chips in zip(order.players, played.result.stacks, strict=True)
            ]
        self.check(t, applied, ended)
        self.in_play |= applied.hands

    def check(self, t, applied, ended):
        """`ended` pairs each player of a hand that has just ended with his new stack."""

    def at_end(self, t):
        pass


class Chips(Checker):
    """Rule 4.4, player by player."""

    def __init__(self):
        super().__init__()
        self.stacks = {}

    def check(self, t, applied, ended):
        stacks, plan = self.stacks, t.plan
        if t.started_ms is None:
            return
        if len(stacks) < len(t.entries):
            stacks |= {entry.number: plan.stack for entry in t.entries.values() if entry.in_field} | stacks
        bought = {"rebuy": plan.rebuys, "take_add_on": plan.add_on}.get(applied.kind)
        if bought or applied.kind == "re_enter":
            stacks[t.by_account[applied.command.caller.id].number] += bought.chips if bought else plan.stack
        for player, chips in ended or ():
            stacks[player.entry] += chips - player.stack
        for event in applied.events:
            changed = event.tournament.entry_changed
            if changed.change == api.ENTRY_CHANGE_PLACED and changed.entry.state != api.ENTRY_STATE_FINISHED:
                stacks[changed.entry.number] = 0
        if any(line.kind == "round" for line in t.out.record):
            stacks |= {number: plan.stack for number, chips in stacks.items() if chips}
        entries = t.entries
        for number in [number for number in stacks if not entries[number].in_field]:
            del stacks[number]
        assert stacks == {number: entries[number].chips + entries[number].chips_bought for number in stacks}
        assert sum(stacks.values()) == t.counts.chips_issued - t.counts.chips_removed
        for order in applied.hands.values():
            assert all(0 < player.stack == stacks[player.entry] for player in order.players)


class Seats(Checker):
    """Rules 2.3 and 2.4: one seat and one hand each, and even tables whenever no move is pending."""

    def check(self, t, applied, ended):
        if t.over:
            return
        for number, order in applied.hands.items():
            assert number not in self.in_play, "a table was ordered two hands at once"
            assert len(order.players) >= 2
        for number, order in applied.hands.items():
            self.in_play[number] = order
        # Whoever is in a hand still sits where he was dealt to, so no one is in two.
        moved = {event.tournament.entry_changed.entry.number for event in applied.events} - {0}
        for number, order in self.in_play.items() if moved else applied.hands.items():
            table = t.tables[number]
            dealt_to = {player.entry for player in order.players}
            assert all(
                table.seats[each.seat - 1] == each.entry
                for each in order.seating.occupants
                if each.entry in dealt_to
            )
        seated = [entry for table in t.tables.values() for entry in table.seats if entry]
        assert len(seated) == len(set(seated)) == t.players_left - len(t.round_losers) or t.started_ms is None

        sizes = {number: t.plan.seats - table.seats.count(0) for number, table in t.tables.items()}
        if len(sizes) < 2 or t.plan.format == "shootout" or seats_are_won(t):
            return
        if len(seated) <= t.plan.seats:
            assert self.in_play, "the final table was not drawn"
        elif len(seated) <= (len(sizes) - 1) * t.plan.seats:
            assert len(self.in_play) == len(sizes), "a waiting table was not broken"
        elif (most := max(sizes.values())) - min(sizes.values()) > 1:
            assert all(number in self.in_play for number, size in sizes.items() if size == most), (
                "a move was not made"
            )


class Dealing(Checker):
    """Rules 2.5, 3.1, 3.3 and 5.2: when a table may deal, and when it must."""

    def check(self, t, applied, ended):
        clock = t.clock
        stopped = t.paused or clock.break_ends is not None
        if applied.hands:
            assert not stopped
            assert not (t.hand_for_hand and self.in_play), "a table ran ahead, hand for hand"
        for number, order in applied.hands.items():
            assert order.level == clock.level
            assert order.stakes.min_bet == t.level.stakes.min_bet
            assert t.tables[number].level_hands <= (clock.level_hands or 10**9)

        dealing = len(self.in_play) + len(applied.hands)
        final_redraw = len(t.tables) > 1 and t.counts.seated <= t.plan.seats and t.plan.format != "shootout"
        deal_on_offer = t.deal and t.deal.state == "proposed"
        ending = t.all_absent or t.stalemate or seats_are_won(t)
        if stopped or deal_on_offer or ending or (dealing and (final_redraw or t.hand_for_hand)):
            return
        for number in t.tables.keys() - self.in_play.keys() - applied.hands.keys():
            table = t.tables[number]
            has_played_share = table.level_hands >= (clock.level_hands or 10**9)
            can_deal = sum(entry.chips > 0 for entry in t.players_at(table)) > 1
            assert (has_played_share and dealing) or not can_deal, "a table waits for no reason"


class Places(Checker):
    """Rule 5.1: one place each, the later out the better, and in one hand the bigger stack."""

    def __init__(self):
        super().__init__()
        self.steps = 0
        self.lost = {}  # when each player last lost his chips, and the stack that he began with
        self.hand_for_hand = self.placed_by_format = False
        self.told = Counter()
        self.results = None

    def check(self, t, applied, ended):
        self.steps += 1
        for player, chips in ended or ():
            if not chips and not self.hand_for_hand and not self.placed_by_format:
                self.lost[player.entry] = self.steps, player.stack
        for entry in [t.entries[player.entry] for player, _ in ended or ()]:
            if entry.chips or self.hand_for_hand or self.placed_by_format:
                self.lost.pop(entry.number, None)
        self.hand_for_hand = t.hand_for_hand
        in_early_round = t.plan.format == "shootout" and len(t.tables) > 1
        self.placed_by_format = in_early_round or seats_are_won(t) or t.plan.format == "league"
        for event in applied.events:
            changed = event.tournament.entry_changed
            if changed.change == api.ENTRY_CHANGE_PLACED and not changed.entry.provisional:
                self.told[changed.entry.number, changed.entry.place] += 1
        for write in applied.writes:
            if write[1] == keys.OUTCOMES:
                self.results = Outcome.FromString(write[-1]).results

    def at_end(self, t):
        if t.phase == "cancelled":
            assert not self.results
            return
        results = self.results
        field = [entry.number for entry in t.entries.values() if entry.in_field]
        assert sorted(entry.number for entry in results) == field
        places = [entry.place for entry in results]
        assert all(place == places.index(place) + 1 for place in places), "the places are not a ranking"
        assert self.told == Counter((entry.number, entry.place) for entry in results)
        busted = [
            (self.lost[entry.number], entry.place)
            for entry in results
            if entry.number in self.lost and not entry.chips and entry.state == api.ENTRY_STATE_FINISHED
        ]
        for (lost, place), (next_lost, next_place) in pairwise(busted):
            assert lost >= next_lost
            assert (lost == next_lost) == (place == next_place)


class Points(Checker):
    """Rules 5.5, 7.1 and 7.8: prizes add up to the pool, and all the ledger's lines to nothing."""

    def __init__(self):
        super().__init__()
        self.balances = Counter()

    def check(self, t, applied, ended):
        for write in applied.writes:
            if write[1] == keys.BALANCES:
                self.balances[write[2]] += write[3]

    def at_end(self, t):
        plan, prizes = t.plan, t.plan.prizes
        if t.phase == "cancelled":
            assert not any(self.balances.values())
            return
        assert sum(self.balances.values()) == 0, "the ledger does not sum to zero"
        assert self.balances[HOUSE] == t.house_net
        paid_in, has_winner = t.bounties_made_good, False
        for entry in t.entries.values():
            contends = entry.in_field and bool(entry.account_id or plan.house_bots.prizes)
            lives = (1 + entry.re_entries) * contends
            paid = (prizes.buy_in + prizes.bounty) * lives
            paid += plan.rebuys.cost * entry.rebuys if entry.rebuys else 0
            paid += plan.add_on.cost if entry.add_on else 0
            paid_in += paid - entry.bounties
            may_win = contends and not entry.disqualified
            has_winner |= may_win
            assert entry.prize >= 0 and (may_win or not entry.prize)
            if entry.account_id:
                net = entry.prize + entry.bounties - paid - prizes.fee * lives
                assert self.balances[entry.account_id] == net == entry.net
        pool = max(paid_in + prizes.added, prizes.guarantee) if has_winner else paid_in
        assert t.pool == pool
        assert sum(entry.prize for entry in t.entries.values()) == pool * has_winner


CHECKERS = (Chips, Seats, Dealing, Places, Points)
