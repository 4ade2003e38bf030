"""poque replay: hand histories under the rules."""

import difflib
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from poque.cli.render.output import say
from poque.errors import BadInput, nearest
from poque.history.amounts import Unit
from poque.history.commentary import tell
from poque.history.faults import tell_faults
from poque.history.fields import unit_of
from poque.history.read import Written
from poque.history.replay import BadHand, replay
from poque.inputs.histories import read_hands
from poque.rules.hand import Hand

# For a hint at the header that was meant.
_MOST_HEADERS_KEPT = 10_000


def command(
    file: Annotated[Path, typer.Argument(help="A .phh or .phhs file, or - for standard input.")],
    only: Annotated[str | None, typer.Option("--hand", help="Replay only the hand with this header.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each hand.")] = False,
) -> None:
    """Replay hand histories under the rules. Exits 1 if any hand is bad."""
    count = bad = 0
    for written in read_hands(file) if only is None else _only(only, read_hands(file), file):
        count += 1
        result = _replayed(written)
        bad += isinstance(result, BadHand)
        if as_json:
            print(json.dumps({"hand": written.header, **_outcome(result, unit_of(written.table))}))
        else:
            say(*story(file, written, result), "")
    if bad:
        sys.stdout.flush()
        print(f"{bad} of {count} hands could not be replayed.", file=sys.stderr)
        raise typer.Exit(1)


def _only(header: str, hands: Iterable[Written], file: Path) -> Iterator[Written]:
    is_found, others = False, list[str]()
    for written in hands:
        if written.header == header:
            is_found = True
            yield written
        elif not is_found:
            others.append(written.header)
            if len(others) > _MOST_HEADERS_KEPT:
                others = difflib.get_close_matches(header, others, n=_MOST_HEADERS_KEPT // 100, cutoff=0)
    if not is_found:
        raise BadInput(f"{file}: There is no hand {header!r}.{nearest(header, others)}")


def _replayed(written: Written) -> Hand | BadHand:
    try:
        return BadHand(written.problem) if written.problem else replay(written.table)
    except BadHand as error:
        return error


def _outcome(result: Hand | BadHand, unit: Unit) -> dict[str, object]:
    if isinstance(result, BadHand):
        return {"error": {"action": result.action, "reason": result.reason}}
    return {"stacks": [unit.written(stack) for stack in result.stacks]}


def story(file: Path | str, written: Written, result: Hand | BadHand) -> Iterator[str]:
    if hand := result.so_far if isinstance(result, BadHand) else result:
        names, unit = [seat.name for seat in hand.seats], unit_of(written.table)
        players = written.table.get("players")
        if isinstance(players, list) and len(players) == len(names):
            names = [f"{player} ({name})" for player, name in zip(players, names, strict=True)]
        changes = "".join(f", {key} = {json.dumps(value)}" for key, value in hand.game.overrides.items())
        yield f"Hand {written.header}: {hand.game.name}{changes}; {names[-1]} deals"
        yield from tell(hand, names, unit)
        if faults := [f"  {line}" for line in tell_faults(written.table, names)]:
            yield from ("Faults", *faults)
        if hand.stage == "over":
            yield "Stacks"
            for name, before, after in zip(names, hand.starting_stacks, hand.stacks, strict=True):
                yield f"  {name}: {unit.written(after)} ({unit.written(after - before):+})"
    if isinstance(result, BadHand):
        place = f", action {result.action}" if result.action else ""
        yield f"Error in {file}, hand {written.header}{place}: {result.reason}"
