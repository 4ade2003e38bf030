"""What a correction would change, found by making it on a copy of the tournament."""

from collections import Counter

from poque.errors import nearest
from poque.rules import versions
from poque.tournament.commands import views
from poque.tournament.machine import corrections, flow, snapshot
from poque.tournament.machine.outbox import Why
from poque.tournament.machine.refusals import entry_numbered, invalid
from poque.tournament.machine.state import Tournament
from poque.v1.correction_pb2 import CorrectedEntry, PreviewCorrectionRequest, PreviewCorrectionResponse

_KINDS = ("void", "disqualify", "adjust")
_MOST_LISTED = 100


def preview(state: bytes, request: PreviewCorrectionRequest, now_ms: int) -> PreviewCorrectionResponse:
    t = snapshot.load(state)
    t.command_rules = versions.LATEST
    before = {number: views.entry(t, entry) for number, entry in t.entries.items()}
    flow.step(t, now_ms, _correct, request)
    gains: Counter[str] = Counter()
    for line in t.out.ledger:
        gains[line.account_id] += line.points

    changes = []
    for number, entry in t.entries.items():
        old, new = before[number], views.entry(t, entry)
        points = gains[entry.account_id] if t.by_account.get(entry.account_id) is entry else 0
        if points or (old.place, old.prize, old.state) != (new.place, new.prize, new.state):
            changes.append(CorrectedEntry(before=old, after=new, points=points))
    changes.sort(key=lambda each: (each.before.number != request.entry, not each.points, each.before.place))
    return PreviewCorrectionResponse(
        changes=sorted(changes[:_MOST_LISTED], key=lambda each: each.before.place),
        total_size=len(changes),
        house_points=-sum(each.points for each in changes),
    )


def _correct(t: Tournament, request: PreviewCorrectionRequest) -> None:
    why = Why("A preview.")
    match request.kind:
        case "void":
            corrections.void(t, why)
        case "disqualify":
            corrections.disqualify(t, entry_numbered(t, request.entry), why)
        case "adjust":
            corrections.adjust(t, entry_numbered(t, request.entry), request.points, why)
        case other:
            raise invalid("BAD_REQUEST", f"No correction is a {other[:40]!r}.{nearest(other[:40], _KINDS)}")
