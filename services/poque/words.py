"""Words as people type them, and as messages say them."""


def plain_word(typed: str) -> str:
    """One spelling of a choice, whether it came as "On Break", "on_break" or "on-break"."""
    return typed.strip().lower().replace("_", "-").replace(" ", "-")


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
