"""How commands reach the platform: as the SDK does."""

from poque.client.discovery import connect, local_platform, state_file

__all__ = ["connect", "local_platform", "state_file"]
