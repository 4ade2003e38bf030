"""Messages as plain data, for --json."""

from poque.wire.data import as_data, enum_word

__all__ = ["as_data", "enum_word"]
