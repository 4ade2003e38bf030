"""Stored shapes match the classes that use them, and nothing else is taken for them."""

import dataclasses
import json
from enum import StrEnum
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Literal, get_args, get_origin, get_type_hints

import msgspec
import pytest

from poque.errors import BadInput, Refusal
from poque.plan import Plan
from poque.plan.resolved import ResolvedLevels
from poque.rules.games import SETTINGS, Game
from poque.rules.versions import FIRST, LATEST
from poque.runtime.cluster.crews import Crew
from poque.runtime.process.credentials import Credentials, provision, read_credentials
from poque.stored import shapes
from poque.stored.formats import FORMAT
from poque.stored.migrations import MIGRATIONS
from poque.tournament.machine import snapshot
from poque.tournament.machine.state import Tournament
from poque.wire.event_batch import EventBatch, Takeover, decode_batches, encode_batches
from tests.tournament.room import Room

# A tournament in play, with listed levels and a rebuy on offer, as release 666dad7 stores one.
FORMAT_1 = Path(__file__).with_name("format-1.json").read_bytes()


def outline(kind):
    """A type as plain data, alike for a class and for its shape."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return outline(arguments[0])
    if origin is Literal:
        return set(arguments)
    if origin:
        return [origin if origin in (list, tuple, dict) else "union", *map(outline, arguments)]
    if isinstance(kind, type) and issubclass(kind, StrEnum):
        return {member.value for member in kind}
    if kind is Game:
        names = ["name", *SETTINGS]
    elif dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind)]
    else:
        names = getattr(kind, "model_fields", None) or getattr(kind, "__struct_fields__", None)
    if not names:
        return kind
    hints = get_type_hints(kind)
    resolved = {"resolved": outline(ResolvedLevels)} if kind is Plan else {}
    return {name: outline(hints[name]) for name in names} | resolved


@pytest.mark.parametrize("used", [Tournament, Crew, Credentials])
def test_a_class_and_its_shape_have_the_same_fields_of_the_same_types(used):
    assert outline(used) == outline(getattr(shapes, used.__name__))


def test_no_stored_key_has_a_default_and_every_format_has_its_migration():
    every = shapes.Shape.__subclasses__()
    assert [field for shape in every for field in msgspec.structs.fields(shape) if not field.required] == []
    assert list(MIGRATIONS) == list(range(2, FORMAT + 1))


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_format_1_is_migrated_with_nothing_lost():
    t = snapshot.load(FORMAT_1)
    stored = json.loads(snapshot.dump(t))
    assert stored["format"] == FORMAT
    assert holds(stored["tournament"], json.loads(FORMAT_1))
    assert (t.rules_version, t.pool, len(t.rebuy_offers)) == (FIRST, 30, 1)
    assert snapshot.load(snapshot.dump(t)) == t


def refusal_of(stored):
    with pytest.raises(Refusal) as refused:
        snapshot.load(json.dumps(stored).encode())
    return refused.value


@pytest.mark.parametrize("migrated", [False, True])
@pytest.mark.parametrize(
    "path", ["pool", "started_ms", "entries 1 chips", "clock lost_ms", "plan stack", "plan prizes buy_in"]
)
def test_a_missing_or_unknown_key_is_named(path, migrated):
    stored = json.loads(snapshot.dump(snapshot.load(FORMAT_1)) if migrated else FORMAT_1)
    *steps, key = path.split()
    part = reduce(getitem, steps, stored.get("tournament", stored))
    part["stranger"] = 1
    assert "unknown field `stranger`" in refusal_of(stored).message
    del part["stranger"], part[key]
    assert f"`{key}`" in refusal_of(stored).message


def test_a_later_format_or_version_of_the_rules_is_refused():
    stored = json.loads(snapshot.dump(Room.started(2).t))
    assert "format 99" in refusal_of(stored | {"format": 99}).message
    stored["tournament"]["rules_version"] = LATEST + 1
    assert f"version {LATEST + 1} of the rules" in refusal_of(stored).message


def test_a_feed_keeps_its_order_of_fields():
    batch = EventBatch(
        table=1,
        events=[b"e"],
        to_entries=[2],
        audience=[3],
        turn_of=4,
        version=5,
        takeover=Takeover(stream_id="s", entries=[6]),
        only_progress=True,
        last=False,
    )
    stored = [1, [b"e"], [2], [3], 4, 5, ["s", [6]], True, False]
    assert msgspec.msgpack.decode(encode_batches([batch]))[0][: len(stored)] == stored
    assert decode_batches(msgspec.msgpack.encode([stored])) == [batch]


def test_a_crews_task_keeps_its_arguments():
    task = {"tournament_id": "t", "number": 2, "entries": {"book": [3]}, "human_pace": True}
    assert Crew.from_task(task) == Crew("t", 2, {"book": [3]}, human_pace=True)
    assert Crew.from_task(task).to_task() == task


def test_a_file_of_credentials_keeps_its_keys(tmp_path):
    provision(tmp_path)
    stored = json.loads((file := tmp_path / "gateway.json").read_text())
    assert list(stored) == ["name", "token", "redis_password", "callers", "director"]
    del stored["callers"]
    file.write_text(json.dumps(stored))
    with pytest.raises(BadInput, match="`callers`"):
        read_credentials(file)
