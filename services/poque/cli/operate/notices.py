"""`poque notices`."""

import typer

from poque.cli.render.output import Json, print_json, say
from poque.client import connect
from poque.v1.notices_pb2 import SendTestNoticeRequest
from poque.wire.data import as_data

app = typer.Typer()


@app.command()
def test(json: Json = False) -> None:
    """Send a notice to each address in the platform's POQUE_NOTICE_URLS. It exits 1 if any fails."""
    deliveries = connect().notices.SendTestNotice(SendTestNoticeRequest()).deliveries
    if json:
        print_json([as_data(each) for each in deliveries])
    else:
        say(*(f"Address {each.number} ({each.scheme}): {each.fault or 'sent'}." for each in deliveries))
    if any(each.fault for each in deliveries):
        raise typer.Exit(1)
