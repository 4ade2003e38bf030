"""Records the playthroughs of the installed poque in the folder that it is given."""

import lzma
import random
import sys
from pathlib import Path

import msgspec
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from poque.v1.evaluator_pb2 import HandRank
from poque.v1.game_pb2 import GameChoice
from poque.v1.settings_pb2 import TournamentSettings
from poque.v1.table_pb2 import ActionKind
from poque.v1.tournament_pb2 import EntryChange

from . import cases, internals
from .observe import OBSERVERS, digest
from .tables import Sitting
from .tournaments import Run

SAMPLE_HANDS = 80
_SMALLEST = [{"id": lzma.FILTER_LZMA2, "preset": 6 | lzma.PRESET_EXTREME, "pb": 0}]


def record(folder):
    inputs = {kind: {} for kind in OBSERVERS}
    inputs["table"], inputs["archive"] = _sittings()
    inputs["tournament"] = _runs()
    for game in cases.GAMES + cases.OVERRIDDEN:
        choice = _choice(game)
        inputs["strengths"][game] = {
            "game": _encoded(choice),
            "hands": _sample(game, internals.pack_of(choice)),
        }
        for pace in ("human", "fast"):
            settings = TournamentSettings(name="Playthrough", game=choice, pace=pace)
            inputs["stakes"][f"{game} at {pace} pace"] = _encoded(settings)

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "messages.binpb.xz").write_bytes(lzma.compress(_descriptors().SerializeToString()))
    for kind, observe in OBSERVERS.items():
        played = {
            name: {"inputs": each, "outputs": _kept(observe(each))} for name, each in inputs[kind].items()
        }
        (folder / f"{kind}.msgpack.xz").write_bytes(
            lzma.compress(msgspec.msgpack.encode(played), filters=_SMALLEST)
        )


def _kept(observations):
    return [
        (place, kind, digest(value) if kind == "events" else value) for place, kind, value in observations
    ]


def _sittings():
    hands = dict.fromkeys(cases.GAMES, 5) | dict.fromkeys(cases.OVERRIDDEN, 4)
    hands |= {f"{game} mishaps=0.2": 4 for game in cases.GAMES}
    sittings = {game: _played(seed, game, count) for seed, (game, count) in enumerate(hands.items())}
    sittings |= {f"{game}, with a tie": _with_a_tie(game) for game in cases.TIED}
    journals, records, seen = {}, {}, set()
    for name, sitting in sittings.items():
        journals[name], records[name] = {"key": sitting.key, "journal": sitting.journal}, sitting.records
        seen.update(_happenings(sitting.events))
    assert seen >= cases.AT_TABLES, f"No table saw {sorted(cases.AT_TABLES - seen)}."
    return journals, records


def _played(seed, game, hands):
    sitting = Sitting(seed, _choice(game))
    sitting.play(hands)
    return sitting


def _with_a_tie(game):
    """Ties are rare, so seeds are tried until one splits a pot unevenly."""
    sittings = (_played(seed, game, 1) for seed in range(5000))
    return next(sitting for sitting in sittings if "odd chip" in _happenings(sitting.events))


def _happenings(events):
    blinds = []
    for event in events:
        yield from (event.WhichOneof("kind"), event.mishap.kind, event.posted.stake)
        yield ActionKind.Name(event.acted.move.kind)
        if event.HasField("hand_began"):
            blinds = []
        if event.posted.stake == "blind":
            blinds.append(event.posted.amount)
        hand, pots = event.turn.hand, event.hand_ended.pots
        happened = {
            "chosen blind": hand.game.age_chooses and max(blinds, default=0) > hand.stakes.blind,
            "timeout": event.acted.move.timed_out,
            "reshuffle": event.pack_opened.reshuffle,
            "openers shown": event.cards_shown.openers,
            "side pot": len(pots) > 1,
            "odd chip": any(len({share.amount for share in pot.shares}) > 1 for pot in pots),
        }
        yield from (what for what, did in happened.items() if did)


def _runs():
    journals, seen = {}, set()
    for name, (players, settings) in cases.TOURNAMENTS.items():
        run = Run(name, {"name": name, **settings})
        run.play(players)
        journals[name] = run.journal
        seen.update(EntryChange.Name(event.tournament.entry_changed.change) for event in run.events)
        commands = [internals.TournamentCommand.FromString(command) for _, command in run.journal]
        kinds = [command.WhichOneof("kind") for command in commands]
        seen.update(kinds[kinds.index("start_tournament") :])
    assert seen >= cases.IN_TOURNAMENTS, f"No tournament saw {sorted(cases.IN_TOURNAMENTS - seen)}."
    return journals


def _sample(game, pack):
    """Most are dealt from a few neighbouring ranks or suits, so that rare hands come up."""
    rng, hands = random.Random(game), []
    ranks = list(dict.fromkeys(card[0] for card in pack if card != "Xx"))
    while len(hands) < SAMPLE_HANDS:
        first = rng.randrange(-1, len(ranks))
        width, suits = rng.choice([(2, 4), (2, 4), (3, 4), (5, 1), (5, 2), (8, 1), (len(ranks), 4)])
        near = {ranks[(first + step) % len(ranks)] + suit for step in range(width) for suit in "shdc"[:suits]}
        hands.append(" ".join(rng.sample([card for card in pack if card in near or card == "Xx"], 5)))
    return hands


def _descriptors():
    """The release's messages, by which the test leaves out the fields that came later."""
    files = {}

    def add(file):
        for dependency in file.dependencies:
            add(dependency)
        files.setdefault(file.name, file)

    for message in (internals.TableCommand, HandRank):
        add(message.DESCRIPTOR.file)
    descriptors = FileDescriptorSet()
    for file in files.values():
        file.CopyToProto(descriptors.file.add())
    return descriptors


def _choice(game):
    name, *rules = game.split()
    return GameChoice(name=name, rules=dict(rule.split("=") for rule in rules))


def _encoded(message):
    return message.SerializeToString(deterministic=True)


if __name__ == "__main__":
    record(Path(sys.argv[1]))
