"""The report of `poque client-check`, for a person."""

from collections import Counter
from collections.abc import Iterator

from poque.cli.render.output import table
from poque.client_check.findings import Finding
from poque.client_check.points import RULES_PAGE, Point
from poque.client_check.report import KindDealt, Report
from poque.words import counted

_INDENT = " " * 12


def report_lines(report: Report) -> Iterator[str]:
    rows = [
        ("FAIL" if finding.status == "fail" else finding.status, point.id, point.title, point.rule.number)
        for point, finding in report.findings.items()
    ]
    heading, *lines = table(("", "Point", "The client", "Rule"), rows)
    yield heading
    for line, (point, finding) in zip(lines, report.findings.items(), strict=True):
        yield line
        yield from (_INDENT + each for each in _details(point, finding))
    if any(each.turns for each in report.kinds):
        yield ""
        yield from table(("Kind of turn", "Turns", "Games", "Remarks"), map(_kind_row, report.kinds))
        if any(each.not_dealt_in for each in report.kinds):
            yield "A kind is not dealt if the client's own play keeps it from coming, or if time is short."
    yield ""
    yield _verdict(report)


def _details(point: Point, finding: Finding) -> Iterator[str]:
    yield from finding.detail.splitlines()
    if finding.status == "fail":
        yield f"Rule {point.rule.number} of the stream, in {RULES_PAGE}: {point.rule.text.rstrip('.')}."
    if finding.output:
        yield "It last printed:"
        yield from (f"  {line}" for line in finding.output)


def _kind_row(dealt: KindDealt) -> tuple[object, ...]:
    remark = ""
    if dealt.failed:
        remark = "FAILED, and then not sent again"
    elif not dealt.turns:
        remark = "not dealt"
    elif dealt.not_dealt_in:
        remark = f"not dealt in {', '.join(dealt.not_dealt_in)}"
    return dealt.kind.id, dealt.turns, len(dealt.games), remark


def _verdict(report: Report) -> str:
    counts = Counter(finding.status for finding in report.findings.values())
    others = "".join(f", {counts[each]} {each}" for each in ("skipped", "unfinished") if counts[each])
    tally = f"{counted(counts['pass'], 'point')} passed{others}, in {report.seconds:.0f} s."
    if failed := [point.id for point, finding in report.findings.items() if finding.status == "fail"]:
        return f"The client fails {', '.join(failed)}. {tally}"
    if report.result == "unfinished":
        return f"No fault was found, but the check did not finish. {tally}"
    missed = [each.kind.id for each in report.kinds if not each.turns]
    return f"The client passes. {tally}" + (f" It was never dealt {', '.join(missed)}." if missed else "")
