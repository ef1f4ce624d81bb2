"""docs/metrics.md and docs/events.md list what gctail exports."""
import gzip
import re

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.fixtures import FOLDER
from tests.workload.java import ROOT

# Between them, they fill every family.
LOGS = ["unified/jdk17-g1/recommended.log", "unified/jdk17-g1/debug.log.gz", "unified/jdk17-g1/cassandra.log.gz",
        "unified/jdk21-zgc-generational/recommended.log", "unified/jdk11-cms/debug.log.gz"]
PAGE = (ROOT / "docs/metrics.md").read_text()


@pytest.fixture
def scrape(lab, logs):
    for number, name in enumerate(LOGS):
        content = (FOLDER / name).read_bytes()
        (logs / f"jvm{number}-gc.log").write_bytes(gzip.decompress(content) if name.endswith(".gz") else content)
    config = {"from_start": True, "metrics": {"sub_phases": True, "workers": True, "ages": True}}
    return lab.agent(*logs.iterdir(), f"--state.dir={lab.folder}/state", config=config).scrape()


def test_the_page_equals_the_exposition(scrape):
    documented = {name: (kind, set(re.findall(r"`(\w+)`", labels)))
                  for name, kind, labels in re.findall(r"(?m)^\| `(\w+)` \| (counter|gauge|histogram) \|(.*?)\|", PAGE)}
    exported = {}
    for name, kind in re.findall(r"(?m)^# TYPE (\w+) (\w+)", scrape.text):
        samples = scrape.select(name + "_count" if kind == "histogram" else name)
        exported[name] = (kind, {label for sample in samples for label in sample.labels} - {"jvm"})
    assert documented == exported

    in_source = re.findall(r'"((?:gclog|gctail|process)_\w+)"',
                           "".join(path.read_text() for path in (ROOT / "exporters/prometheus").glob("*.cc")))
    assert set(in_source) == exported.keys(), "LOGS should fill every family"


def test_the_page_names_every_value_of_the_closed_labels(scrape):
    for label in ["kind", "trigger", "type", "area", "mode", "reason", "state", "limit", "gc", "collector", "format"]:
        [row] = re.findall(rf"(?m)^\| `{label}` \|(.*)", PAGE)
        values = {sample.labels[label] for sample in scrape.samples if label in sample.labels}
        assert values and values <= set(re.findall(r"`(\w+)`", row)), label


@pytest.mark.parametrize("name", [*LOGS, "openj9/gencon.xml"])
def test_every_event_has_a_row(name):
    rows = re.findall(r"(?m)^\| `(\w+)` \|", (ROOT / "docs/events.md").read_text())
    assert {event["event"] for event in gctail.events(FOLDER / name)} <= set(rows)
