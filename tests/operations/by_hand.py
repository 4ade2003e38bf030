"""A replica that the launcher knows nothing of."""

import contextlib
import os
import subprocess
import sys

from poque.runtime.process.credentials import credentials_file


@contextlib.contextmanager
def served(platform, role, **variables):
    environment = {
        **os.environ,
        "POQUE_CREDENTIALS": str(credentials_file(platform.secrets, role)),
        "POQUE_REDIS_URL": platform.redis_url,
        **variables,
    }
    with subprocess.Popen([sys.executable, "-m", "poque", "serve", role], env=environment) as process:
        try:
            yield process
        finally:
            process.terminate()
