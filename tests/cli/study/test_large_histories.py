import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poque.errors import BadInput
from poque.history import read
from poque.history.read import each_hand, parse_hands
from poque.inputs.histories import read_hands, read_seen
from poque.rules.games import GAMES
from tests.fairness.room import SPECTATOR, Room

PIECES = [
    '[a]\nvariant = "bluff"\n',
    '[b] # a comment\n\n# more\nvariant = "bluff"\n[b._rules]\nlimit = "pot"\n[[b._packs]]\ncuts = 1\n',
    '[c]\nactions = [\n  "p1 f",\n',
    "['d d']\nactions = [\n[1]\n]\n",
    "[e]\nvariant = \n",
    "[notes]\nby = 'Ann'\n",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=8), st.integers(1, 120), st.integers(1, 40))
def test_where_a_file_is_cut_into_parts_changes_nothing(pieces, part_chars, block_chars):
    # A list with a line like a header is read whole only in a part that has no broken hand.
    if PIECES[3] in pieces:
        pieces = [each for each in dict.fromkeys(pieces) if each not in (PIECES[2], PIECES[4])]
    text = '[first]\nvariant = "bluff"\n' + "".join(pieces)
    whole = parse_hands(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(read, "PART_CHARS", part_chars)
        assert (
            list(each_hand(text[at : at + block_chars] for at in range(0, len(text), block_chars))) == whole
        )


def test_a_large_phh_file_is_one_hand_with_its_sub_tables():
    text = f"variant = 'bluff'\nnote = '{'a' * read.PART_CHARS}'\n[_rules]\nlimit = 'pot'\n"
    ((header, table, problem),) = parse_hands(text)
    assert (header, table["_rules"], problem) == ("1", {"limit": "pot"}, None)


def test_a_hand_past_its_limit_is_refused_as_it_is_read(monkeypatch):
    monkeypatch.setattr(read, "MOST_HAND_CHARS", 2**20)
    blocks = iter(["[1]\nvariant = '", *["a" * 2**16] * 100])
    with pytest.raises(BadInput, match="A hand at or after line 1 is larger than 1 MB"):
        list(each_hand(blocks))
    assert len(list(blocks)) > 60


@pytest.fixture(scope="module")
def room():
    room = Room(cutting=0.5)
    for _ in range(3):
        room.play(GAMES["draw-1895"], 3)
    return room


# A child's peak counts from its parent's size, so a small process stands between it and the tests.
MEASURING = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)
"""


def poque(*words, stdin=None):
    """Its status, what it printed, and its peak memory in MB."""
    command = [sys.executable, "-c", MEASURING, sys.executable, "-m", "poque", *map(str, words)]
    done = subprocess.run(command, stdin=stdin, capture_output=True, check=False)
    peak = int(done.stderr.split()[-1])
    return done.returncode, done.stdout, peak / (2**20 if sys.platform == "darwin" else 2**10)


def test_a_stray_byte_in_a_name_a_comment_or_a_seen_file_spoils_nothing(room, tmp_path):
    export = room.export(SPECTATOR).encode().replace(b'"Test"', '"Zoë \0"'.encode()).replace(b"\0", b"\x81")
    (file := tmp_path / "stray.phhs").write_bytes(b"# \xff\x9d\n" + export)
    seen = room.write_seen(tmp_path / "seen")
    seen.write_bytes(seen.read_bytes().replace(b"{", b'{"by": "\x81", ', 1))
    assert "Zoë \ufffd" in next(read_hands(file)).table.values()
    assert poque("replay", file)[0] == poque("verify", file, "--seen", seen)[0] == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_a_letter_or_a_line_end_may_lie_across_two_blocks(tmp_path, encoding):
    hands = [f"[{number}]\nvariant = '{'😀' * (number % 7)}'\n" for number in range(9000)]
    (file := tmp_path / "long.phhs").write_bytes("".join(hands).replace("\n", "\r\n").encode(encoding))
    assert list(read_hands(file)) == parse_hands("".join(hands))


def test_a_seen_line_past_its_limit_is_named(tmp_path):
    (file := tmp_path / "seen").write_text("\n" + " " * 2**21)
    with pytest.raises(BadInput, match="seen, line 2: It is longer than 1 MB"):
        read_seen(file)


@pytest.mark.long
@pytest.mark.parametrize("command", ["replay", "verify"])
def test_memory_does_not_grow_with_the_file(room, tmp_path, size, command):
    """Comments make up most of the size, so that there is little to replay."""
    export, peaks = room.export(SPECTATOR) + f"# {'-' * size(100_000, 1000)}\n", []
    for megabytes in 3, size(30, 50):
        copies = megabytes * 2**20 // len(export)
        with (file := tmp_path / "large.phhs").open("w") as out:
            out.writelines([export] * copies)
        with file.open("rb") as piped:
            status, printed, peak = poque(command, "-", "--json", stdin=piped)
        peaks.append(peak)
        if command == "replay":
            assert (status, printed.count(b"\n")) == (0, 3 * copies)
        else:
            # Each copy but the first deals packs that were dealt before, however far back.
            reasons = {failure["reason"] for failure in json.loads(printed)["failures"]}
            assert (status, len(json.loads(printed)["failures"])) == (1, 3 * copies - 3)
            assert reasons == {f"Pack 1 was dealt before, in hand 1-{hand}." for hand in (1, 2, 3)}
    assert peaks[1] - peaks[0] < 25
