"""All that the playthroughs know of poque's private names. When one of them moves, only this file follows."""

import contextlib
import io
import tempfile
from pathlib import Path

from poque.archive.export import Export, Reader
from poque.archive.records import events_of
from poque.cli.study import replay
from poque.dealer.dealer import Dealer
from poque.errors import Refusal
from poque.evaluator.answers import judge, rank
from poque.internal.v1.dealer_pb2 import PackWanted, ProveResponse
from poque.internal.v1.table_pb2 import HandRecord, HandResult, TableCommand
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.rules.cards import names
from poque.table.effects import ShowdownWanted
from poque.table.machine import Table
from poque.tournament.commands.dispatch import TournamentMachine
from poque.wire.game import game_from_choice
from poque.wire.plan import level_to_proto, plan_from_proto

__all__ = [
    "Dealer",
    "HandRecord",
    "HandResult",
    "Refusal",
    "Table",
    "TableCommand",
    "TournamentCommand",
    "TournamentMachine",
]


def events_in(step):
    """Each serialized event, with the entry that it is for (or 0) and the entries at its table."""
    for batch in step.batches:
        for event, entry in zip(batch.events, batch.to_entries, strict=True):
            yield event, entry, list(batch.audience)


def records_in(step):
    return [record for _, _, record in step.writes]


def answers_to(step, dealer):
    """What the dealer and the evaluator send back to a table."""
    for effect in step.effects:
        if isinstance(effect, PackWanted):
            yield TableCommand(shuffled=dealer.shuffle(effect))
        elif isinstance(effect, ShowdownWanted):
            yield TableCommand(judged={"hand": effect.hand, "verdict": judge(effect.showdown)})


def orders_in(step):
    """A tournament's serialized commands, each with its table."""
    return [(order.table, order.command) for order in step.effects]


def history_and_events(record, dealer, viewpoint, entry):
    reader = Reader("Playthrough", viewpoint, entry)
    export = Export([record], reader)
    [history] = export.histories(ProveResponse(proofs=map(dealer.prove, export.request.packs)))
    return history.text, events_of(record, reader.viewer(record))


def story_of(history):
    """What `poque replay` prints."""
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as printed:
        file = Path(folder, "hand.phhs")
        file.write_text(history, encoding="utf-8")
        replay.command(file)
    return printed.getvalue()


def ranks_of(choice, hands):
    game = game_from_choice(choice)
    return [rank(game, hand) for hand in hands]


def pack_of(choice):
    return names(sorted(game_from_choice(choice).cards))


def most_seats(choice):
    return game_from_choice(choice).max_seats


def levels_of(settings, count):
    plan = plan_from_proto(settings)
    return [level_to_proto(plan.level(number)) for number in range(1, count + 1)]
