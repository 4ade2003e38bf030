"""Print what the image needs from pip: the run-time dependencies and the build backend.

Installing these before the source is copied keeps them in Docker's cache while the source changes.
"""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path(sys.argv[1]).read_text())
print(*project["project"]["dependencies"], *project["build-system"]["requires"], sep="\n")
