"""Plays whole tournaments of house bots in process, on a simulated clock, to check the estimate of length.

`python -m tests.plan.bot_play` prints the comparison in docs/tournament-length.md.
"""

import heapq
from random import Random
from statistics import median

from poque.arena.players import Player
from poque.arena.table import Packs, play_hand
from poque.plan.estimate import TURN_MS, Estimate, estimate
from poque.rules.games import GAMES
from poque.strategies.registry import load
from poque.tournament.machine import flow
from tests.tournament.room import NOON, Room


def play(entrants, strategy, seed, **settings):
    """The plan, and how long it really took if every turn takes the time that the estimate assumes."""
    room = Room.started(entrants, seed=str(seed), **{"stack": None, "structure": {}, **settings})
    t, luck, decide, turns = room.t, Random(seed), load(strategy), []
    bot = Player(strategy, lambda turn: turns.append(1) or decide(turn), luck)
    ends, dealt, hands_of = [], set(), dict.fromkeys(t.entries, 0)
    while not t.over:
        for table in t.tables.values():
            if table.hand and (table.number, table.hands_dealt) not in dealt:
                dealt.add((table.number, table.hands_dealt))
                level, players = t.plan.level(table.hand.level), table.hand.players
                turns.clear()
                stacks = [t.entries[number].chips for number in players]
                bots = [bot] * len(players)
                stacks = play_hand(
                    level.game, level.stakes, bots, stacks, Packs(luck), entries=players, number=1
                ).hand.stacks
                end_ms = max(room.now, table.hand.not_before_ms) + len(turns) * TURN_MS[t.plan.pace]
                heapq.heappush(ends, (end_ms, table.number, stacks))
                for number in players:
                    hands_of[number] += 1
        deadline_ms = flow.deadline_ms(t)
        if not ends or (deadline_ms is not None and deadline_ms < ends[0][0]):
            room.wait(deadline_ms - room.now)
        else:
            room.now, number, stacks = heapq.heappop(ends)
            room.play(number, stacks)
    assert not bot.faults.first
    return t.plan, Estimate(t.clock.level, max(hands_of.values()), room.now - NOON)


def ratio(entrants, seed, **settings):
    """Real length over estimated length: in time at human pace, and in hands at fast pace."""
    plan, real = play(entrants, "book", seed, **settings)
    guess = estimate(plan, entrants)
    return real.ms / guess.ms if plan.pace == "human" else real.hands / guess.hands


if __name__ == "__main__":
    for name, settings in {
        "human pace": {},
        "fast pace": {"pace": "fast"},
        "fast pace, slow levels": {"pace": "fast", "structure": {"level_hands": 30, "rise": 1.3}},
    }.items():
        for entrants in (6, 18, 60):
            found = sorted(ratio(entrants, 1000 + n, game=game, **settings) for n, game in enumerate(GAMES))
            print(
                f"| {name} | {entrants} | {median(found):.2f} | {found[0]:.2f} to {found[-1]:.2f} |",
                flush=True,
            )
