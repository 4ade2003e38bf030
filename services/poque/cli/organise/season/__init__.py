"""`poque season`."""

import typer

from poque.cli.organise.season import director, past, reports

app = typer.Typer()
for _module in (director, past, reports):
    app.add_typer(_module.app)
