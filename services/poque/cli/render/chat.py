"""Chat as lines for a person."""

from collections.abc import Iterable

from poque.inputs.names import Namesakes
from poque.v1.chat_pb2 import ChatChannel, ChatLine
from poque.wire.data import enum_word


def channel_words(line: ChatLine) -> str:
    return f"table {line.table}" if line.table else enum_word(ChatChannel.DESCRIPTOR, line.channel)


def chat_words(line: ChatLine, namesakes: Namesakes | None = None) -> str:
    """What the platform vouches for comes first, so that no name or words can pass for it."""
    mark = ", director" if line.by_director else ", bot" if line.speaker.bot else ""
    who = line.speaker
    name = namesakes.marked(who.name, who.account_id) if namesakes else who.name
    return f"[{channel_words(line)}{mark}] {name}: {line.text}"


def namesakes_in(lines: Iterable[ChatLine]) -> Namesakes:
    return Namesakes((line.speaker.name, line.speaker.account_id) for line in lines)
