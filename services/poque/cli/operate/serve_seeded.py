"""`poque serve` for a seeded practice. The launcher runs it as `python -m MODULE SEED serve SERVICE`."""

import sys

from poque.cli.main import main
from poque.runtime.process import chance

if __name__ == "__main__":
    chance.fix(int(sys.argv.pop(1)))
    main()
