"""Runs the agent in a user and mount namespace of its own, where a test may lower limits and mount a small disk."""
import subprocess

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.installation import ON_LOOPBACK, start_agent
from tests.e2e.harness.lab import Lab

UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]


def agent_after(lab: Lab, setup: str, *arguments: object) -> gctail.Agent:
    """`setup` is a shell command. Skips the test where the system allows no such namespace."""
    if subprocess.run([*UNSHARE, "sh", "-c", setup], capture_output=True).returncode != 0:
        pytest.skip("user namespaces are not available")
    return start_agent(lab, [*UNSHARE, "sh", "-c", f'{setup} && exec "$@"', "sh", gctail.BINARY, ON_LOOPBACK,
                             *arguments])
