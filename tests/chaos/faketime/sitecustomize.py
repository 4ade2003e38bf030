"""Under libfaketime 0.9.10 `time.sleep` fails with EINVAL. On PYTHONPATH, this makes it wait another way."""

import select
import time

time.sleep = lambda seconds: select.select([], [], [], seconds) and None
