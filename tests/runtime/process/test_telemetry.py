import errno
import io
import sys
from types import SimpleNamespace

import structlog

from poque.runtime.process.telemetry import start_telemetry


class Disk(io.StringIO):
    is_full = True

    def write(self, text):
        if self.is_full:
            raise OSError(errno.ENOSPC, "No space left on device")
        return super().write(text)


def test_a_full_disk_loses_a_line_of_the_log_and_stops_no_work(monkeypatch, request):
    request.addfinalizer(structlog.reset_defaults)
    monkeypatch.setattr(sys, "stderr", disk := Disk())
    start_telemetry("table", SimpleNamespace(log_level="info", metrics_port=None))
    log = structlog.get_logger()
    for tell in (log.info, log.warning, log.error, log.exception):
        tell("lost")
    disk.is_full = False
    log.info("kept")
    assert "kept" in disk.getvalue() and "lost" not in disk.getvalue()
