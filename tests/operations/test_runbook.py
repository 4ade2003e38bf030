"""Every reason that `poque status` can give is in the runbook, and the alerts speak of real things."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from poque.runtime.status.remedies import REMEDIES

ROOT = Path(__file__).parents[2]
SOURCE, ALERTS = ROOT / "services/poque", ROOT / "deploy/alerts.yml"
REASON = r"[A-Z]+(?:_[A-Z]+)+"


def found(pattern, files):
    return {each for file in files for each in re.findall(pattern, file.read_text())}


def runbook():
    """What to do, by reason."""
    section = (ROOT / "docs/operations.md").read_text().partition("\n## Runbook\n")[2].partition("\n#")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]
    assert all(len(row) == 3 and all(map(str.strip, row)) for row in rows)
    return {reason: row[2].strip() for row in rows for reason in re.findall(REASON, row[0])}


def test_the_runbook_has_every_reason_and_no_other():
    sources = [file for file in SOURCE.rglob("*.py") if file.name != "remedies.py"]
    status = [file for file in sources if file.parent.name == "status"]
    status += [SOURCE / "operations/status.py", SOURCE / "operations/access.py"]
    told = found(rf'(?:problems\.set\(\s*|Fault\(\s*|_PROBLEM = )"({REASON})"', sources)
    given = {reason for reason in found(f'"({REASON})"', status) if not reason.startswith("POQUE_")}
    assert {"LINK_CUT", "KEEPS_DYING", "REDIS_DOWN"} <= told | given <= runbook().keys()
    assert runbook().keys() <= found(f'"({REASON})"', sources)


def test_a_director_is_told_the_runbooks_remedies():
    def plain(cell):
        return re.sub(r"\[(.*?)\]\(.*?\)", r"\1", cell).removesuffix(".") + "."

    assert {reason: plain(cell) for reason, cell in runbook().items()} == REMEDIES


def test_the_alerts_use_real_metrics_and_reasons():
    assert found(r"poque_\w+", [ALERTS]) <= found(r'"(poque_\w+)"', SOURCE.rglob("*.py"))
    assert found(f"reason: ({REASON})", [ALERTS]) <= runbook().keys()


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("promtool"), reason="it needs Prometheus's promtool")
@pytest.mark.parametrize(
    ("changed", "firing"),
    [
        ({}, []),
        ({'poque_problem{reason="LINK_CUT"}': "1x20"}, ["LINK_CUT"]),
        ({'poque_ready{service="dealer"}': "1 stale"}, ["SERVICE_DOWN"]),
        ({'up{job="poque"}': "0x20"}, ["REPLICA_LOST"]),
        ({'process_start_time_seconds{job="poque"}': "0+15x20"}, ["KEEPS_DYING"]),
        ({"poque_redis_memory_bytes": "95x20"}, ["REDIS_NEARLY_FULL"]),
    ],
)
def test_each_alert_fires_on_its_fault_alone(tmp_path, changed, firing):
    roles = ("gateway", "tournament", "table", "dealer", "evaluator", "archive", "bots")
    well = {f'poque_ready{{service="{role}"}}': "1x20" for role in roles} | {
        'up{job="poque"}': "1x20",
        'poque_problem{reason="LINK_CUT"}': "0x20",
        'process_start_time_seconds{job="poque"}': "5x20",
        "poque_redis_memory_bytes": "50x20",
        "poque_redis_max_memory_bytes": "100x20",
    }
    case = {
        "interval": "15s",
        "input_series": [{"series": name, "values": values} for name, values in (well | changed).items()],
        "promql_expr_test": [
            {
                "expr": 'count by (reason) (ALERTS{alertstate="firing"})',
                "eval_time": "4m",
                "exp_samples": [{"labels": f'{{reason="{reason}"}}', "value": 1} for reason in firing],
            }
        ],
    }
    (file := tmp_path / "case.json").write_text(json.dumps({"rule_files": [str(ALERTS)], "tests": [case]}))
    subprocess.run(["promtool", "test", "rules", file], check=True)
