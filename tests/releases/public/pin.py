"""Pins all that is public in a release."""

from tests.releases.public import promises


def pin(release):
    def describe(part):
        return promises.describe(part, release.bin / "python", release.source, release.env)

    live, again = describe("live"), describe("live")
    # A line that came by the luck of the cards would fail some later run.
    if by_chance := sorted(line for topic in live for line in live[topic] ^ again[topic]):
        raise RuntimeError("Two runs of the release differ:\n" + "\n".join(by_chance))
    promises.write(release.pinned / "public" / "offline", describe("offline"))
    promises.write(release.pinned / "public" / "live", live)
