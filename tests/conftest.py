import pytest
from hypothesis import settings

pytest_plugins = ["tests.platform"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--full", action="store_true", help="run the large sizes, and the Node and browser tests"
    )
    parser.addoption("--compose", action="store_true", help="run the tests of the Compose stack")


def pytest_collection_modifyitems(config, items):
    """The three suites share no test, except that --full runs again, larger, those that ask for `size`."""

    def suite_holds(item):
        if item.get_closest_marker("compose") or config.getoption("--compose"):
            return bool(item.get_closest_marker("compose")) and config.getoption("--compose")
        if config.getoption("--full"):
            return bool(item.get_closest_marker("full")) or "size" in item.fixturenames
        return not item.get_closest_marker("full")

    config.hook.pytest_deselected(items=[item for item in items if not suite_holds(item)])
    items[:] = filter(suite_holds, items)


@pytest.fixture(scope="session")
def size(request):
    """`size(50, 2000)` is 50 under `make test` and 2,000 under `make test-full`."""
    return lambda small, full: full if request.config.getoption("--full") else small
