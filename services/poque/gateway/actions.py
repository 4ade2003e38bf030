"""Players' actions as commands for their tables."""

import re
import time

from poque.errors import Code, Refusal
from poque.gateway import limits
from poque.gateway.feeds import Feeds
from poque.internal.v1.table_pb2 import PlayerAction, TableCommand
from poque.v1.table_pb2 import Action
from poque.wire.fields import Fields

_TURN_ID = re.compile(r"([1-9][0-9]{0,8})\.[0-9]{1,18}")
_COMMAND, _SENT = Fields(TableCommand), Fields(PlayerAction)


class ActionCommands:
    """For the actions that have just come in one message."""

    def __init__(self, feeds: Feeds, tournament_id: str, account_id: str) -> None:
        self._tournament_id, self._sender = tournament_id, _SENT.account_id.saying(account_id)
        self._turns_told_at, self._now = feeds.turns_told_at(tournament_id), time.monotonic()

    def of(self, turn_id: str, action: Action) -> tuple[str, bytes]:
        """The key of the action's table, and the command for it."""
        if (turn := _TURN_ID.fullmatch(turn_id)) is None:
            message = "Set `turn_id` to the `id` of the turn that you answer."
            raise Refusal(Code.INVALID_ARGUMENT, "BAD_ACTION", message)
        table = turn[1]
        command = _COMMAND.act.of(self._sender + _SENT.action.of(action.SerializeToString()))
        if (told_at := self._turns_told_at.get(int(table))) is not None:
            command += _COMMAND.thought_ms[round((self._now - told_at) * 1000)]
        if len(command) > limits.ACTION_BYTES:
            raise Refusal(Code.INVALID_ARGUMENT, "BAD_ACTION", "No legal action is that long.")
        return f"{self._tournament_id}/{table}", command
