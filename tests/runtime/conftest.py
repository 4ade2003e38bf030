from tests.dealer.storage import storage

__all__ = ["storage"]
