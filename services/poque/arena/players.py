"""A strategy in a seat of the arena."""

import itertools
import random
from bdb import BdbQuit
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from poque.arena import watchdog
from poque.arena.faults import Example, Faults, FaultyTurn
from poque.arena.imports import OwnImports
from poque.client import Action, Strategy, Turn
from poque.client.action import choices, is_legal
from poque.client.files import fault_in, load_strategy, place_in
from poque.client.hooks import HandResult, Hooks, hooks_of
from poque.client.trouble import FAULTS, answer_words, place_of, traceback_of
from poque.errors import BadInput
from poque.strategies import registry
from poque.v1 import table_pb2
from poque.wire.players import house_id

T = TypeVar("T")

_FAILED = object()
_calls = itertools.count(1)


@dataclass
class Player:
    name: str
    strategy: Strategy
    luck: random.Random = field(default_factory=random.Random)
    faults: Faults = field(default_factory=Faults)
    # Its code runs inside this.
    imports: AbstractContextManager[None] = field(default_factory=nullcontext)
    lasting_id: str = ""
    hooks: Hooks = field(init=False)
    call_in_progress: int = field(init=False, default=0)

    def __post_init__(self) -> None:
        self.lasting_id = self.lasting_id or house_id(self.name.lower())
        self.hooks = hooks_of(self.strategy)

    def answer(self, message: table_pb2.Turn) -> Action | FaultyTurn:
        """Its legal action, or else the fault, which is noted."""
        # Copied, so that a strategy that writes on its turn cannot make an action legal.
        sent, number, faults = message.SerializeToString(), message.hand.number, self.faults
        options, cards = table_pb2.Options.FromString(message.options.SerializeToString()), message.cards[:]
        action = self._call(self.strategy, Turn(message, self.luck), number)
        if isinstance(action, Action) and is_legal(action, options, cards):
            return action
        if action is _FAILED:
            faults.errors += 1
        else:
            faults.illegal += 1
            self._note_illegal(action, options, cards, number)
        faults.keep(fault := FaultyTurn("raised" if action is _FAILED else "illegal", sent))
        return fault

    def tell(self, result: HandResult) -> None:
        if self.hooks.hand_ended and self._call(self.hooks.hand_ended, result, result.hand.number) is _FAILED:
            self.faults.hook_errors += 1

    def _call(self, code: Callable[[T], object], argument: T, hand: int) -> object:
        with self.imports:
            try:
                self.call_in_progress = next(_calls)
                return code(argument)
            except watchdog.Stuck as stuck:
                place = place_in(Path(self.name), stuck)
                raise BadInput(
                    f"{place}: one turn has taken over {watchdog.MOST_TURN_S:g} seconds."
                ) from None
            except BdbQuit:
                raise
            except FAULTS as error:
                self._note_error(error, hand)
                return _FAILED
            finally:
                self.call_in_progress = 0

    def _note_error(self, error: BaseException, hand: int) -> None:
        faults = self.faults
        faults.first = faults.first or fault_in(Path(self.name), error)
        if faults.is_new(kind := place_of(error)):
            faults.examples[kind] = Example(hand, traceback_of(error))

    def _note_illegal(self, action: object, options: table_pb2.Options, cards: list[str], hand: int) -> None:
        faults = self.faults
        kind = f"illegal {action.kind if isinstance(action, Action) else type(action).__name__}"
        answer = answer_words(action)[:80]
        words = f"holding {' '.join(cards)} it returned {answer}, when it could {choices(options)}"
        faults.first = faults.first or f"{self.name}: {words}"
        if faults.is_new(kind):
            faults.examples[kind] = Example(hand, words)


def watching(players: Sequence[Player]) -> AbstractContextManager[None]:
    """Ends the match if one of them is in an endless loop. Use it in the main thread."""
    return watchdog.watching(lambda: max(player.call_in_progress for player in players))


def load_players(names: Sequence[str], warn: Callable[[str], None] | None = None) -> list[Player]:
    """Each is a fresh instance, with modules of its own. Raises BadInput."""
    players = [_load_player(name, warn) for name in names]
    ids = [player.lasting_id for player in players]
    for at, player in enumerate(players):
        if _is_file(player.name) and (earlier := ids[:at].count(player.lasting_id)):
            player.lasting_id += f"#{earlier + 1}"
    return players


def _load_player(name: str, warn: Callable[[str], None] | None) -> Player:
    if _is_file(name):
        with (imports := OwnImports(Path(name).absolute().parent)):
            strategy = load_strategy(Path(name), warn)
            return Player(name, strategy, imports=imports, lasting_id=f"file/{Path(name).as_posix()}")
    if name.lower() in registry.BUILT_IN:
        return Player(name, load(name))
    registry.check_name(name.lower())
    package = registry.plugins()[name.lower()].module.partition(".")[0]
    with (imports := OwnImports(package, package)):
        return Player(name, load(name), imports=imports)


def _is_file(name: str) -> bool:
    return name not in registry.BUILT_IN and (name.lower().endswith(".py") or Path(name).is_file())


def load(name: str) -> Strategy:
    """A house strategy or a plug-in, by its name. Raises BadInput."""
    try:
        return registry.load(name.lower())
    except (BadInput, BdbQuit):
        raise
    except Exception as error:
        raise BadInput(f"The plug-in {name} did not load: {type(error).__name__}: {error}") from None
