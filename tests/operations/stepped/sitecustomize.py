"""On PYTHONPATH, this adds to Python's wall clock the milliseconds that CLOCK_STEP_FILE holds."""

import os
import time
from pathlib import Path

_FILE, _true_time_ns = Path(os.environ["CLOCK_STEP_FILE"]), time.time_ns

time.time_ns = lambda: _true_time_ns() + int(_FILE.read_text()) * 1_000_000
