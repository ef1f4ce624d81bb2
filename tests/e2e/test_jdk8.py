"""JDK 8, live: the logging flags that well-known products ship, and the line that it leaves unfinished in a pause."""
import re
import signal
from decimal import Decimal

import pytest

from tests.e2e.harness.waiting import wait_until
from tests.workload.java import read_counts
from tests.workload.log_flags import LEGACY, LEGACY_PRODUCTS, for_file

COLLECTORS = {"kafka": "g1", "cassandra": "cms", "opensearch": "cms", "solr": "cms", "wildfly": "parallel",
              "hbase": "cms", "hadoop": "parallel", "spark": "parallel"}
# A later flag wins. This is the least size that the JVM takes, in a ring that does not wrap.
QUICK_ROTATION = ["-XX:GCLogFileSize=8K", "-XX:NumberOfGCLogFiles=100"]
# A small live set starts no concurrent cycle, so the JVM's beans count every pause, and no record is nested.
WORKLOAD = "steady pace=0 live=2 collections=120 counts=counts.tsv"
SMALL_EDEN = ["-Xms64m", "-Xmn4m"]


def logged_seconds(logs):
    """The times that close a record: before its CPU times, or at the end of a line for G1."""
    text = "".join(path.read_text() for path in logs.iterdir())
    return float(sum(map(Decimal, re.findall(r", (\d+\.\d+) secs\](?: \[Times|$)", text, re.MULTILINE))))


@pytest.mark.parametrize("product", LEGACY_PRODUCTS)
def test_flags_work_unchanged_through_rotation(lab, logs, product):
    agent = lab.agent(logs / "gc.log")
    flags = [*for_file(LEGACY_PRODUCTS[product], logs / "gc.log"), *SMALL_EDEN]
    rotates = "-XX:+UseGCLogFileRotation" in flags
    options = {"jdk": 8, "collector": COLLECTORS[product]}
    if "{file}" in LEGACY_PRODUCTS[product]:
        lab.jvm(flags + QUICK_ROTATION if rotates else flags, WORKLOAD, **options).finish()
    else:
        with (logs / "gc.log").open("w") as stdout:
            lab.jvm(flags, WORKLOAD, stdout=stdout, **options).finish()

    assert not rotates or len(list(logs.iterdir())) >= 3
    scrape = agent.wait_for_pauses(sum(read_counts(lab.folder / "counts.tsv").values()))
    assert scrape.value("gclog_pause_seconds_sum") == pytest.approx(logged_seconds(logs), abs=1e-9)
    assert scrape.value("gclog_jvm_info", collector=COLLECTORS[product], format="legacy") == 1
    assert scrape.value("gclog_heap_after_bytes", area="old") > 0
    assert scrape.value("gclog_jvm_restarts_total") == 0
    assert scrape.value("gclog_lost_events_total") == 0
    assert scrape.value("gclog_pause_in_progress_seconds") == 0


@pytest.mark.parametrize("collector", ["serial", "parallel", "cms", "g1"])
def test_an_unfinished_line_is_a_pause_in_progress(lab, logs, collector):
    log = logs / "gc.log"
    agent = lab.agent(log)
    jvm = lab.jvm(for_file(LEGACY["usual"], log), "steady pace=0 live=50", jdk=8, collector=collector)

    def freeze_in_a_pause():
        jvm.popen.send_signal(signal.SIGSTOP)
        wait_until(jvm.is_frozen, "the JVM to stop")
        unfinished = log.read_text().rpartition("\n")[2] if log.exists() else ""
        if re.search(r"\[(Full GC|GC \(|GC pause)", unfinished) and "secs]" not in unfinished:
            return True
        jvm.popen.send_signal(signal.SIGCONT)
        jvm.system_gc()  # G1 keeps the head of a young pause in its buffer, and writes out that of a full one
        return False

    wait_until(freeze_in_a_pause, "the JVM to be caught in a pause")
    wait_until(lambda: (agent.scrape().value("gclog_pause_in_progress_seconds") or 0) > 0.2, "the pause to show")
    jvm.popen.send_signal(signal.SIGCONT)
    jvm.finish()
    wait_until(lambda: agent.scrape().value("gclog_pause_max_seconds") > 0.2, "the pause to be counted")
    assert agent.wait_for("gclog_pause_in_progress_seconds", 0).value("gclog_lost_events_total") == 0
