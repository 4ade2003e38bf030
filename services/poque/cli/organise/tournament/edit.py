"""`poque tournament edit`, before the start and after it. What a file cannot change is named."""

from poque.cli import find
from poque.cli.organise.tournament.formats import with_target_id
from poque.cli.render.output import note, warn
from poque.cli.render.prizes import price_words
from poque.cli.render.tournaments import change_lines, level_words, start_words
from poque.cli.request import request
from poque.client import Client
from poque.inputs.tournament_file import TournamentFile
from poque.plan import Plan
from poque.v1 import director_pb2
from poque.v1.live_director_pb2 import AmendTournamentRequest
from poque.v1.tournament_pb2 import Tournament
from poque.wire.plan import plan_to_proto, stop_recurring


def plan_with_accounts(client: Client, file: TournamentFile) -> Plan:
    """With ids in place of the names in the file: its members', and a satellite's target's."""
    plan = file.with_accounts(find.accounts(client)) if file.players else file.plan
    return with_target_id(client, plan)


def edit_settings(
    client: Client, tournament: Tournament, plan: Plan, reason: str
) -> tuple[Tournament, list[str]]:
    settings = plan_to_proto(plan, members=True)
    if tournament.series_id:
        # The series' own file will do for one occurrence, which keeps its time.
        stop_recurring(settings)
    asked = request(
        director_pb2.UpdateTournamentRequest, tournament_id=tournament.id, settings=settings, reason=reason
    )
    updated = client.director.UpdateTournament(asked)
    warn(updated.warnings)
    edited = updated.tournament
    if tournament.series_id:
        note("Note: Only this occurrence is changed, and no cron line moves it. See `poque series edit`.")
    lines = [f"Start: {start_words(edited)}"]
    old, new = price_words(tournament.settings.prizes), price_words(plan.prizes)
    if old != new and tournament.counts.entrants:
        lines.append(f"Each entrant has had the old price back ({old}), and has paid the new ({new}).")
    return edited, lines


def amend(client: Client, tournament: Tournament, plan: Plan, reason: str) -> tuple[Tournament, list[str]]:
    asked = request(
        AmendTournamentRequest, tournament_id=tournament.id, settings=plan_to_proto(plan), reason=reason
    )
    amended = client.live_director.AmendTournament(asked)
    if amended.too_late:
        note(f"Note: It is too late to change {', '.join(sorted(amended.too_late))}.")
    edited = amended.tournament
    lines = change_lines(amended.changes)
    if edited.clock.HasField("next_level"):
        lines.append(f"Next level: {level_words(edited.clock.next_level)}")
    return edited, lines
