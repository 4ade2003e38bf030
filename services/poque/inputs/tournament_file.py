"""Reads a tournament file. docs/tournament-file.md is its reference."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from poque.errors import BadInput
from poque.inputs import toml
from poque.inputs.members import AnyAccount
from poque.inputs.names import address_of, folded, tidy
from poque.inputs.roster import Player, Roster, match_accounts, read_roster
from poque.inputs.text import MEGABYTE, LineError, as_typed, decode, read_text
from poque.inputs.tournament_keys import KEYS, Misread, file_place, read_at, read_settings
from poque.inputs.typed import text
from poque.plan.fields import SettingError, spell_place
from poque.plan.mistakes import MOST_MISTAKES, plan_or_mistakes
from poque.plan.plan import Plan
from poque.plan.sections import Member

MOST_UPLOAD_BYTES = MEGABYTE
_MISSING_SHOWN = 20


@dataclass(frozen=True)
class TournamentFile:
    """The plan's members have stand-in ids, which are the keys of `players`."""

    plan: Plan
    players: dict[str, Player]
    rosters: dict[Path, Roster]  # the files that it names
    path: Path | str
    source: str
    unread: list[str]  # a sentence for each file that an upload names

    def with_accounts(self, accounts: Iterable[AnyAccount]) -> Plan:
        """The plan with real members. Raises BadInput unless each player has one of the accounts."""
        every = list(accounts)
        matches = match_accounts(list(self.players.values()), every)
        if missing := matches.new:
            listed = {account.id for account in matches.known.values()}
            lines = [self._missing_words(player, every, listed) for player in missing[:_MISSING_SHOWN]]
            if more := missing[_MISSING_SHOWN:]:
                lines.append(f"Nor have {len(more):,} more.")
            lines.append(
                "Change or remove the line of a member who was renamed, merged or erased."
                " Only then run `poque roster import`, if any are new."
            )
            raise BadInput("\n".join(lines))
        return self._with_members(matches.known)

    def with_known_accounts(self, accounts: Iterable[AnyAccount]) -> tuple[Plan, list[str]]:
        """The plan with the players who have accounts, and a sentence for each of the others."""
        every, tags = list(accounts), defaultdict(list)
        for account in every:
            tags[folded(account.name)].append(account.tag)

        def is_unclear(player: Player) -> bool:
            namesakes = tags[folded(player.name)]
            return len(namesakes) > 1 and all(namesakes) and not address_of(player.tag)

        known = match_accounts([each for each in self.players.values() if not is_unclear(each)], every).known
        missing, lines = [player for player in self.players.values() if player not in known], []
        for player in missing[:_MISSING_SHOWN]:
            why = "may be any of several members" if is_unclear(player) else "has no account"
            source, unit, line = self._place_of(player)
            lines.append(
                str(LineError(line, f"{player.name!r} {why}, and is left out.").within(source, unit))
            )
        if more := missing[_MISSING_SHOWN:]:
            lines.append(f"So are {len(more):,} more.")
        return self._with_members(known), lines

    def _with_members(self, known: Mapping[Player, AnyAccount]) -> Plan:
        def accounts(ids: Iterable[str]) -> list[AnyAccount]:
            return [known[player] for id in ids if (player := self.players[id]) in known]

        def members(stand_ins: Iterable[Member]) -> list[Member]:
            found = accounts(each.account_id for each in stand_ins)
            return [Member(account_id=each.id, name=each.name, bot=each.bot) for each in found]

        entries = self.plan.entries
        lists = {"invited": members(entries.invited), "roster": members(entries.roster)}
        chat = dict(self.plan.chat) | {"silenced": [each.id for each in accounts(self.plan.chat.silenced)]}
        return self.plan.changed(entries=dict(entries) | lists, chat=chat)

    def _missing_words(self, player: Player, accounts: list[AnyAccount], listed: set[str]) -> str:
        source, unit, line = self._place_of(player)
        cause = f"{player.name!r} has no account."
        address = address_of(player.tag)
        owners = [each for each in accounts if address and address_of(each.tag) == address]
        # An owner who has a line of their own only shares the address.
        if len(owners) == 1 and owners[0].id not in listed:
            cause += f" {player.tag} is now {owners[0].name}: change {unit} {line}."
        return str(LineError(line, cause).within(source, unit))

    def _place_of(self, player: Player) -> tuple[str, str, int | None]:
        for roster in self.rosters.values():
            if player in roster.players:
                return roster.source, roster.unit, roster.lines[roster.players.index(player)]
        quoted = f'"{player.name}"', f"'{player.name}'"
        lines = enumerate(self.source.split("\n"), 1)
        found = (at for at, line in lines if any(name in line for name in quoted))
        return str(self.path), "line", next(found, None)


def read_tournament_file(file: Path, now_ms: int, roster_encoding: str | None = None) -> TournamentFile:
    """Raises BadInput, which names the file, and the line, the setting and the cause of each mistake."""
    rosters: dict[Path, Roster] = {}

    def listed_in(name: str) -> list[Player]:
        path = file.parent / name.replace("\\", "/")
        rosters[path] = read_roster(path, encoding=roster_encoding)
        return rosters[path].players

    return replace(_read(partial(read_text, file), file, now_ms, listed_in), rosters=rosters)


def read_uploaded_file(content: bytes, name: str, now_ms: int) -> TournamentFile:
    """The same, with no disk: a roster file that it names is left out, and told of in `unread`."""
    return _read(lambda: decode(content, most_bytes=MOST_UPLOAD_BYTES).text, name, now_ms, None)


def _read(
    read: Callable[[], str], file: Path | str, now_ms: int, listed_in: Callable[[str], list[Player]] | None
) -> TournamentFile:
    faults: list[LineError] = []
    misread = Misread()
    try:
        source = as_typed(read())
        settings = read_settings(toml.parse(source, faults), KEYS, now_ms, misread)
    except LineError as error:
        raise _all_of([*faults, error], file) from None
    unread = [] if listed_in else _drop_named_files(settings)
    players = _read_members(settings, listed_in, misread)
    plan, mistakes = plan_or_mistakes(settings, misread.places)
    faults += (_on_its_line(mistake, source) for mistake in (*misread.mistakes, *mistakes))
    if faults or plan is None:
        raise _all_of(faults, file)
    notes = [str(_on_its_line(each, source).within(file)) for each in unread]
    return TournamentFile(plan, players, {}, file, source, notes)


def _drop_named_files(settings: dict[str, Any]) -> list[SettingError]:
    dropped = []
    for name, key in (("entries", "invited"), ("entries", "roster"), ("chat", "silenced")):
        if isinstance((section := settings.get(name, {})).get(key), str):
            cause = f"It names another file, {section.pop(key)[:100]!r}, which an upload does not bring."
            dropped.append(SettingError((name, key), f"{cause} Choose those members in the form."))
            if key == "invited":
                # Or else an event for the few would be open to all.
                section.setdefault("invitation_only", True)
    return dropped


def _on_its_line(mistake: SettingError, source: str) -> LineError:
    place = tuple("shares" if step == "shares_by_field" else step for step in file_place(mistake.place))
    cause = f"{spell_place(place)}: {mistake.cause}" if place else mistake.cause
    return LineError(toml.line_of(source, place), cause)


def _all_of(faults: list[LineError], file: Path | str) -> BadInput:
    lines = [str(fault.within(file)) for fault in sorted(faults, key=lambda fault: fault.line or 0)]
    if len(lines) >= MOST_MISTAKES:
        lines.append(f"The check stops at {MOST_MISTAKES} mistakes, so there may be more.")
    return BadInput("\n".join(lines))


def _read_members(
    settings: dict[str, Any], listed_in: Callable[[str], list[Player]] | None, misread: Misread
) -> dict[str, Player]:
    ids: dict[Player, str] = {}
    entries, chat = settings.get("entries", {}), settings.get("chat", {})
    for key in ("invited", "roster"):
        if key not in entries:
            continue
        with misread.noting():
            entries[key] = [
                {"account_id": ids.setdefault(player, str(len(ids))), "name": player.name, "bot": player.bot}
                for player in read_at(("entries", key), partial(_players, entries.pop(key), listed_in))
            ]
    if "silenced" in chat:
        with misread.noting():
            silenced = read_at(("chat", "silenced"), partial(_players, chat.pop("silenced"), listed_in))
            chat["silenced"] = [ids.setdefault(player, str(len(ids))) for player in silenced]
    return {id: player for player, id in ids.items()}


def _players(value: object, listed_in: Callable[[str], list[Player]] | None) -> list[Player]:
    if isinstance(value, str) and listed_in:
        return listed_in(value)
    if not isinstance(value, list) or not value:
        raise BadInput("It takes the name of a roster file, or a list of players' names.")
    return [*map(_player, value)]


def _player(value: object) -> Player:
    if not isinstance(value, dict):
        return Player(tidy(text(value)))
    parts = {toml.key_name(key): part for key, part in value.items()}
    if parts.keys() != {"name", "tag"}:
        raise BadInput('A player is a name, or a name with a tag: { name = "Ann", tag = "ann@example.org" }.')
    return Player(tidy(text(parts["name"])), tidy(text(parts["tag"])))
