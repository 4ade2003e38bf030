"""From a release's recorded inputs, today's code gives what the release gave, plus new fields."""

import difflib
import lzma
from functools import cache
from itertools import zip_longest

import msgspec
import pytest
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from poque.v1.event_pb2 import Event
from tests.releases.install import PINNED, pinned_commits
from tests.releases.playthroughs.observe import OBSERVERS, digest

NOTHING = ("nothing more", "text", "")


def unpacked(commit, name):
    return lzma.decompress((PINNED / commit / "playthroughs" / f"{name}.xz").read_bytes())


@cache
def messages_of(commit):
    pool = descriptor_pool.DescriptorPool()
    for file in FileDescriptorSet.FromString(unpacked(commit, "messages.binpb")).file:
        pool.Add(file)
    return pool


def as_released(commit, type_name, value):
    """A message loses the fields that the release did not have."""
    if isinstance(value, str):
        return value
    if type_name == "events":
        return digest([as_released(commit, "poque.v1.Event", event).SerializeToString() for event in value])
    message_type = message_factory.GetMessageClass(messages_of(commit).FindMessageTypeByName(type_name))
    message = message_type.FromString(value)
    message.DiscardUnknownFields()
    return message


def first_difference(commit, released, observed):
    places = {place for place, _, _ in released}
    observed = (each for each in observed if each[0] in places or "history key" not in each[0])
    for pinned, today in zip_longest(map(tuple, released), observed, fillvalue=NOTHING):
        if pinned == today:
            continue
        then, now = (
            [place, *str(as_released(commit, type_name, value)).splitlines()]
            for place, type_name, value in (pinned, today)
        )
        if then != now:
            return "\n".join(
                [pinned[0], *difflib.unified_diff(then, now, commit, "today", n=12, lineterm="")]
            )
    return None


@pytest.mark.parametrize("kind", OBSERVERS)
@pytest.mark.parametrize("commit", pinned_commits())
def test_todays_code_gives_what_the_release_gave(commit, kind):
    playthroughs = msgspec.msgpack.decode(unpacked(commit, f"{kind}.msgpack"))
    assert playthroughs
    differences = []
    for name, played in playthroughs.items():
        try:
            difference = first_difference(commit, played["outputs"], OBSERVERS[kind](played["inputs"]))
        except Exception as error:
            error.add_note(f"In the playthrough of {name}.")
            raise
        if difference:
            differences.append(f"{name}: {difference}")
    if differences:
        count = f"{len(differences)} of {len(playthroughs)} playthroughs differ."
        others = [difference.splitlines()[0] for difference in differences[1:]]
        pytest.fail("\n".join([count, differences[0], "", *others]), pytrace=False)


def test_a_new_field_or_history_key_passes_and_a_new_event_does_not():
    commit, event = "666dad7", Event(table=1, deal_passed={}).SerializeToString()
    grown = event + b"\xc0\x3e\x01"  # field 1000
    released = [("live", "poque.v1.Event", event), ("replayed", "events", digest([event]))]
    live, replayed = ("live", "poque.v1.Event", grown), ("replayed", "events", [grown])
    assert not first_difference(commit, released, [live, ("history key _new", "text", "1"), replayed])
    assert first_difference(commit, released, [live, live, replayed])
    assert first_difference(commit, released, [live, ("replayed", "events", [grown, grown])])
    assert first_difference(commit, released, [live])
