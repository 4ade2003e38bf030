"""Drafts and files, through the gateway of a real platform."""

import secrets

from poque.inputs.tournament_draft import DRAFT_KEYS
from poque.inputs.tournament_keys import file_key
from poque.v1 import check_pb2 as api
from poque.v1.settings_pb2 import TournamentSettings
from poque.wire.plan import _PLAN_NAMES
from tests.tournament.api.test_live import Event

SIMPLE = {"name": "Drafted", "game": "holdem"}


def draft_keys(known=DRAFT_KEYS, prefix=""):
    for key, reader in known.items():
        inner = reader[0] if isinstance(reader, list) else reader
        if isinstance(inner, dict) and "account_id" not in inner:
            yield from draft_keys(inner, f"{prefix}{key}.")
        else:
            yield prefix + key


def setting_keys(message=TournamentSettings.DESCRIPTOR, prefix=""):
    for field in message.fields:
        inner = field.message_type
        if inner and inner.name == "GameChoice":
            yield from (f"{prefix}game", f"{prefix}rules.limit")
        elif inner and inner.name.endswith(("Settings", "Choice", "Shares")):
            yield from setting_keys(inner, f"{prefix}{field.name}.")
        else:
            yield prefix + file_key(_PLAN_NAMES.get(field.name, field.name))


def test_a_draft_can_hold_every_setting_but_the_one_that_the_platform_fills_in():
    assert set(setting_keys()) - set(draft_keys()) == {"satellite.target_name"}


def checked(platform, draft, **fields):
    return platform.client().check.CheckDraft(api.CheckDraftRequest(draft=draft, **fields))


def test_every_template_passes(platform):
    target, client = Event(platform), platform.client()
    options = client.check.GetDraftOptions(api.GetDraftOptionsRequest(zone="Mars/Olympus"))
    assert len(options.templates) > 5
    for template in options.templates:
        answer = checked(platform, template.draft)
        assert (list(answer.errors), list(answer.warnings)) == ([], []), template.title
        assert answer.settings.schedule.zone == "UTC" and answer.preview.levels
    targets = next(each for each in options.settings if each.key == "satellite.target")
    assert target.id in [choice.value for choice in targets.choices]
    target.direct("CancelTournament")


def test_what_only_the_platform_can_see_is_told_beside_the_other_mistakes(platform):
    wrong = {
        "stack": "0",
        "schedule": {"start": "2001-01-01T19:00"},
        "season": {"name": "No such season"},
        "satellite": {"target": "nothing"},
    }
    answer = checked(platform, SIMPLE | wrong)
    fields = {error.field for error in answer.errors}
    assert fields == {"stack", "schedule.start", "season.name", "satellite.target"}
    assert not answer.HasField("settings") and answer.filled["seats"] == "9"
    assert [error.field for error in checked(platform, SIMPLE, entrants=1).errors] == ["entrants"]


def test_a_saved_file_names_namesakes_and_a_target_so_that_it_reads_back(platform):
    client, name = platform.client(), f"Twin {secrets.token_hex(4)}"
    twins = [platform.player(name)[0] for _ in range(2)]
    target = Event(platform, name=f"Main {secrets.token_hex(4)}")
    listed = [{"account_id": twins[1].id, "name": name}]
    draft = SIMPLE | {"entries": {"invited": listed}, "satellite": {"target": target.id}}
    settings = checked(platform, draft).settings
    written = client.check.WriteTournamentFile(api.WriteTournamentFileRequest(settings=settings))
    assert twins[1].tag in written.text and f'target = "{target.settings["name"]}"' in written.text

    def uploaded():
        return client.check.ReadTournamentFile(api.ReadTournamentFileRequest(content=written.text.encode()))

    assert uploaded().draft == written.draft
    assert checked(platform, written.draft).settings == settings
    target.direct("CancelTournament")
    assert ["satellite.target" in each for each in uploaded().omissions] == [True]
