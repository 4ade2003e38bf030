"""Letting callers with no token read, for the length of a test."""

from contextlib import contextmanager

from poque.v1.platform_pb2 import UpdatePlatformSettingsRequest


def set_public_reading(platform, *, is_on):
    request = UpdatePlatformSettingsRequest(settings={"public_reading": is_on})
    platform.client().platform.UpdatePlatformSettings(request)


@contextmanager
def public_reading(platform):
    set_public_reading(platform, is_on=True)
    try:
        yield
    finally:
        set_public_reading(platform, is_on=False)
