"""`poque calendar`."""

from typing import Annotated

import typer

from poque.cli.organise.invitations import web_address
from poque.cli.render.output import Json, print_json, say
from poque.client import connect
from poque.v1.calendar_pb2 import GetCalendarRequest, ReplaceCalendarRequest
from poque.wire.data import as_data


def command(
    replace: Annotated[
        bool, typer.Option("--replace", help="Give it a new address, and stop the old one. For directors.")
    ] = False,
    links: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The web app's address, as members reach it."),
    ] = None,
    json: Json = False,
) -> None:
    """Print the address of the calendar of coming events. It holds no token, so it can be shared."""
    origin = None if links is None else web_address(links)
    client = connect()
    host = client.endpoint.address.rpartition(":")[0]
    if replace:
        calendar = client.calendar.ReplaceCalendar(ReplaceCalendarRequest(host=host)).calendar
    else:
        calendar = client.calendar.GetCalendar(GetCalendarRequest(host=host)).calendar
    if origin:
        calendar.url = origin + calendar.path
    if json:
        print_json(as_data(calendar))
    else:
        say(calendar.url)
