"""The ways in which a GC-log exporter gives wrong numbers or false alerts, each through the real binary."""
import time

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.waiting import wait_until
from tests.e2e.harness.written_log import FULL, MEGABYTE, YOUNG, WrittenLog

IN_PROGRESS = "gclog_pause_in_progress_seconds"
ZGC = "The Z Garbage Collector"
FAILURE_TYPES = {"evacuation", "evacuation_pinned", "promotion", "concurrent_mode", "degenerated", "overhead_limit",
                 "out_of_memory"}


def wait_for_running_pause(agent, longer_than=0):
    wait_until(lambda: agent.scrape().value(IN_PROGRESS) > longer_than, "a pause in progress")


def test_alerting_series_exist_at_zero_before_the_log_does(lab, log):
    scrape = lab.agent(log.path).scrape()
    for name in ("pause_seconds_count", "pause_seconds_sum", "pause_max_seconds", "pause_in_progress_seconds",
                 "full_gcs_total", "failures_total", "allocation_stall_seconds_sum", "lost_events_total",
                 "jvm_restarts_total", "source_up"):
        assert scrape.value(f"gclog_{name}", jvm="gc") == 0, name
    assert scrape.label_values("gclog_pause_seconds_count", "kind") == {"young", "mixed", "full", "cycle"}
    assert scrape.label_values("gclog_full_gcs_total", "trigger") == {"pressure", "explicit", "metadata", "tool"}
    assert scrape.label_values("gclog_failures_total", "type") == FAILURE_TYPES
    assert scrape.label_values("gclog_lost_events_total", "reason") == {"unparsed", "async_dropped", "rotation_gap"}


def test_what_the_log_has_not_supplied_is_absent(lab, log):
    agent = lab.agent(log.path)
    log.line("gc", "Using G1")
    scrape = agent.wait_for("gclog_jvm_info", 1, collector="g1")
    for name in ("heap_after_bytes", "heap_live_bytes", "heap_max_bytes", "safepoint_seconds_total",
                 "pause_cpu_seconds_total", "allocation_stall_seconds_count"):
        assert scrape.value(f"gclog_{name}") is None, name

    log.pause(heap="60M->20M(128M)")
    scrape = agent.wait_for("gclog_heap_committed_bytes", 128 * MEGABYTE, area="heap")
    assert scrape.value("gclog_heap_max_bytes") is None, "the committed size is not the maximum"
    assert scrape.value("gclog_heap_live_bytes") is None, "a young collection does not show the live set"


def test_history_sets_identity_and_gauges_but_is_not_counted(lab, logs):
    log = WrittenLog(logs / "gc.log", started=time.time() - 86400).start_jvm()
    log.pause(3000, FULL, "250M->240M(256M)")
    agent = lab.agent(log.path)
    scrape = agent.scrape()
    for name in ("pause_seconds_count", "pause_max_seconds", "full_gcs_total", "jvm_restarts_total"):
        assert scrape.value(f"gclog_{name}") == 0, name
    assert scrape.value("gclog_jvm_info", collector="g1") == 1
    assert scrape.value("gclog_heap_live_bytes") == 240 * MEGABYTE
    assert scrape.value("gclog_heap_max_bytes") == 256 * MEGABYTE
    assert scrape.value("gclog_last_full_gc_timestamp_seconds", trigger="pressure") == pytest.approx(log.now, abs=5)

    log.pause(7)
    assert agent.wait_for_pauses(1).value("gclog_pause_seconds_sum") == pytest.approx(0.007)


def test_from_start_counts_history(lab, log):
    log.start_jvm().pause(title=FULL)
    assert lab.agent("--from-start", log.path).scrape().value("gclog_full_gcs_total", trigger="pressure") == 1


def test_a_file_that_appears_later_is_counted_from_its_first_byte(lab, log):
    agent = lab.agent(log.path)
    elsewhere = WrittenLog(lab.folder / "new").start_jvm()
    elsewhere.pause()
    elsewhere.pause()
    elsewhere.path.rename(log.path)
    agent.wait_for_pauses(2)


def test_successive_files_named_by_pid_are_one_jvm(lab, logs):
    agent = lab.agent(f"app={logs}/gc-%p.log")
    for count, pid in enumerate((4711, 382), start=1):
        WrittenLog(logs / f"gc-{pid}.log").start_jvm().pause()
        scrape = agent.wait_for_pauses(count, jvm="app")
    assert scrape.label_values("gclog_source_up", "jvm") == {"app"}
    assert scrape.value("gclog_jvm_restarts_total") == 1
    assert not any(str(logs) in value or "4711" in value for s in scrape.samples for value in s.labels.values())


def test_jvms_that_run_at_once_stay_apart_up_to_a_cap(lab, logs):
    agent = lab.agent(config={"sources": [f"{logs}/{{jvm}}-gc.log"], "limits": {"max_sources": 2}})
    for pauses, name in enumerate(("cart", "search"), start=1):
        log = WrittenLog(logs / f"{name}-gc.log").start_jvm()
        for _ in range(pauses):
            log.pause()
        agent.wait_for_pauses(pauses, jvm=name)

    WrittenLog(logs / "extra-gc.log").start_jvm().pause()
    wait_until(agent.complaints, "a message about the cap")
    assert agent.scrape().label_values("gclog_source_up", "jvm") == {"cart", "search"}


def test_a_restart_keeps_counters_and_resets_the_heap(lab, log):
    agent = lab.agent(log.path)
    log.start_jvm().pause(title=FULL, heap="50M->10M(128M)")
    allocated = agent.wait_for("gclog_heap_live_bytes", 10 * MEGABYTE).value("gclog_allocated_bytes_total") or 0

    log.start_jvm()
    scrape = agent.wait_for("gclog_jvm_restarts_total", 1)
    assert scrape.value("gclog_pause_seconds_count") == 1
    assert scrape.value("gclog_heap_live_bytes") is None
    assert scrape.value("gclog_heap_after_bytes") is None

    log.pause(heap="30M->20M(128M)")
    scrape = agent.wait_for("gclog_heap_after_bytes", 20 * MEGABYTE, area="heap")
    assert scrape.value("gclog_pause_seconds_count") == 2
    assert scrape.value("gclog_allocated_bytes_total") - allocated == 30 * MEGABYTE, "a new JVM starts empty"


@pytest.mark.parametrize("before, after", [
    ("[90.000s] GC(7)", "[0.200s] GC(8)"), ("[311] GC(7)", "[312] GC(8)"), ("GC(7)", "GC(0)"),
], ids=["uptime", "pid", "gc-id"])
def test_a_restart_shows_without_a_header(lab, log, before, after):
    agent = lab.agent(log.path)
    for prefix in (before, after):
        log.append(f"{prefix} Pause {YOUNG} 60M->20M(128M) 5.000ms\n")
    assert agent.wait_for_pauses(2).value("gclog_jvm_restarts_total") == 1


@pytest.mark.parametrize("source, source_up", [("*.log", None), ("gc.log", 0)], ids=["discovered", "named"])
def test_after_its_log_is_deleted_only_a_named_jvm_stays_and_it_is_down(lab, logs, log, source, source_up):
    log.start_jvm()
    agent = lab.agent(logs / source, config={"discovery": {"deleted_grace": "100ms", "poll_interval": "100ms"}})
    agent.wait_for("gclog_source_up", 1)
    log.path.unlink()
    agent.wait_for("gclog_source_up", source_up)


def test_the_worst_pause_survives_scrapes_and_smaller_pauses(lab, log):
    agent = lab.agent(log.path)
    log.start_jvm().pause(1234)
    log.pause(2)
    agent.wait_for_pauses(2)
    assert [agent.scrape().value("gclog_pause_max_seconds") for _ in range(3)] == [pytest.approx(1.234)] * 3


def test_the_worst_pause_leaves_the_window(lab, log):
    agent = lab.agent(log.path, config={"metrics": {"max_window": "1s"}})
    log.start_jvm().pause(1234)
    agent.wait_for_pauses(1)
    agent.wait_for("gclog_pause_max_seconds", 0)


def test_a_running_pause_is_timed_on_the_agents_clock(lab, logs):
    log = WrittenLog(logs / "gc.log", started=time.time() - 60)  # the JVM's clock is behind
    agent = lab.agent(log.path)
    start = time.monotonic()
    log.start_jvm().begin_pause(FULL)
    wait_for_running_pause(agent, longer_than=0.1)
    assert agent.scrape().value(IN_PROGRESS) <= time.monotonic() - start

    log.end_pause(150, FULL)
    assert agent.wait_for_pauses(1).value(IN_PROGRESS) == 0


def test_a_killed_jvms_pause_ends_at_the_restart(lab, log):
    agent = lab.agent(log.path)
    log.start_jvm().begin_pause(FULL)
    wait_for_running_pause(agent)
    log.start_jvm()
    scrape = agent.wait_for("gclog_jvm_restarts_total", 1)
    assert scrape.value(IN_PROGRESS) == 0
    assert scrape.value("gclog_pause_seconds_count") == 0


def test_a_killed_jvms_pause_expires(lab, log):
    agent = lab.agent(log.path, config={"metrics": {"pause_in_progress_limit": "1s"}})
    log.start_jvm().begin_pause(FULL)
    wait_for_running_pause(agent)
    agent.wait_for(IN_PROGRESS, 0)


def test_an_unfinished_pause_in_an_old_log_is_ignored(lab, logs):
    log = WrittenLog(logs / "gc.log", started=time.time() - 86400).start_jvm()
    log.begin_pause(FULL)
    assert lab.agent(log.path).scrape().value(IN_PROGRESS) == 0


def test_safepoint_time_is_not_added_to_pause_time(lab, log):
    agent = lab.agent(log.path)
    log.start_jvm().pause(10)
    log.safepoint("G1CollectForAllocation", reach_ns=3_000_000, at_ns=11_000_000)
    log.safepoint("ThreadDump", reach_ns=1_000_000, at_ns=39_000_000)
    scrape = agent.wait_for("gclog_safepoint_seconds_total", 0.054)
    assert scrape.value("gclog_pause_seconds_count") == 1
    assert scrape.value("gclog_pause_seconds_sum") == pytest.approx(0.010)
    assert scrape.value("gclog_safepoint_reach_max_seconds") == pytest.approx(0.003)
    assert scrape.value("gclog_safepoint_non_gc_max_seconds") == pytest.approx(0.040)


@pytest.mark.parametrize("pause_lines, seconds", [(True, 0.00006), (False, 0.00009)])
def test_zgc_safepoints_stand_in_only_for_missing_pause_lines(lab, log, pause_lines, seconds):
    agent = lab.agent(log.path)
    log.line("gc", f"Using {ZGC}")
    log.line("gc", "GC(0) Garbage Collection (Warmup)")
    for stop in ("Mark Start", "Mark End", "Relocate Start"):
        if pause_lines:
            log.line("gc,phases", f"GC(0) Pause {stop} 0.020ms")
        log.safepoint("Z" + stop.replace(" ", ""), reach_ns=0, at_ns=30_000)
    scrape = agent.wait_for("gclog_safepoint_seconds_total", 0.00009)
    assert scrape.value("gclog_pause_seconds_count", kind="cycle") == 3
    assert scrape.value("gclog_pause_seconds_sum") == pytest.approx(seconds)


def test_a_zgc_cycle_is_concurrent_time_and_a_bare_log_claims_no_pauses(lab, log):
    agent = lab.agent(log.path)
    log.line("gc", f"Using {ZGC}")
    log.line("gc", "GC(0) Major Collection (Warmup)")
    log.line("gc", "GC(0) Major Collection (Warmup) 26M(10%)->18M(7%) 0.250s")
    scrape = agent.wait_for("gclog_concurrent_seconds_total", 0.25)
    assert scrape.value("gclog_pause_seconds_count") is None
    assert scrape.value("gclog_pause_max_seconds") is None


def test_lines_dropped_by_async_logging_are_counted(lab, log):
    agent = lab.agent(log.path)
    log.start_jvm().begin_pause()
    log.abandon_pause()
    log.line("", "    37 messages dropped due to async logging", level="warning")
    log.pause()
    scrape = agent.wait_for_pauses(1)
    assert scrape.value("gclog_lost_events_total", reason="async_dropped") == 37
    assert scrape.value(IN_PROGRESS) == 0


def test_both_forms_of_evacuation_failure_count(lab, log):
    agent = lab.agent(log.path)
    log.start_jvm().begin_pause()
    log.line("gc", "GC(0) To-space exhausted")
    log.end_pause(5)
    for reason in ("Allocation", "Pinned"):
        log.begin_pause()
        log.end_pause(5, f"{YOUNG} (Evacuation Failure: {reason})")
    scrape = agent.wait_for_pauses(3)
    assert scrape.value("gclog_failures_total", type="evacuation") == 2
    assert scrape.value("gclog_failures_total", type="evacuation_pinned") == 1


def test_an_unknown_cause_or_suffix_and_a_decimal_comma_still_count(lab, log):
    agent = lab.agent(log.path)
    log.start_jvm().pause(1, "Young (Normal) (Cause Of Tomorrow)")
    log.pause(2, f"{YOUNG} (New Suffix: 3)")
    log.line("gc", f"GC(2) Pause {YOUNG} 60M->20M(128M) 4,500ms")
    scrape = agent.wait_for_pauses(3, kind="young")
    assert scrape.value("gclog_pause_seconds_sum") == pytest.approx(0.0075)
    assert scrape.value("gclog_collections_total", cause="other") == 1


def test_a_one_shot_command_shows_what_was_and_was_not_understood(log):
    log.start_jvm()
    log.append("INFO [main] application output\n")
    strange = log.decorate("gc", "GC(0) Entirely Novel Step 3 widgets")
    log.append(strange)
    assert any(info.get("collector") == "g1" for info in gctail.events(log.path))
    assert gctail.output_of("events", "--unrecognised", log.path) == f"{log.path}:5: {strange}"
