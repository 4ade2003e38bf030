"""Which night of a name is meant, for a command that works both before a start and after an end."""

from poque.cli import find
from poque.cli.render.tournaments import night_words
from poque.client import Client
from poque.errors import BadInput, Refusal
from poque.inputs.names import folded
from poque.v1 import tournament_pb2 as api


def night_of(client: Client, wanted: str, player: str) -> api.Tournament:
    """The one in play. Between two nights, the last or the next: whichever of them has the player."""
    chosen = find.tournament(client, wanted, find.in_play, find.coming)
    name = folded(wanted.strip())
    if chosen.state != api.TOURNAMENT_STATE_REGISTERING or folded(chosen.settings.name) != name:
        return chosen
    finished = find.tournaments(client, [api.TOURNAMENT_STATE_FINISHED], chosen.series_id)
    try:
        last = next((each for each in finished if folded(each.settings.name) == name), None)
    except Refusal as refusal:
        if refusal.reason != "ARCHIVE_UNAVAILABLE" or chosen.series_id:
            raise
        return chosen
    if last is None or not find.entry_among(client, player, find.entries(client, last.id)):
        return chosen
    if find.entry_among(client, player, find.entries(client, chosen.id)):
        raise BadInput(
            f"{player!r} played in {night_words(last)}, and has entered {night_words(chosen)}."
            " Give the id of the one that you mean."
        )
    return last
