import io
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poque.errors import BadInput
from poque.inputs.histories import MOST_HISTORY_BYTES, MOST_SEEN_BYTES, read_hands, read_seen
from poque.inputs.text import MEGABYTE, arriving_lines, decode, encoding_name, read_stream

WESTERN = ["José", "Ñuño", "Zoë Éß", "Björn Þórsson", "Šárka O’Cœur", "João", "Ann"]
OTHERS = [
    "Иван Туз",
    "李明",
    "♠Ace♠",
    "9♠2♦K♠Q♠9♥",
    "=SUM(A1)",
    "😀",
    "\x1b[31m",
    "# coding: cp1252",
    "notes,фио",
    "Ann™",
]


def short_lists(names):
    return st.lists(st.sampled_from(names), min_size=1, max_size=4).map("\n".join)


@settings(max_examples=300)
@given(short_lists(WESTERN + OTHERS), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_unicode_is_never_taken_for_anything_else(text, encoding):
    assert decode(text.encode(encoding)) == (text, encoding.removesuffix("-sig"))


@settings(max_examples=300)
@given(short_lists(WESTERN + OTHERS), st.sampled_from(["utf-16-le", "utf-16-be"]))
def test_utf_16_needs_no_mark(text, encoding):
    assert decode(f"name\r\n{text}".encode(encoding)) == (f"name\n{text}", encoding)


@pytest.mark.parametrize("data", [b"Ann\nB\0b\n", b"Ann\nBob\0\nCyd\nDi\n", "Zoë\n\0Jo\n".encode()])
def test_a_stray_zero_does_not_make_a_file_utf_16(data):
    assert decode(data) == (data.decode(), "utf-8")


@pytest.mark.parametrize("text", ["Иван Туз\nПётр Король\n!", "Иван Туз\nПётр Король\n"])
def test_another_code_page_does_not_pass_for_utf_16(text):
    with pytest.raises(BadInput, match="does not look like text"):
        decode(text.encode("cp1251"))


@pytest.mark.parametrize("text", [*WESTERN[:-1], "\n".join(WESTERN)])
def test_a_short_western_list_is_read(text):
    assert decode(f"name\n{text}".encode("cp1252")) == (f"name\n{text}", "windows-1252")


def test_every_line_end_is_a_newline_and_marks_go():
    assert decode("\ufeffa\r\nb\r\r\n\ufeffc\rd\n\x1a".encode()).text == "a\nb\nc\nd\n"


@pytest.mark.parametrize(
    ("typed", "name"), [("CP1251", "windows-1251"), ("UTF8", "utf-8"), ("Shift-JIS", "shift_jis")]
)
def test_an_encoding_has_one_name(typed, name):
    assert encoding_name(typed) == name


@pytest.mark.parametrize("typed", ["", "klingon", "hex", "rot13", "idna", "undefined", "a\0b"])
def test_what_is_no_encoding_of_text_is_refused(typed):
    with pytest.raises(BadInput, match="There is no encoding"):
        encoding_name(typed)


def test_the_limit_is_the_most_that_is_read():
    assert len(decode(b"a" * MEGABYTE, most_bytes=MEGABYTE).text) == MEGABYTE
    with pytest.raises(BadInput, match="larger than 1 MB"):
        decode(b"a" * (MEGABYTE + 1), most_bytes=MEGABYTE)


def test_an_endless_stream_is_refused():
    with Path("/dev/zero").open("rb") as endless:
        with pytest.raises(BadInput, match="larger than 2 MB"):
            read_stream(endless, 2 * MEGABYTE)
        with pytest.raises(BadInput, match="larger than 2 MB"):
            next(arriving_lines(endless, 2 * MEGABYTE))


@pytest.mark.parametrize(
    ("read", "most", "words"),
    [
        (lambda file: next(read_hands(file)), MOST_HISTORY_BYTES, "2,048"),
        (read_seen, MOST_SEEN_BYTES, "1,024"),
    ],
)
def test_a_history_or_a_seen_file_past_its_limit_is_refused(tmp_path, read, most, words):
    (file := tmp_path / "sparse").touch()
    os.truncate(file, most + 1)
    with pytest.raises(BadInput, match=f"sparse: It is larger than {words} MB"):
        read(file)


def test_a_history_may_be_larger_than_a_roster(tmp_path):
    (file := tmp_path / "long.phh").write_text(f"variant = 'bluff'\nnote = '{'a' * 33 * MEGABYTE}'\n")
    assert next(read_hands(file)).table["variant"] == "bluff"


def test_a_line_is_given_before_the_next_is_read_and_a_bad_byte_spoils_only_its_own():
    stream = io.BytesIO("A♠\r\n".encode() + b"\x81\n" + "K♠".encode())
    lines = arriving_lines(stream, MEGABYTE)
    assert (next(lines), stream.tell()) == ("A♠", 6)
    assert list(lines) == ["\ufffd", "K♠"]
