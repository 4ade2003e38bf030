"""All that a check found, as plain data."""

from dataclasses import dataclass
from typing import Any, Literal

from poque.client_check.coverage import Coverage
from poque.client_check.findings import Finding
from poque.client_check.kinds import Kind, kinds_in
from poque.client_check.points import RULES_PAGE, Point
from poque.rules.games import Game


@dataclass(frozen=True)
class KindDealt:
    kind: Kind
    turns: int
    failed: bool
    games: list[str]
    # The games that have it, and in which it did not come.
    not_dealt_in: list[str]


@dataclass(frozen=True)
class Report:
    findings: dict[Point, Finding]
    games: list[Game]
    leagues: bool
    kinds: list[KindDealt]
    seconds: float

    @property
    def result(self) -> Literal["pass", "fail", "unfinished"]:
        statuses = {finding.status for finding in self.findings.values()}
        return "fail" if "fail" in statuses else "unfinished" if "unfinished" in statuses else "pass"

    def as_data(self) -> dict[str, Any]:
        points = [
            {
                "id": point.id,
                "title": point.title,
                **finding._asdict(),
                "rule": {"page": RULES_PAGE, **point.rule._asdict()},
            }
            for point, finding in self.findings.items()
        ]
        return {
            "result": self.result,
            "points": points,
            "games": [game.name for game in self.games],
            "leagues": self.leagues,
            "kinds": [{**vars(each), "kind": each.kind.id} for each in self.kinds],
            "seconds": round(self.seconds, 1),
        }


def kinds_dealt(coverage: Coverage, games: list[Game]) -> list[KindDealt]:
    return [
        KindDealt(
            kind,
            turns=coverage.dealt[kind].total(),
            failed=kind in coverage.failed,
            games=[game.name for game in games if coverage.dealt[kind][game.name]],
            not_dealt_in=[game.name for game in games if kind in coverage.lacking(game)],
        )
        for kind in Kind
        if coverage.dealt[kind] or any(kind in kinds_in(game) for game in games)
    ]
