"""Finds the cards and the secrets in whatever a client is sent, knowing no field that holds them."""

import re

from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

_CARD = re.compile("[2-9TEWJQKA][cdhs]|Xx")
_CARDS = re.compile(f"(?<![A-Za-z0-9])(?:{_CARD.pattern})+(?![A-Za-z0-9])")
_HEX = re.compile("[0-9a-f]{32,}")


class Leak(AssertionError):
    """A viewer was sent something that the rules hide from them."""


def cards_in(text):
    return [card for run in _CARDS.findall(text) for card in _CARD.findall(run)]


def hex_in(text):
    """Every run of 32 hexadecimal digits: a salt, or half a seed."""
    return [run[at : at + 32] for run in _HEX.findall(text.lower()) for at in range(len(run) - 31)]


def texts_in(message, entry=None):
    """Each string of a message, with the `entry` of the nearest message around it that has one."""
    if len(UnknownFieldSet(message)):
        raise Leak(f"A {message.DESCRIPTOR.name} has a field that its proto lacks.")
    if isinstance(own := getattr(message, "entry", None), int):
        entry = own or entry
    for field, value in message.ListFields():
        if hasattr(value, "items"):
            values = [part for pair in value.items() for part in pair]
        else:
            values = [value] if isinstance(value, Message | str | bytes | int | float) else value
        for each in values:
            if isinstance(each, Message):
                yield from texts_in(each, entry)
            elif isinstance(each, str):
                yield each, entry
            elif isinstance(each, bytes):
                raise Leak(f"{field.full_name} is bytes, and any byte may be a card.")


def texts_of(value):
    """Each key and string of a TOML value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.items() if isinstance(value, dict) else value:
            yield from texts_of(list(each) if isinstance(each, tuple) else each)
