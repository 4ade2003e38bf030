"""An agent that knows only the ACPC's lines: `agent.py GAME HOST PORT FOLDER [HAND_TO_DIE_IN]`.

It stops at any line that the ACPC's rules forbid, plays at random, and leaves its own sum of chips in FOLDER.
"""

import json
import os
import random
import re
import socket
import sys
from functools import cache
from pathlib import Path

from treys import Card, Evaluator

LINE = re.compile(r"MATCHSTATE:([01]):([0-9]+):([fcr0-9/]*):((?:\w\w){2})?\|((?:\w\w){2})?((?:/\w+)*)")
evaluator = cache(Evaluator)


def read_game(text):
    pairs = (line.split("=") for line in text.splitlines() if "=" in line)
    return {
        "nolimit": "nolimit" in text,
        **{key.strip(): list(map(int, rest.split())) for key, rest in pairs},
    }


class Hand:
    """The state that a line stands for, worked out from the game's definition alone."""

    def __init__(self, game, line):
        position, number, betting, *self.holes, board = LINE.fullmatch(line).groups()
        self.game, self.position, self.number = game, int(position), int(number)
        self.stack = game.get("stack", [2**31])[0]
        self.spent, self.rounds = list(game["blind"]), [[]]
        self.increase = max(game["blind"])
        self.folder, self.is_over = None, False
        for action in re.findall("[fcr][0-9]*", betting):
            self.play(action)
        assert betting == "/".join(map("".join, self.rounds)), line
        assert [len(cards) // 2 for cards in board.split("/")] == game["numBoardCards"][: len(self.rounds)], (
            line
        )
        self.board = board.replace("/", "")
        cards = re.findall("..", "".join(filter(None, self.holes)) + self.board)
        assert len(set(cards)) == len(cards), line
        assert self.holes[self.position], line
        assert bool(self.holes[1 - self.position]) == (self.is_over and self.folder is None), line

    @property
    def to_act(self):
        return (self.game["firstPlayer"][len(self.rounds) - 1] - 1 + len(self.rounds[-1])) % 2

    @property
    def may_fold(self):
        return self.spent[self.to_act] < max(self.spent)

    @property
    def may_raise(self):
        actions, cap = self.rounds[-1], self.game.get("maxRaises", [255] * 4)[len(self.rounds) - 1]
        raises = sum(action[0] == "r" for action in actions)
        return raises < cap and max(self.spent) < self.stack and len(actions) + 2 <= 64

    @property
    def least_raise(self):
        increase = self.increase if self.game["nolimit"] else self.game["raiseSize"][len(self.rounds) - 1]
        return min(max(self.spent) + increase, self.stack)

    def play(self, action):
        assert not self.is_over
        player = self.to_act
        if action == "f":
            assert self.may_fold
            self.folder, self.is_over = player, True
        elif action == "c":
            self.spent[player] = max(self.spent)
        else:
            assert self.may_raise and bool(action[1:]) == self.game["nolimit"]
            to = int(action[1:] or self.least_raise)
            assert self.least_raise <= to <= self.stack
            self.increase, self.spent[player] = max(self.increase, to - max(self.spent)), to
        self.rounds[-1].append(action)
        if action == "c" and len(self.rounds[-1]) > 1:
            self.increase = max(self.game["blind"])
            self.is_over = len(self.rounds) == 4 or self.spent[0] == self.stack
            self.rounds += [[] for _ in range(4 - len(self.rounds) if self.is_over else 1)]

    @property
    def gain(self):
        if self.folder is not None:
            return self.spent[self.folder] * (-1 if self.folder == self.position else 1)
        board, *holes = (
            [Card.new(card) for card in re.findall("..", each)] for each in (self.board, *self.holes)
        )
        mine, theirs = (evaluator().evaluate(holes[at], board) for at in (self.position, 1 - self.position))
        return self.spent[0] * ((mine < theirs) - (mine > theirs))

    def choose(self, luck):
        roll = luck.random()
        if roll < 0.3 and self.may_raise:
            sizes = [self.least_raise] * 6 + [luck.randint(self.least_raise, self.stack), self.stack]
            return f"r{luck.choice(sizes)}" if self.game["nolimit"] else "r"
        return "f" if roll > 0.85 and self.may_fold else "c"


def play(game, host, port, fatal_hand=None):
    sums, luck = {"numbers": [], "chips": 0}, random.Random(1)
    with socket.create_connection((host, port)) as dealer, dealer.makefile(newline="") as lines:
        dealer.sendall(b"VERSION:2.0.0\r\n# a comment\r\n")
        for line in lines:
            assert line.endswith("\r\n")
            hand = Hand(game, line := line.rstrip())
            if hand.is_over:
                sums["numbers"].append(hand.number)
                sums["chips"] += hand.gain
            elif hand.to_act == hand.position:
                if fatal_hand is not None and hand.number >= fatal_hand:
                    break
                dealer.sendall(f"{line}:{hand.choose(luck)}\r\n".encode())
    return sums


if __name__ == "__main__":
    file, host, port, folder, *fatal = sys.argv[1:]
    assert "POQUE_TOKEN" not in os.environ
    sums = play(read_game(Path(file).read_text()), host, int(port), *map(int, fatal))
    Path(folder, f"{os.getpid()}.json").write_text(json.dumps(sums))
