"""poque verify: exported hands against the dealer's commitments."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from poque.cli.render.output import Json, print_json, say
from poque.fairness.report import Report, check_export
from poque.inputs.disk_dict import DiskDict
from poque.inputs.histories import read_hands, read_seen
from poque.words import counted

_MOST_FAILURES_TOLD = 50


def command(
    file: Annotated[Path, typer.Argument(help="An exported .phhs file, or - for standard input.")],
    seen: Annotated[
        Path | None, typer.Option(help="The commitments and cuts that your client saw live.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check exported hands against the dealer's commitments. Exits 1 if any fails."""
    hands = read_hands(file)
    # An export that cannot be read is named ahead of a seen file that cannot.
    first = next(hands)
    report = check_export(chain([first], hands), read_seen(seen) if seen else None, DiskDict)
    if as_json:
        failures = [{"hand": header, "reason": reason} for header, reason in report.failures]
        print_json({"verified": report.is_sound, **asdict(report), "failures": failures})
    else:
        say(*_in_words(report, file, seen))
    if not report.is_sound:
        raise typer.Exit(1)


def _in_words(report: Report, file: Path, seen: Path | None) -> Iterator[str]:
    for header, reason in report.failures[:_MOST_FAILURES_TOLD]:
        yield f"Hand {header}: {reason}"
    if report.failures:
        more = " --json lists them all." if len(report.failures) > _MOST_FAILURES_TOLD else ""
        yield f"FAILED: {len(report.failures):,} of {counted(report.hands, 'hand')} in {file}.{more}"
        return
    if report.witnessed == 0:
        yield f"FAILED: {seen} saw none of the hands in {file} dealt, so it vouches for none."
        return
    yield (
        f"Verified {counted(report.hands, 'hand')} in {file}: {counted(report.cards, 'card')} in place,"
        f" in {counted(report.packs, 'committed pack')} with {counted(report.cuts, 'cut')}."
    )
    if report.audited:
        yield f"{counted(report.audited, 'hand')} had seeds, and came out the same when dealt again."
    if report.reshuffled_cards:
        yield (
            f"{counted(report.reshuffled_cards, 'more card')} came from reshuffles. Without the organiser's"
            " seeds, only their packs and their order can be checked."
        )
    if report.witnessed is None:
        yield "That shows only that the file is consistent. Add --seen to match it with what you saw live."
        return
    yield f"{counted(report.witnessed, 'hand')} had the commitments and cuts that {seen} saw live."
    if unseen := report.hands - report.witnessed:
        yield f"It did not see {counted(unseen, 'hand')} dealt, and vouches for no more than it saw."
    if report.left_out:
        yield f"It saw {counted(report.left_out, 'hand')} that the export does not have."
