"""Letting callers with no token read, for the length of a test."""

from contextlib import contextmanager

from poque.v1.platform_pb2 import UpdatePlatformSettingsRequest
from poque.v1.platform_pb2_grpc import PlatformServiceStub


def set_public_reading(platform, *, is_on):
    request = UpdatePlatformSettingsRequest(settings={"public_reading": is_on})
    PlatformServiceStub(platform.client().channel).UpdatePlatformSettings(request)


@contextmanager
def public_reading(platform):
    set_public_reading(platform, is_on=True)
    try:
        yield
    finally:
        set_public_reading(platform, is_on=False)
