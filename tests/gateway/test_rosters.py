import re

import pytest
import segno

from poque.errors import Refusal
from poque.gateway.accounts.qr_codes import CODES_A_REQUEST, LINK_BYTES
from poque.gateway.limits import ROSTER_BYTES
from poque.v1 import roster_pb2 as api


def preview(platform, **fields):
    return platform.client().rosters.PreviewRoster(api.PreviewRosterRequest(**fields))


def test_an_uploaded_file_is_read_and_compared_with_the_accounts(platform):
    known, renamed, missing = (platform.player(f"Uploaded {each}")[0] for each in ("Zoë", "Maiden", "Gone"))
    text = f"Spring\nName;Email\n{known.name};{known.tag}\nUploaded Wed;{renamed.tag}\nUploaded New;n/a\n"
    found = preview(platform, file=text.encode("cp1252"))
    assert [(row.status, row.account.id, [each.id for each in row.candidates]) for row in found.rows] == [
        (api.ROSTER_STATUS_KNOWN, known.id, []),
        (api.ROSTER_STATUS_CHANGED, "", [renamed.id]),
        (api.ROSTER_STATUS_NEW, "", []),
    ]
    assert [each for each in found.missing if each.name.startswith("Uploaded")] == [missing]
    assert (found.encoding, found.notes) == ("windows-1252", ["Line 1 is taken for a title: Spring"])


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"file": b"a" * (ROSTER_BYTES + 1)}, "larger than 2 MB"),
        ({"file": b"Ann\nAnn\n", "file_name": "club.csv"}, "club.csv, line 2"),
        ({"file": b"Ann", "encoding": "klingon"}, "no encoding 'klingon'"),
        ({"file": b"Ann", "players": [{"name": "Ann"}]}, "not both"),
        ({"players": [{"name": "Ann"}, {"name": "ANN"}]}, "twice"),
        ({}, "lists no players"),
    ],
)
def test_a_bad_roster_is_refused_with_its_cause(platform, fields, words):
    with pytest.raises(Refusal, match=words):
        preview(platform, **fields)


def test_a_qr_codes_path_covers_its_dark_modules_and_no_other(platform):
    link = "https://poker.example.org/#token=pq_abc"
    [code] = platform.client().rosters.DrawQrCodes(api.DrawQrCodesRequest(links=[link])).codes
    runs = [map(int, run) for run in re.findall(r"M(\d+) (\d+)\.5H(\d+)", code.path)]
    stroked = {(x, y) for left, y, right in runs for x in range(left, right)}
    rows = list(segno.make_qr(link, error="m").matrix_iter())
    assert stroked == {(x, y) for y, row in enumerate(rows) for x, is_dark in enumerate(row) if is_dark}
    assert code.size == len(rows)


@pytest.mark.parametrize("links", [[""], ["é" * LINK_BYTES], ["a"] * (CODES_A_REQUEST + 1)])
def test_qr_codes_are_bounded(platform, links):
    with pytest.raises(Refusal, match=f"{LINK_BYTES} bytes|at most {CODES_A_REQUEST}"):
        platform.client().rosters.DrawQrCodes(api.DrawQrCodesRequest(links=links))
