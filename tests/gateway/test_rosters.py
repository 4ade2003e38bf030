import pytest

from poque.errors import Refusal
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
