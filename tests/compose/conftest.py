import os
import resource
import secrets
import socket

import pytest

from tests.compose.stack import ROOT, Stack, make


@pytest.fixture(scope="session")
def stack():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("POQUE_", "COMPOSE_", "MAKE"))]:
            patch.delenv(name)
        with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
            patch.setenv("POQUE_PORT", str(one.getsockname()[1]))
            patch.setenv("POQUE_WEB_PORT", str(other.getsockname()[1]))
        # The stack ends with `down --volumes`, which must never meet a real one.
        patch.setenv("COMPOSE_PROJECT_NAME", f"poque-test-{secrets.token_hex(4)}")
        patch.setenv("POQUE_IMAGE", "poque:test")
        # An engine that is itself in a container cannot grant more than its own hard limit.
        if 0 < (hard_limit := resource.getrlimit(resource.RLIMIT_NOFILE)[1]) < 16384:
            patch.setenv("POQUE_OPEN_FILES", str(hard_limit))
        stack = Stack(ROOT, "deploy/compose.yaml")
        try:
            make("up")
            yield stack
        finally:
            print(stack.compose("logs", "--tail", "20"))
            stack.stop()
