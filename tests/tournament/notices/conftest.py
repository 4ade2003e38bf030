import pytest

from tests.storage import storage  # noqa: F401 (a fixture)


@pytest.fixture
async def redis(storage):  # noqa: F811
    async with storage.connect("tournament") as client:
        yield client
