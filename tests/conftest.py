import pytest
from hypothesis import settings

pytest_plugins = ["tests.platform", "tests.node_bot"]

_SUITES = ("compose", "long", "full")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--full", action="store_true", help="run the large sizes, and the Node and browser tests"
    )
    parser.addoption("--long", action="store_true", help="run what takes too long for CI")
    parser.addoption("--compose", action="store_true", help="run the tests of the Compose stack")


def pytest_collection_modifyitems(config, items):
    chosen = next(filter(config.getoption, _SUITES), "quick")
    config.hook.pytest_deselected(items=[item for item in items if chosen not in _suites_of(item)])
    items[:] = _in_running_order([item for item in items if chosen in _suites_of(item)])


def _suites_of(item):
    """A test is in one suite. One that asks for `size` also runs, small, in the quick one."""
    marked = next(filter(item.get_closest_marker, _SUITES), None)
    if "size" in item.fixturenames and not item.get_closest_marker("full"):
        return {"quick", marked or "full"}
    return {marked or "quick"}


def _in_running_order(items):
    """The shared platform uses a core's fifth even when idle, so the files that need it come last.

    Among those the browser's come first: they are the slowest, and would leave one worker running alone.
    """
    sharing = {item.path for item in items if "platform" in item.fixturenames}
    return sorted(items, key=lambda item: (item.path in sharing, item.path.parent.name != "web"))


@pytest.fixture(scope="session")
def size(request):
    """`size(50, 2000)` is 50 under `make test` and 2,000 under `make test-full` or `make test-long`."""
    return lambda small, large: large if any(map(request.config.getoption, _SUITES)) else small
