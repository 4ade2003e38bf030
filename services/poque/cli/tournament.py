"""`poque tournament`."""

import sys

import typer

from poque.cli.preview import check

app = typer.Typer()
app.command(rich_help_panel="Organise")(check)

# The other commands need gRPC, which is slow to import.
if sys.argv[1:3] != ["tournament", "check"]:
    from poque.cli import directing, entering, following

    for commands in (directing.app, following.app, entering.app):
        app.registered_commands += commands.registered_commands
