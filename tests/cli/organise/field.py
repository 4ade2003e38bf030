"""Members who play one tournament, each through a client of their own."""

import threading

from poque.client import take_seat
from tests.platform import wait_for


def stay(turn):
    return turn.stay()


class Field:
    """All are connected once it is made. `on_place` is given each one's entry, as soon as it is final."""

    def __init__(self, platform, id, tokens, strategy=stay, on_place=lambda entry: None):
        self._size, self._connected, self._entries, self._errors = len(tokens), set(), [], []

        def play(client):
            try:
                entry = take_seat(client, id, strategy, on_event=lambda _: self._connected.add(client))
                on_place(entry)
                self._entries.append(entry)
            except Exception as error:
                self._errors.append(error)

        for token in tokens:
            # Daemons, so that a test which fails in mid-play does not wait for them.
            threading.Thread(target=play, args=(platform.client(token),), daemon=True).start()
        self._wait_for_all(self._connected, "the players to connect")

    def entries(self):
        self._wait_for_all(self._entries, "the players' places")
        return self._entries

    def _wait_for_all(self, gathered, what):
        wait_for(lambda: self._errors or len(gathered) == self._size, what)
        assert not self._errors
