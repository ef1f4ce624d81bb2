"""The program under test: its one-shot commands, and the agent."""
import json
import math
import os
import subprocess
from pathlib import Path
from typing import Any

from tests.e2e.harness.exposition import Exposition
from tests.e2e.harness.process import Server
from tests.e2e.harness.waiting import TIMEOUT_SECONDS, wait_until
from tests.workload.java import ROOT

BINARY = Path(os.environ.get("GCTAIL", ROOT / "build/gctail")).resolve()


def run(*arguments: object, stdin: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run([BINARY, *map(str, arguments)], input=stdin, capture_output=True, text=True,
                          timeout=TIMEOUT_SECONDS)


def output_of(*arguments: object) -> str:
    """The standard output of a command that must succeed."""
    done = run(*arguments)
    assert done.returncode == 0, f"exit status {done.returncode}: {done.stderr}"
    return done.stdout


def events(*files: Path, only: str | None = None) -> list[dict[str, Any]]:
    parsed = map(json.loads, output_of("events", *files).splitlines())
    return [event for event in parsed if only in (None, event["event"])]


def metrics(*files: Path) -> Exposition:
    return Exposition(output_of("metrics", *files))


class Agent(Server):
    def scrape(self) -> Exposition:
        response = self.request("/metrics")
        assert response.status == 200, response.text
        return Exposition(response.text)

    def wait_for(self, name: str, expected: float | None, /, **labels: str) -> Exposition:
        """The first scrape in which the matching series add up to `expected`; None waits for them to go."""
        __tracebackhide__ = True

        def attempt() -> Exposition | None:
            scrape = self.scrape()
            value = scrape.value(name, **labels)
            if value is None or expected is None:
                return scrape if value is expected else None
            return scrape if math.isclose(value, expected, rel_tol=1e-12) else None

        return wait_until(attempt, lambda: f"{name}{labels or ''} to be {expected}; it is "
                                           f"{self.scrape().value(name, **labels)}")

    def wait_for_pauses(self, count: int, /, **labels: str) -> Exposition:
        __tracebackhide__ = True
        return self.wait_for("gclog_pause_seconds_count", count, **labels)

    def complaints(self) -> list[str]:
        """The warnings and errors that it has logged."""
        return [line for line in self.output.splitlines() if " level=warn" in line or " level=error" in line]
