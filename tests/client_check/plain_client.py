"""A client that needs only the generated code. It is right, unless `--fault` plants one fault in it."""

import argparse
import os
import queue
import random
import sys
import time

import grpc

from poque.v1 import lobby_pb2, lobby_pb2_grpc, play_pb2, play_pb2_grpc
from poque.v1 import table_pb2 as api

parser = argparse.ArgumentParser()
parser.add_argument("tournament")
parser.add_argument("--way", choices=["play", "follow"], default="play")
parser.add_argument("--style", choices=["caller", "folder", "maniac", "random"], default="caller")
parser.add_argument("--games", default="")
parser.add_argument("--turns-only", action="store_true")
parser.add_argument("--no-leagues", action="store_true")
parser.add_argument("--fault", default="")
given = parser.parse_args()
FAULT = given.fault

Code = grpc.StatusCode
PASSING = [Code.UNAVAILABLE, Code.RESOURCE_EXHAUSTED, Code.INTERNAL]
TOKEN = [("authorization", f"Bearer {os.environ['POQUE_TOKEN']}")]
ABILITIES = {"games": given.games.split(",")} if given.games else {"any_game": True}
ABILITIES["leagues"] = not given.no_leagues
channel = grpc.insecure_channel(os.environ["POQUE_ADDRESS"])
service = play_pb2_grpc.PlayServiceStub(channel)


def legal_actions(turn):
    """From the meekest to the boldest."""
    options = turn.options
    if options.draw:
        return [{"kind": api.ACTION_KIND_DRAW, "discards": turn.cards[:count]} for count in range(4)]
    if options.HasField("miscount"):
        return [{"kind": api.ACTION_KIND_LOOK}, {"kind": api.ACTION_KIND_DECLINE}]
    offered = [
        (options.fold, {"kind": api.ACTION_KIND_FOLD}),
        (options.check, {"kind": api.ACTION_KIND_CHECK}),
        (options.call, {"kind": api.ACTION_KIND_CALL}),
        (options.least_raise_to, {"kind": api.ACTION_KIND_RAISE, "raise_to": options.least_raise_to}),
        (options.least_raise_to, {"kind": api.ACTION_KIND_RAISE, "raise_to": options.most_raise_to}),
    ]
    return [action for is_legal, action in offered if is_legal]


def decide(turn):
    options, legal = turn.options, legal_actions(turn)
    if FAULT == "always-checks" and options.fold and not options.call:
        return {"kind": api.ACTION_KIND_CHECK}
    if FAULT == "folds-the-bring-in" and options.bring_in:
        return {"kind": api.ACTION_KIND_FOLD}
    if FAULT == "dies-on-a-miscount" and options.HasField("miscount"):
        raise KeyError("miscount")
    if FAULT == "stands-in" and options.bring_in:
        return {"kind": api.ACTION_KIND_CALL, "stands_in_for": api.FAULT_KIND_ERROR}
    if FAULT == "raises-more-than-its-stack" and 0 < options.least_raise_to < turn.hand.stakes.min_bet:
        return {"kind": api.ACTION_KIND_RAISE, "raise_to": turn.hand.price + turn.hand.stakes.min_bet}
    caller = legal[min(len(legal) - 1, 1 if options.fold or not options.least_raise_to else 0)]
    styles = {"caller": caller, "folder": legal[0], "maniac": legal[-1], "random": random.choice(legal)}
    return styles[given.style]


class Client:
    def __init__(self):
        self.cursor, self.unconfirmed, self.seen, self.table = "", {}, set(), 0
        self.failures = 0

    def run(self):
        request = lobby_pb2.RegisterRequest(tournament_id=given.tournament, abilities=ABILITIES)
        lobby_pb2_grpc.LobbyServiceStub(channel).Register(request, metadata=TOKEN)
        while True:
            try:
                self.play() if given.way == "play" else self.follow()
                if FAULT != "rejoins-after-the-end":
                    return
            except grpc.RpcError as error:
                self.failures += 1
                if not self.goes_on_after(error.code()):
                    raise
            time.sleep(0.1)

    def goes_on_after(self, code):
        if FAULT == "never-reconnects" or (FAULT == "gives-up" and self.failures > 3):
            return False
        if FAULT == "heeds-only-unavailable":
            return code == Code.UNAVAILABLE
        return code in PASSING or (FAULT == "fights-for-its-seat" and code == Code.ABORTED)

    def join(self):
        self.seen.clear()
        return play_pb2.Join(
            tournament_id=given.tournament,
            cursor="" if FAULT == "no-cursor" else self.cursor,
            turns_only=given.turns_only,
            abilities=None if FAULT == "declares-only-once" else ABILITIES,
        )

    def play(self):
        if FAULT == "forgets-lost-actions":
            self.unconfirmed.clear()
        again = list(self.unconfirmed.values())[-1 if FAULT == "resends-only-the-last" else 0 :]
        requests = queue.SimpleQueue()
        requests.put(play_pb2.PlayRequest(join=self.join(), actions=again))
        try:
            for response in service.Play(iter(requests.get, None), metadata=TOKEN):
                actions = [action for receipt in response.receipts for action in self.repeats_for(receipt)]
                if actions := actions + self.answers_to(response):
                    self.unconfirmed |= {action.turn_id: action for action in actions}
                    requests.put(play_pb2.PlayRequest(actions=actions))
                self.handled(response)
        finally:
            requests.put(None)

    def repeats_for(self, receipt):
        action = self.unconfirmed.pop(receipt.turn_id, None)
        is_passing = receipt.error.code in [code.value[0] for code in PASSING]
        return [action] if action and is_passing and FAULT != "ignores-receipts" else []

    def follow(self):
        stream = service.Follow(play_pb2.FollowRequest(join=self.join()), metadata=TOKEN)
        for response in stream:
            for action in self.answers_to(response):
                while self.must_repeat(play_pb2.ActRequest(tournament_id=given.tournament, action=action)):
                    time.sleep(0.1)
            self.handled(response)

    def must_repeat(self, request):
        try:
            service.Act(request, metadata=TOKEN)
        except grpc.RpcError as error:
            if FAULT == "dies-when-late" and error.code() == Code.FAILED_PRECONDITION:
                sys.exit(error.details())
            return error.code() in PASSING and FAULT != "acts-only-once"
        return False

    def answers_to(self, response):
        turns = []
        for event in response.events:
            if FAULT == "dies-on-the-unknown" and event.WhichOneof("kind") is None:
                raise ValueError("an event of no known kind")
            if FAULT == "drops-the-full-state" and event.welcome.gap:
                break
            if event.HasField("turn") and self.heeds(event):
                turns.append(event.turn)
        if FAULT == "holds-one-turn":
            turns = turns[-1:]
        return [api.Action(turn_id=turn.id, **decide(turn)) for turn in turns]

    def heeds(self, event):
        if FAULT == "dies-on-a-repeat":
            assert event.turn.id not in self.seen, "a turn came twice"
        self.seen.add(event.turn.id)
        self.table = self.table or event.table
        if FAULT == "stays-at-its-table":
            return event.table == self.table
        if FAULT == "ignores-the-bring-in":
            return not event.turn.options.bring_in
        return FAULT != "answers-nothing"

    def handled(self, response):
        self.failures = 0
        if not (FAULT == "stale-cursor" and self.cursor):
            self.cursor = response.cursor


Client().run()
