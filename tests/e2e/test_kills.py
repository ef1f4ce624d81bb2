"""Exact totals from a real JVM whose log rotates many times a second, while the agent is killed again and again."""
import random
import re
import time
from decimal import Decimal

import pytest

from tests.e2e.harness.jvm import ReferenceLog
from tests.e2e.harness.waiting import wait_until

COUNTERS = ("_total", "_count", "_sum", "_bucket")


class Counters:
    """Fails when a scrape shows a counter lower than any earlier scrape did."""

    def __init__(self):
        self.highest = {}

    def check(self, scrape):
        for sample in scrape.samples:
            if sample.name.startswith("gclog_") and sample.name.endswith(COUNTERS):
                series = (sample.name, tuple(sorted(sample.labels.items())))
                assert sample.value >= self.highest.get(series, 0), series
                self.highest[series] = sample.value
        return scrape


def kill_until_it_ends(lab, jvm, agent, arguments):
    """Kills at three kinds of moment: before the agent listens, at once after, and after it has counted more."""
    counters, choices, kills = Counters(), random.Random(1), 0
    while jvm.popen.poll() is None:
        if choices.random() < 0.7:
            seen = counters.check(agent.scrape()).value("gclog_pause_seconds_count") or 0
            wait_until(lambda: jvm.popen.poll() is not None
                       or (counters.check(agent.scrape()).value("gclog_pause_seconds_count") or 0) > seen + 20,
                       "more pauses")
        agent.kill()
        if choices.random() < 0.3:
            lab.start(type(agent), agent.command).kill()
        agent = lab.agent(*arguments, ready=False)
        kills += 1
    assert kills >= 10
    return agent, counters


@pytest.mark.parametrize("jdk", [17, 25])
def test_unified_rotation(lab, logs, jdk):
    arguments = [logs / "gc.log", f"--state.dir={lab.folder}/state"]
    agent = lab.agent(*arguments)
    reference = ReferenceLog(lab.folder / "reference.log")
    started = time.monotonic()
    jvm = lab.jvm([f"-Xlog:gc*:file={logs}/gc.log::filecount=101,filesize=16k", reference.flag, "-Xmn4m"],
                  "steady pace=800 collections=1600", jdk=jdk)
    agent, counters = kill_until_it_ends(lab, jvm, agent, arguments)
    assert len(list(logs.iterdir())) == 102, "the ring should have wrapped"
    print(f"over {101 / (time.monotonic() - started):.0f} rotations a second")

    scrape = counters.check(agent.wait_for_pauses(reference.pauses))
    assert scrape.value("gclog_pause_seconds_sum") == pytest.approx(reference.seconds, abs=1e-9)
    assert scrape.value("gclog_lost_events_total") == 0
    assert scrape.value("gclog_jvm_restarts_total") == 0


def test_jdk8_rotation(lab, logs):
    """JDK 8 has no second output, so its ring is large enough to keep every line, and is the reference."""
    arguments = [logs / "gc.log", f"--state.dir={lab.folder}/state"]
    agent = lab.agent(*arguments)
    started = time.monotonic()
    jvm = lab.jvm([f"-Xloggc:{logs}/gc.log", "-XX:+PrintGCDetails", "-XX:+PrintGCDateStamps", "-XX:+PrintHeapAtGC",
                   "-XX:+UseGCLogFileRotation", "-XX:NumberOfGCLogFiles=900", "-XX:GCLogFileSize=8k", "-Xmn4m"],
                  "steady pace=800 collections=1200", jdk=8, collector="parallel")
    agent, counters = kill_until_it_ends(lab, jvm, agent, arguments)
    files = list(logs.iterdir())
    assert 100 < len(files) < 900
    print(f"{len(files) / (time.monotonic() - started):.0f} rotations a second")
    pauses = [Decimal(text) for file in files for text in re.findall(r"([\d.]+) secs\] \[Times", file.read_text())]

    scrape = counters.check(agent.wait_for_pauses(len(pauses)))
    assert scrape.value("gclog_pause_seconds_sum") == pytest.approx(float(sum(pauses)), abs=1e-9)
    assert scrape.value("gclog_lost_events_total") == 0
    assert scrape.value("gclog_jvm_restarts_total") == 0


def test_a_ring_that_wraps_while_the_agent_is_down_is_reported(lab, logs):
    arguments = [logs / "gc.log", f"--state.dir={lab.folder}/state"]
    agent = lab.agent(*arguments)
    reference = ReferenceLog(lab.folder / "reference.log")
    jvm = lab.jvm([f"-Xlog:gc*:file={logs}/gc.log::filecount=3,filesize=16k", reference.flag, "-Xmn4m"],
                  "steady pace=400 collections=400", collector="parallel")
    wait_until(lambda: agent.scrape().value("gclog_pause_seconds_count") > 0, "the first pauses")
    agent.kill()
    jvm.finish()

    scrape = lab.agent(*arguments).scrape()
    lost = scrape.value("gclog_lost_events_total", reason="rotation_gap")
    assert lost > 100
    assert scrape.value("gclog_pause_seconds_count") + lost == pytest.approx(reference.pauses, abs=2)
