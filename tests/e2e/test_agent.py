"""The agent's life: logs that are missing, unreadable or half written, JVM restarts, and shutdown."""
import signal

import pytest

from tests.e2e.harness.jvm import ReferenceLog
from tests.e2e.harness.waiting import wait_until
from tests.e2e.harness.written_log import YOUNG, WrittenLog
from tests.workload.log_flags import UNIFIED, for_file


@pytest.mark.parametrize("name", ["gc.log", "not/there/yet/gc.log"])
def test_it_waits_for_a_missing_file_or_folder(lab, logs, name):
    path = logs / name
    agent = lab.agent(path)
    assert agent.scrape().value("gclog_source_up") == 0
    path.parent.mkdir(parents=True, exist_ok=True)
    WrittenLog(path).start_jvm().pause()
    assert agent.wait_for_pauses(1).value("gclog_source_up") == 1


def test_an_unreadable_log_gets_one_message_and_is_retried(lab, logs, log):
    log.start_jvm()
    log.path.chmod(0)
    other = WrittenLog(logs / "other.log").start_jvm()
    other.path.chmod(0o644)
    agent = lab.agent(log.path, other.path, config={"discovery": {"inotify": False, "poll_interval": "50ms"}},
                      unprivileged=True)
    for polls in range(1, 4):  # without inotify, each pause shows that the agent has polled again
        other.pause()
        scrape = agent.wait_for_pauses(polls, jvm="other")
    assert scrape.value("gclog_source_up", jvm="gc") == 0
    [message] = [line for line in agent.complaints() if str(log.path) in line]
    assert "permission denied" in message.lower()

    log.path.chmod(0o644)
    agent.wait_for("gclog_source_up", 1, jvm="gc")
    log.pause()
    agent.wait_for_pauses(1, jvm="gc")


def test_a_half_written_line_is_held(lab, log):
    agent = lab.agent(log.path)
    log.start_jvm()
    first = log.decorate("gc", f"GC(0) Pause {YOUNG} 60M->20M(128M) 1.000ms")
    second = log.decorate("gc", f"GC(1) Pause {YOUNG} 60M->20M(128M) 25.000ms")
    cut = second.index("5.000ms")
    log.append(first + second[:cut])
    agent.wait_for_pauses(1)
    log.append(second[cut:])
    scrape = agent.wait_for_pauses(2)
    assert scrape.value("gclog_pause_seconds_sum") == pytest.approx(0.026)
    assert scrape.value("gclog_lost_events_total") == 0


def test_counters_run_on_when_a_real_jvm_restarts_with_another_collector(lab, logs):
    agent = lab.agent(logs / "gc.log")
    pauses = 0
    for restarts, collector in enumerate(["g1", "parallel"]):
        reference = ReferenceLog(lab.folder / f"{collector}.log")
        flags = [*for_file(UNIFIED["recommended"], logs / "gc.log"), reference.flag]
        lab.jvm(flags, "steady pace=0 collections=10", collector=collector).finish()
        pauses += reference.pauses
        scrape = agent.wait_for_pauses(pauses)
        assert scrape.value("gclog_jvm_restarts_total") == restarts
        assert scrape.label_values("gclog_jvm_info", "collector") == {collector}


def test_system_gc_in_a_running_jvm_is_an_explicit_full_gc(lab, logs):
    agent = lab.agent(logs / "gc.log")
    jvm = lab.jvm(for_file(UNIFIED["recommended"], logs / "gc.log"), "steady pace=10")
    jvm.system_gc()
    agent.wait_for("gclog_full_gcs_total", 1, trigger="explicit")
    jvm.finish()


def test_names_labels_and_buckets_come_from_the_configuration(lab, log):
    agent = lab.agent(config={
        "sources": [{"path": str(log.path), "name": "shop", "labels": {"team": 'a "quoted" \\ name'}}],
        "labels": {"env": "test"},
        "metrics": {"pause_buckets": [0.07, 1]},
    })
    log.start_jvm().pause(70)
    scrape = agent.wait_for_pauses(1, jvm="shop", team='a "quoted" \\ name', env="test")
    buckets = scrape.select("gclog_pause_seconds_bucket", kind="young")
    assert {bucket.labels["le"]: bucket.value for bucket in buckets} == {"0.07": 1, "1": 1, "+Inf": 1}


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
def test_a_signal_ends_it_cleanly(lab, log, signal_number):
    log.start_jvm()
    agent = lab.agent(log.path)
    assert agent.stop(signal_number) == 0
    assert agent.complaints() == []


def test_sigterm_drains_the_log_for_a_last_scrape(lab, log):
    log.start_jvm()
    # Nothing but the shutdown will make this agent read again.
    agent = lab.agent(log.path, config={"discovery": {"inotify": False, "poll_interval": "1h"},
                                        "web": {"last_scrape_wait": "5m"}})
    for _ in range(100):
        log.pause()
    said = agent.output
    agent.popen.terminate()
    wait_until(lambda: agent.output != said, "the agent to announce its shutdown")
    agent.wait_for_pauses(100)
    assert agent.wait() == 0
