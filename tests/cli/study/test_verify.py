import json
import subprocess
import sys

import pytest

from poque.errors import BadInput
from poque.fairness.report import check_export
from poque.history.read import parse_hands
from poque.inputs.histories import read_seen
from poque.rules.games import GAMES
from tests.fairness.room import ORGANISER, SPECTATOR, Room, player, varied_room


def six_hands(**options):
    room = Room(**{"cutting": 0.5, **options})
    for _ in range(6):
        room.play(GAMES["draw-1895"], 4)
    return room


def verify(*arguments, text=None):
    command = [sys.executable, "-m", "poque", "verify", *map(str, arguments)]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


@pytest.fixture
def room():
    return six_hands()


@pytest.fixture
def seen(room, tmp_path):
    return room.write_seen(tmp_path / "seen.jsonl")


def failures(export, seen, edit=None):
    lines = [json.loads(line) for line in seen.read_text().splitlines()]
    seen.write_text("".join(f"{json.dumps(line)}\n" for line in (edit(lines) if edit else lines)))
    return [reason for _, reason in check_export(parse_hands(export), read_seen(seen)).failures]


def test_an_honest_export_passes_and_says_what_was_checked(room, seen):
    done = verify("-", "--seen", seen, text=room.export(player(1)))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Verified 6 hands")
    assert "6 hands had the commitments and cuts" in done.stdout


def test_a_wholly_forged_export_passes_alone_and_fails_against_what_was_seen(seen, tmp_path):
    forged = tmp_path / "forged.phhs"
    forged.write_text(six_hands(secret=b"forger").export(ORGANISER))
    alone = verify(forged)
    assert alone.returncode == 0
    assert "only that the file is consistent" in alone.stdout
    done = verify(forged, "--seen", seen, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["verified"], len(result["failures"])) == (1, False, 6)


def test_a_forgery_under_other_names_is_not_vouched_for(seen):
    done = verify("-", "--seen", seen, text=six_hands(tournament_id="other").export(SPECTATOR))
    assert done.returncode == 1
    assert "saw none of the hands" in done.stdout


def test_bad_input_exits_2_and_names_the_place(room, seen, tmp_path):
    seen.write_text(seen.read_text().replace('"table": 1', '"table": "one"'))
    for done, place in (
        (verify(tmp_path / "missing.phhs"), "missing.phhs"),
        (verify("-", "--seen", seen, text=room.export(SPECTATOR)), "seen.jsonl, line 1"),
    ):
        assert (done.returncode, done.stdout) == (2, "")
        assert place in done.stderr
        assert "Traceback" not in done.stderr


def test_verify_needs_no_grpc_or_redis():
    code = (
        "import sys, poque.cli.study.verify; sys.exit(bool({'grpc', 'redis', 'celery'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_every_kind_of_hand_matches_what_was_seen(size, tmp_path):
    room = varied_room(size(180, 720))
    report = check_export(parse_hands(room.export(SPECTATOR)), read_seen(room.write_seen(tmp_path / "seen")))
    assert (report.failures, report.witnessed) == ([], len(room.hands))


def test_a_client_that_was_away_vouches_only_for_what_it_saw(room, tmp_path):
    seen = room.write_seen(tmp_path / "seen", room.hands[:2])
    report = check_export(parse_hands(room.export(SPECTATOR, room.hands[1:])), read_seen(seen))
    assert (report.is_sound, report.hands, report.witnessed, report.left_out) == (True, 5, 1, 1)


def test_the_same_packs_dealt_without_the_cuts_fail(seen):
    reasons = failures(six_hands(cutting=0).export(ORGANISER), seen)
    assert any("lacks the cut" in reason for reason in reasons)


def test_a_cut_that_was_never_shown_fails(room, seen):
    reasons = failures(room.export(SPECTATOR), seen, lambda lines: [x for x in lines if "cut" not in x])
    assert reasons
    assert all("not shown live" in reason for reason in reasons)


def test_a_commitment_that_came_after_the_deal_fails(room, seen):
    reasons = failures(
        room.export(SPECTATOR), seen, lambda lines: sorted(lines, key=lambda x: "committed" in x)
    )
    assert len(reasons) == 6
    assert all("before the dealer had committed" in reason for reason in reasons)


def test_a_promised_pack_that_was_put_aside_fails(room, seen):
    def with_another_promise(lines):
        at = next(n for n, line in enumerate(lines) if line.get("hand") == 3)
        return [*lines[:at], {"tournament": "t", "table": 1, "committed": "ab" * 32}, *lines[at:]]

    (reason,) = failures(room.export(SPECTATOR), seen, with_another_promise)
    assert "passed over" in reason


def test_a_pack_moved_to_a_hand_that_was_not_seen_fails(room, seen):
    (reason,) = failures(room.export(SPECTATOR).replace("hand = 6", "hand = 60"), seen)
    assert "for another hand" in reason


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_seen_file_is_read_as_others_write_it_even_if_its_last_line_is_cut_off(seen, encoding):
    whole = read_seen(seen).opened
    text = seen.read_text().replace('"table": 1', '"table": 1.0')
    text += '\n{"tournament": "t", "table": 1, "later": 1}\n{"tournament": "t", "ta'
    seen.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_seen(seen).opened == whole


@pytest.mark.parametrize(
    "line",
    ["[1-1]", "{", "7", '{"table": 1}', '{"tournament": "t", "table": 1, "committed": "abc"}'],
)
def test_a_malformed_seen_line_is_named(seen, line):
    seen.write_text(f"\n{line}\n{seen.read_text()}")
    with pytest.raises(BadInput, match="line 2"):
        read_seen(seen)
