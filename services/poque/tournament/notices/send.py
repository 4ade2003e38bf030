"""A program that hands one notice to apprise, so that no address can hang, slow or fill the log of a service.

Its input is JSON, with `url`, `title` and `body`. With no body it only checks the address.
"""

import json
import os
import signal
import sys

SENT, REFUSED, UNKNOWN_ADDRESS = 0, 1, 3


def main() -> int:
    asked = json.load(sys.stdin)
    # It ends by itself, even if its service has been killed.
    signal.alarm(asked["seconds"])
    os.nice(5)
    import apprise

    service = apprise.Apprise()
    if not service.add(asked["url"]):
        return UNKNOWN_ADDRESS
    if asked["body"] and not service.notify(
        asked["body"], asked["title"], body_format=apprise.NotifyFormat.TEXT
    ):
        return REFUSED
    return SENT


if __name__ == "__main__":
    sys.exit(main())
