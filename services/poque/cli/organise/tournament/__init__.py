"""`poque tournament`."""

from typing import Any

import typer
from typer.core import TyperGroup

from poque.cli.organise.tournament import check


class _Commands(TyperGroup):
    """All but `check` need gRPC, which is slow to import, so they are added only when they are asked for."""

    def list_commands(self, ctx: Any) -> list[str]:
        self._add_the_rest()
        return super().list_commands(ctx)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            self._add_the_rest()
        return super().get_command(ctx, cmd_name)

    def _add_the_rest(self) -> None:
        from poque.cli.organise.tournament import corrections, director, formats, live, player, reports

        for module in (director, corrections, live, reports, formats, player):
            self.commands.update(typer.main.get_group(module.app).commands)


app = typer.Typer(cls=_Commands)
app.command(rich_help_panel="Organise")(check.check)
