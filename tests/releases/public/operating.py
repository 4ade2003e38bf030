"""What an operator sees of a running platform."""

import json
import re

from tests.releases.public.terminal import Transcript, run, until
from tests.releases.public.web import fetch


def promises(platform):
    poque = Transcript()
    until(lambda: run("status").status == 0, "all to be well")
    poque.json("status")
    poque.status("backup poque.backup")
    for log in platform.logs.glob("*.log"):
        lines = [line for line in log.read_text().splitlines() if '"serving metrics"' in line]
        for line in lines[:1]:
            poque.file("a log's line", line)
            _, metrics = fetch(f"http://127.0.0.1:{json.loads(line)['port']}/metrics")
            for name, kind in re.findall(r"^# TYPE (poque_\w+) (\w+)", metrics, re.MULTILINE):
                if not name.endswith("_created"):
                    poque.add(f"/metrics has the {kind} {name}")
    return poque
