"""What a crew is known by. Apart from presence, since a table's machine may import no input or output."""


def crew_name(tournament_id: str, crew: int) -> str:
    return f"{tournament_id}/{crew}"
