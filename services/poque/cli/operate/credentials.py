"""`poque credentials`"""

from pathlib import Path
from typing import Annotated

import typer

from poque.errors import BadInput
from poque.runtime.process.credentials import DIRECTOR_TOKEN_FILE, provision


def command(folder: Annotated[Path, typer.Argument(help="Where the credentials are kept.")]) -> None:
    """Make whichever credentials are missing: each service's, Redis's users, and the director's token.

    `poque up` does this by itself. To revoke one, delete its file, run this again and restart the platform.
    """
    try:
        provision(folder)
    except OSError as error:
        raise BadInput(f"{folder}: {error.strerror}.") from None
    print(f"The director's token is in {folder / DIRECTOR_TOKEN_FILE}")
