"""`poque tournament edit`, before the start and after it. What a file cannot change is named."""

from poque.cli import find
from poque.cli.organise.tournament.formats import with_target_id
from poque.cli.render.output import note, warn
from poque.cli.render.prizes import price_words
from poque.cli.render.tournaments import level_words, start_words
from poque.cli.request import request
from poque.client import Client
from poque.inputs.tournament_file import TournamentFile
from poque.plan import LevelPlan, Plan
from poque.plan.fields import MOST_LEVELS
from poque.v1 import director_pb2
from poque.v1.tournament_pb2 import Tournament
from poque.wire.plan import level_plan_to_proto, plan_from_proto, plan_to_proto

# The settings that shape the levels which a file does not list.
_SHAPING = {"game", "rules", "structure"}
# Enough for an evening. Every client is sent the listed levels, so not all that could be listed.
_LEVELS_AHEAD = 20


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
        settings.schedule.cron = ""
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


def edit_levels(
    client: Client, tournament: Tournament, plan: Plan, reason: str
) -> tuple[Tournament, list[str]]:
    present, first = plan_from_proto(tournament.settings), tournament.clock.level.number + 1
    changed = _changed_settings(present, plan)
    # Stakes that no level states follow from the stack and the pace, and those stay as they are.
    plan = plan.with_stack_and_pace_of(present)
    # The tournament keeps its own shaping settings, so other ones can take effect only as listed levels.
    ahead = min(first - 1 + _LEVELS_AHEAD, MOST_LEVELS) if changed & _SHAPING else 0
    numbers = range(first, max(first, ahead, len(plan.levels)) + 1)
    levels = [level_plan_to_proto(LevelPlan.spelling_out(plan.level(number))) for number in numbers]
    asked = request(
        director_pb2.UpdateLevelsRequest,
        tournament_id=tournament.id,
        first_level=first,
        levels=levels,
        reason=reason,
    )
    edited = client.director.UpdateLevels(asked).tournament
    if ignored := sorted(changed - _SHAPING - {"levels", "schedule"}):
        note(f"Note: It is too late to change {', '.join(ignored)}.")
    return edited, [
        f"It has started, so only the levels from {first} on are changed.",
        f"Next level: {level_words(edited.clock.next_level)}",
    ]


def _changed_settings(present: Plan, wanted: Plan) -> set[str]:
    """As the platform shows them, which is without the invited and the roster."""
    shown = plan_from_proto(plan_to_proto(wanted))
    if present.satellite and shown.satellite:
        filled_in = {"target_name": present.satellite.target_name, "price": present.satellite.price}
        shown = shown.model_copy(update={"satellite": shown.satellite.model_copy(update=filled_in)})
    return {name for name in Plan.model_fields if getattr(present, name) != getattr(shown, name)}
