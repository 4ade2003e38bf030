"""Running make and Compose as an operator does."""

import json
import os
import subprocess
from pathlib import Path

from testcontainers.compose import DockerCompose

from tests.chaos.field import Field

ROOT = Path(__file__).parents[2]


def run(*command):
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert ran.returncode == 0, f"{command}\n{ran.stdout[-2000:]}\n{ran.stderr[-2000:]}"
    return ran.stdout


def make(*words):
    return run("make", "--silent", *words)


class Stack(DockerCompose):
    def compose(self, *words):
        return run(*self.docker_compose_command(), *words)

    def inspect(self, *services):
        return json.loads(run("docker", "inspect", *self.compose("ps", "--quiet", *services).split()))

    def status(self):
        return json.loads(self.compose("run", "--rm", "--no-TTY", "operator", "status", "--json"))

    def redis(self, *words):
        """As the operator."""
        file = self.compose(
            "run", "--rm", "-T", "--entrypoint", "cat", "operator", "/credentials/operator.json"
        )
        password = f"REDISCLI_AUTH={json.loads(file)['redis_password']}"
        return self.compose("exec", "-T", "-e", password, "redis", "redis-cli", "--user", "operator", *words)

    def field(self, **options):
        return Field(f"127.0.0.1:{os.environ['POQUE_PORT']}", make("token").strip(), **options)
