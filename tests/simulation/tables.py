"""Tables that keep the table service's side of the protocol, and move chips at random instead of playing."""

from poque.internal.v1.table_pb2 import HandResult


class SimulatedTable:
    def __init__(self, rng, sleepers):
        self.rng = rng
        self.sleepers = sleepers  # the chance that a player times out
        self.seating = None
        self.result = HandResult()

    def seat(self, seating):
        if self.seating is None or seating.version > self.seating.version:
            self.seating = seating

    def play(self, order, now_ms):
        """The hand's result, the same again for a repeated order, or None if the order is out of date."""
        self.seat(order.seating)
        if self.seating.closed or order.number < self.result.number:
            return None
        if order.number > self.result.number:
            assert order.number == self.result.number + 1, "a hand's number was skipped"
            self.result = self._new_result(order, max(now_ms, order.not_before_ms))
        return self.result

    def _new_result(self, order, begin_ms):
        rng, players = self.rng, order.players
        stacks = [player.stack for player in players]
        stakes = order.stakes
        least = max(stakes.ante, stakes.blind)
        bet = rng.choice([least, 3 * least, max(stacks)])
        keen = rng.sample(range(len(stacks)), rng.randint(2, len(stacks)))
        put_in = {player: min(bet, stacks[player]) for player in keen}
        # Each in turn, from the best hand down, takes as much from every other as he put in himself.
        for player, chips in put_in.items():
            stacks[player] -= chips
        last_taker = {}
        for winner in keen:
            cover = put_in[winner]
            for player in keen:
                taken = min(cover, put_in[player])
                put_in[player] -= taken
                stacks[winner] += taken
                if taken:
                    last_taker[player] = winner
        # Now and then another is said to have shared the pot.
        sharing = [player for player in keen if stacks[player] and rng.random() < 0.15]
        returns = {occupant.entry: occupant.returns for occupant in self.seating.occupants}
        return HandResult(
            number=order.number,
            stacks=stacks,
            time_banks_ms=[player.time_bank_ms // 2 for player in players],
            timeouts=[
                player.timeouts + 1 if player.timeouts >= 2 or rng.random() < self.sleepers else 0
                for player in players
            ],
            returns=[returns.get(player.entry, 0) for player in players],
            knockouts=[
                {"player": player, "winners": sorted({last_taker[player], *sharing})}
                for player in keen
                if not stacks[player]
            ],
            actions=2 * len(players),
            begin_ms=begin_ms,
            end_ms=begin_ms + rng.choice([1, 200, 1000, 1000, 6000]),
        )
