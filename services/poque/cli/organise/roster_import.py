"""`poque roster import`: the platform's preview, the organiser's answers, and then the changes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from poque.cli.naming import account_title
from poque.cli.organise.invitations import Invitation, Inviting, private_file
from poque.cli.render.output import agreed, at_a_terminal, note, print_csv, print_json, say, table, warn
from poque.client import connect
from poque.inputs.names import Player
from poque.v1 import roster_pb2 as api
from poque.v1.account_pb2 import Account, CreateAccountsRequest, UpdateAccountRequest
from poque.wire.data import as_data, enum_word
from poque.wire.exports import csv_text
from poque.words import counted

_COLUMNS = ("name", "tag", "token")
_NAMES_SHOWN = 10


class RosterImport:
    def __init__(self, players: Sequence[Player], *, json: bool, csv: bool) -> None:
        self._client, self._json, self._csv = connect(), json, csv
        self._tell = note if json or csv else say
        asked = api.PreviewRosterRequest(players=[api.RosterPlayer(**each._asdict()) for each in players])
        self._preview = self._client.rosters.PreviewRoster(asked)
        self._rows = list(self._preview.rows)
        warn(self._preview.notes)

    def preview(self) -> None:
        if self._json:
            print_json(as_data(self._preview))
            return
        lines = [
            (
                _status_word(row),
                row.player.name,
                row.player.tag,
                " or ".join(map(account_title, _accounts(row))),
            )
            for row in self._rows
            if row.status != api.ROSTER_STATUS_KNOWN or row.account.retired
        ]
        lines += (("missing", "", "", account_title(account)) for account in self._preview.missing)
        if self._csv:
            print_csv(("status", "name", "tag", "account"), lines)
        elif lines:
            say(*table(("", "In the list", "Known by", "Account"), lines), "")
        known = sum(row.status == api.ROSTER_STATUS_KNOWN for row in self._rows)
        self._tell(f"{counted(known, 'player')} of {len(self._rows):,} unchanged. Nothing is imported yet.")
        self._tell_of_series([row for row in self._rows if row.status == api.ROSTER_STATUS_NEW])

    def run(self, inviting: Inviting, tokens: Path | None, *, renames: bool) -> None:
        asks = at_a_terminal() and not renames
        changed = self._settle_changes(renames=renames, asks=asks)
        new = [row for row in self._rows if not row.HasField("account")]
        if not new:
            inviting, tokens = replace(inviting, cards=None), None
        # The files are opened first, so that no token is issued with nowhere to go.
        with (
            inviting.collecting(for_a_program=self._json or self._csv) as invitations,
            private_file(tokens) as out,
        ):
            for row in changed:
                asked = UpdateAccountRequest(account_id=row.account.id, tag=row.player.tag or None)
                if row.status != api.ROSTER_STATUS_ADDRESS_ADDED:
                    asked.name = row.player.name
                was = account_title(row.account)
                row.account.CopyFrom(self._client.accounts.UpdateAccount(asked).account)
                self._tell(f"{was} is now {account_title(row.account)}.")
            links = {id: inviting.link(token) for id, token in self._create(new).items()}
            invitations += (
                Invitation(row.player.name, row.player.tag, links[row.account.id])
                for row in new
                if row.account.id in links
            )
            if out:
                out.write("\ufeff" + csv_text(_COLUMNS, invitations))
        files = [str(file) for file in (tokens, inviting.cards) if file]
        self._print_rows(links, {row.account.id for row in changed}, with_tokens=not files)
        counts = f"{counted(len(links), 'new account')}, " + (
            f"{len(changed):,} changed, " if changed else ""
        )
        kept = f" The tokens are in {' and '.join(files)}." if files else " A token is shown only this once."
        unchanged = len(self._rows) - len(links) - len(changed)
        self._tell(f"{counts}{unchanged:,} unchanged.{kept if links else ''}")
        for row in new:
            if row.candidates and not asks:
                note(_warning(row))
        self._tell_what_is_left(new)

    def _settle_changes(self, *, renames: bool, asks: bool) -> list[api.RosterRow]:
        """The rows that are to change an account, each of which now has that account."""
        changed = {row.account.id: row for row in self._rows if row.status == api.ROSTER_STATUS_ADDRESS_ADDED}
        for row in self._rows:
            is_taken_on_trust = renames and row.status == api.ROSTER_STATUS_CHANGED
            for account in row.candidates:
                question = f"Is {_title(row)} the same member as {account_title(account)}?"
                if account.id not in changed and (is_taken_on_trust or (asks and agreed(question))):
                    row.account.CopyFrom(account)
                    changed[account.id] = row
                    break
        return list(changed.values())

    def _create(self, rows: Sequence[api.RosterRow]) -> dict[str, str]:
        """The new tokens, by account."""
        wanted = [Account(name=row.player.name, tag=row.player.tag, bot=row.player.bot) for row in rows]
        made = self._client.accounts.CreateAccounts(CreateAccountsRequest(accounts=wanted)).accounts
        for row, issued in zip(rows, made, strict=True):
            row.account.CopyFrom(issued.account)
        return {issued.account.id: issued.token for issued in made if issued.token}

    def _print_rows(self, links: dict[str, str], changed: set[str], *, with_tokens: bool) -> None:
        shown = links if with_tokens else {}
        lines = [(row.player.name, row.account.tag, shown.get(row.account.id, "")) for row in self._rows]
        ids = [row.account.id for row in self._rows]
        if self._json:
            print_json(
                [
                    {"name": name, "tag": tag, "token": token or None, "id": id}
                    | {"new": id in links, "changed": id in changed}
                    for id, (name, tag, token) in zip(ids, lines, strict=True)
                ]
            )
        elif self._csv:
            print_csv((*_COLUMNS, "account_id"), ((*line, id) for id, line in zip(ids, lines, strict=True)))
        elif shown:
            say(*table(("Name", "Known by", "Token"), lines), "")

    def _tell_what_is_left(self, new: Sequence[api.RosterRow]) -> None:
        if retired := [account_title(row.account) for row in self._rows if row.account.retired]:
            note(f"Note: Retired, and left so: {_some(retired)}. See `poque account reinstate`.")
        listed = {row.account.id for row in self._rows}
        if missing := [account_title(each) for each in self._preview.missing if each.id not in listed]:
            self._tell(f"Not in the list, and left as they are: {_some(missing)}.")
        self._tell_of_series(new)

    def _tell_of_series(self, new: Sequence[api.RosterRow]) -> None:
        for series in self._preview.series if new else ():
            self._tell(
                f"Not yet in {series.name}: {_some([*map(_title, new)])}."
                f" To add them, run `poque series edit {series.series_id} FILE`."
            )


def _warning(row: api.RosterRow) -> str:
    old = row.candidates[0].id if len(row.candidates) == 1 else "OLD"
    advice = " Next time, import with --renames." if row.status == api.ROSTER_STATUS_CHANGED else ""
    candidates = " or ".join(map(account_title, row.candidates))
    return (
        f"Warning: {_title(row)} has a new account, but may be {candidates}."
        f" If so, make them one with `poque account merge {old} {row.account.id}`.{advice}"
    )


def _accounts(row: api.RosterRow) -> Sequence[Account]:
    return [row.account] if row.HasField("account") else row.candidates


def _status_word(row: api.RosterRow) -> str:
    is_retired = row.status == api.ROSTER_STATUS_KNOWN and row.account.retired
    return "retired" if is_retired else enum_word(api.RosterStatus.DESCRIPTOR, row.status)


def _title(row: api.RosterRow) -> str:
    return f"{row.player.name} ({row.player.tag})" if row.player.tag else row.player.name


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if names[_NAMES_SHOWN:] else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more
