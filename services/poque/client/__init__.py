"""The Python SDK. A bot is one function from a `Turn` to an `Action`; docs/clients.md is the manual."""

import importlib
from typing import TYPE_CHECKING, Any

from poque.client.action import Action
from poque.client.hooks import Deal, HandResult, Offer
from poque.client.past import PastAction
from poque.client.rank import Rank
from poque.client.trouble import Trouble
from poque.client.turn import Strategy, Turn
from poque.errors import BadInput, Code, Refusal

if TYPE_CHECKING:
    from poque.client.blocking import Client
    from poque.client.discovery import connect
    from poque.client.player import take_seat
    from poque.client.runner import Runner
    from poque.client.seat import Seat
    from poque.client.stay import stay_on

__all__ = [
    "Action",
    "BadInput",
    "Client",
    "Code",
    "Deal",
    "HandResult",
    "Offer",
    "PastAction",
    "Rank",
    "Refusal",
    "Runner",
    "Seat",
    "Strategy",
    "Trouble",
    "Turn",
    "connect",
    "stay_on",
    "take_seat",
]

# These need gRPC, which a strategy in the arena or in a plug-in's process should not have to load.
_LAZY = {
    "Client": "blocking",
    "connect": "discovery",
    "Runner": "runner",
    "Seat": "seat",
    "stay_on": "stay",
    "take_seat": "player",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)
