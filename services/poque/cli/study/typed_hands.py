"""Hands as they arrive on a command line."""


def hands_in(words: list[str], cards_each: int) -> list[tuple[str, str]]:
    """Each with its place, for messages. A hand typed without quotes arrives as an argument a card."""
    if len(words) > 1 and all(
        len(word.strip(",")) <= 3 or word.lower().strip(",") == "joker" for word in words
    ):
        words = [" ".join(words[start : start + cards_each]) for start in range(0, len(words), cards_each)]
    return [(f"hand {number}", text) for number, text in enumerate(words, 1)]
