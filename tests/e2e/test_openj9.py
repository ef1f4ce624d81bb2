"""OpenJ9, IBM and JRockit logs through the real binary. The logs are written: no such JVM runs here."""
import csv

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.fixtures import FOLDER
from tests.e2e.harness.verbosegc import HEAP, MEGABYTE, SECRET, VerboseGc
from tests.e2e.harness.waiting import wait_until

IN_PROGRESS = "gclog_pause_in_progress_seconds"
ROWS = [row for family in ("openj9", "ibm", "jrockit")
        for row in csv.DictReader((FOLDER / family / "expected.tsv").read_text().splitlines(), delimiter="\t")]
# The name given to the JVM, and the names of its files.
RINGS = [("verbosegc.%seq.log", "verbosegc.{:03}.log"), ("gc.log", "gc.log.{:03}")]


def ring_of(logs, names, files=3, cycles=4):
    return VerboseGc([logs / names.format(number + 1) for number in range(files)], cycles=cycles)


def assert_exact(agent, jvm, restarts=0):
    scrape = agent.wait_for_pauses(len(jvm.pauses))
    for kind in ("young", "full"):
        microseconds = [duration for its_kind, duration in jvm.pauses if its_kind == kind]
        assert scrape.value("gclog_pause_seconds_count", kind=kind) == len(microseconds)
        assert scrape.value("gclog_pause_seconds_sum", kind=kind) == pytest.approx(sum(microseconds) / 1e6, abs=1e-9)
    assert scrape.value("gclog_lost_events_total") == 0
    assert scrape.value("gclog_jvm_restarts_total") == restarts
    return scrape


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_a_written_log_gives_its_expected_values(row):
    path = FOLDER / row["file"]
    metrics = gctail.metrics(path)
    assert metrics.value("gclog_pause_seconds_count") == int(row["pauses"])
    assert metrics.value("gclog_full_gcs_total") == int(row["full"])
    assert metrics.value("gclog_pause_seconds_sum") == pytest.approx(float(row["pause_seconds"]), abs=1e-9)
    longest = max(pause["duration_seconds"] for pause in gctail.events(path, only="pause"))
    assert longest == pytest.approx(float(row["longest_seconds"]), abs=1e-9)
    assert metrics.value("gclog_jvm_info", collector=row["collector"]) == 1
    assert metrics.value("gclog_lost_events_total") == metrics.value("gclog_jvm_restarts_total") == 0


@pytest.mark.parametrize("given, names", RINGS)
def test_a_ring_is_followed_for_several_laps(lab, logs, given, names):
    agent = lab.agent(logs / given)
    jvm = ring_of(logs, names).start()
    for number in range(30):
        jvm.scavenge(5000 + number)
        if number % 3 == 0:
            agent.wait_for_pauses(len(jvm.pauses))
    jvm.system_gc()
    scrape = assert_exact(agent, jvm)
    assert scrape.value("gclog_jvm_info", collector="j9_gencon", format="openj9", version="7f3a21c9e_CMPRSS") == 1
    assert scrape.value("gclog_heap_max_bytes") == HEAP
    assert scrape.value("gclog_heap_after_bytes", area="old") == jvm.tenured
    assert scrape.value("gclog_promoted_bytes_total") == 30 * MEGABYTE
    assert scrape.value("gclog_full_gcs_total", trigger="explicit") == 1
    assert agent.complaints() == []


@pytest.mark.parametrize("given, names", RINGS)
def test_kills_in_mid_stanza_lose_nothing(lab, logs, given, names):
    state = lab.folder / "state"
    agent = lab.agent(logs / given, "--state.dir", state)
    jvm = ring_of(logs, names).start()
    for _ in range(4):
        with jvm.stop("full", 250_000), jvm.allocation_failure():
            jvm.collect_nursery()
            wait_until(lambda: agent.scrape().value(IN_PROGRESS), "a pause in progress")
            agent.kill()
            jvm.collect_all()
        for _ in range(4):  # into the next file, unseen
            jvm.scavenge()
        agent = lab.agent(logs / given, "--state.dir", state)
        scrape = assert_exact(agent, jvm)
    assert scrape.value("gclog_promoted_bytes_total") == 20 * MEGABYTE
    assert not any(SECRET in file.read_text() for file in state.iterdir())


@pytest.mark.parametrize("given, names", RINGS)
def test_a_lap_that_was_overwritten_is_reported(lab, logs, given, names):
    state = lab.folder / "state"
    agent = lab.agent(logs / given, "--state.dir", state)
    jvm = ring_of(logs, names).start()
    jvm.scavenge()
    agent.wait_for_pauses(1)
    agent.kill()
    for _ in range(20):
        jvm.scavenge()
    scrape = lab.agent(logs / given, "--state.dir", state).scrape()
    assert scrape.value("gclog_pause_seconds_count") == 1 + 4 + 4 + 1  # the first, and what the ring still holds
    assert scrape.value("gclog_lost_events_total", reason="rotation_gap") == 1
    assert scrape.value("gclog_jvm_restarts_total") == 0


def test_an_open_stop_is_a_pause_in_progress_until_it_ends_or_the_jvm_restarts(lab, log):
    agent = lab.agent(log.path)
    jvm = VerboseGc([log.path]).start()
    with jvm.stop("young", 5000):
        wait_until(lambda: agent.scrape().value(IN_PROGRESS), "a pause in progress")
        jvm.collect_nursery()
    assert assert_exact(agent, jvm).value(IN_PROGRESS) == 0

    jvm.stanza("exclusive-start")
    wait_until(lambda: agent.scrape().value(IN_PROGRESS), "a pause in progress")
    jvm.start()
    agent.wait_for("gclog_jvm_restarts_total", 1)
    assert assert_exact(agent, jvm, restarts=1).value(IN_PROGRESS) == 0


def test_one_path_changes_from_hotspot_to_openj9_and_back(lab, log):
    agent = lab.agent(log.path)
    log.start_jvm().pause()
    agent.wait_for_pauses(1)

    VerboseGc([log.path]).start().scavenge()
    scrape = agent.wait_for_pauses(2)
    assert scrape.value("gclog_jvm_info", format="openj9", collector="j9_gencon") == scrape.value("gclog_jvm_info") == 1
    assert scrape.value("gclog_jvm_restarts_total") == 1

    log.path.write_text("")
    log.start_jvm().pause()
    scrape = agent.wait_for_pauses(3)
    assert scrape.value("gclog_jvm_info", format="unified", collector="g1") == 1
    assert scrape.value("gclog_jvm_restarts_total") == 2
    assert scrape.value("gclog_heap_max_bytes") == 256 * MEGABYTE
