"""Runs the agent in a user and mount namespace of its own, where a test may lower limits and mount a small disk."""
import subprocess

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.lab import Lab

UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]


def agent_after(lab: Lab, setup: str, *arguments: object) -> gctail.Agent:
    """`setup` is a shell command. Skips the test where the system allows no such namespace."""
    if subprocess.run([*UNSHARE, "sh", "-c", setup], capture_output=True).returncode != 0:
        pytest.skip("user namespaces are not available")
    agent = lab.start(gctail.Agent, [*UNSHARE, "sh", "-c", f'{setup} && exec "$@"', "sh", gctail.BINARY,
                                     "--web.listen-address=127.0.0.1:0", *arguments])
    agent.wait_for_port()
    agent.wait_until_ready()
    return agent
