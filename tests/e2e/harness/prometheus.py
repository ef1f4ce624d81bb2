"""A real Prometheus, and promtool."""
import json
import os
import shutil
import subprocess
import urllib.parse

from tests.e2e.harness.exposition import Sample
from tests.e2e.harness.process import Server
from tests.e2e.harness.waiting import TIMEOUT_SECONDS, wait_until
from tests.workload.java import ROOT


def find_tool(name: str) -> str:
    """A program that `./dev test` has unpacked, or else the one on PATH."""
    tools = ROOT / "build/tools/usr"
    path = shutil.which(name, path=f"{tools}/bin:{tools}/sbin:{os.environ['PATH']}")
    assert path, f"{name} is missing; ./dev test fetches it"
    return path


def promtool(*arguments: object, stdin: str = "") -> str:
    """All that promtool prints; it must succeed."""
    done = subprocess.run([find_tool("promtool"), *map(str, arguments)], input=stdin, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, timeout=TIMEOUT_SECONDS)
    assert done.returncode == 0, done.stdout
    return done.stdout


class Prometheus(Server):
    def query(self, promql: str) -> list[Sample]:
        """The result of an instant query that gives a vector."""
        response = self.request("/api/v1/query?" + urllib.parse.urlencode({"query": promql}))
        assert response.status == 200, f"{promql}: {response.text}"
        return [Sample(row["metric"].pop("__name__", ""), row["metric"], float(row["value"][1]))
                for row in json.loads(response.text)["data"]["result"]]

    def value(self, promql: str) -> float | None:
        samples = self.query(promql)
        assert len(samples) <= 1, f"{promql} gives several series: {samples}"
        return samples[0].value if samples else None

    def wait_for(self, promql: str) -> list[Sample]:
        """The query's first result that is not empty."""
        return wait_until(lambda: self.query(promql), f"Prometheus to return {promql}")
