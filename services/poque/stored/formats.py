"""The one number that Redis, the archive, a backup and each tournament's snapshot are stamped with."""

FORMAT = 2


def is_readable(stamp: bytes | int) -> bool:
    """Every release reads its own format and all earlier ones."""
    return any(stamp in (number, b"%d" % number) for number in range(1, FORMAT + 1))


def too_new(what: str, stamp: bytes | int) -> str:
    found = stamp[:20].decode(errors="replace") if isinstance(stamp, bytes) else stamp
    return (
        f"{what} format {found}, and this poque reads formats 1 to {FORMAT}."
        " Run the release that wrote it, or a later one."
    )
