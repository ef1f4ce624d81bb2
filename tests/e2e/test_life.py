"""From a path alone, with no sight of the process, the agent knows when a real JVM ends, and how."""
import re
import signal
import subprocess

import pytest

from tests.e2e.harness.jvm import ReferenceLog, log_flags
from tests.e2e.harness.process import Process
from tests.e2e.harness.prometheus import find_tool
from tests.e2e.harness.waiting import wait_until
from tests.workload import java


def logging_flags(jdk, path):
    """Each log rotates many times a second."""
    if jdk == 8:
        return [f"-Xloggc:{path}", "-XX:+PrintGCDetails", "-XX:+UseGCLogFileRotation", "-XX:NumberOfGCLogFiles=20",
                "-XX:GCLogFileSize=8K"]
    return [f"-Xlog:gc*:file={path}::filecount=20,filesize=8k"]


def exits(scrape):
    return {sample.labels["reason"]: sample.value for sample in scrape.select("gclog_jvm_exits_total") if sample.value}


def wait_for_more_pauses(agent, count):
    target = (agent.scrape().value("gclog_pause_seconds_count") or 0) + count
    wait_until(lambda: (agent.scrape().value("gclog_pause_seconds_count") or 0) >= target, "more pauses")


@pytest.mark.parametrize("jdk", [8, 17, 25])
def test_rotations_are_no_exits_and_each_end_is_counted_once(lab, logs, jdk):
    arguments = (logs / "gc.log", "--state.dir", lab.folder / "state")
    agent = lab.agent(*arguments)
    assert agent.scrape().value("gclog_jvm_up") is None

    jvm = lab.jvm(logging_flags(jdk, logs / "gc.log"), "steady pace=300", jdk)
    wait_until(lambda: len(list(logs.iterdir())) >= 3, "the log to rotate")
    assert exits(agent.wait_for("gclog_jvm_up", 1)) == {}
    jvm.finish()
    assert exits(agent.wait_for("gclog_jvm_up", 0)) == {"clean": 1}

    jvm = lab.jvm(logging_flags(jdk, logs / "gc.log"), "steady pace=100", jdk)
    agent.wait_for("gclog_jvm_up", 1)
    wait_for_more_pauses(agent, 3)
    jvm.kill()
    before = agent.wait_for("gclog_jvm_up", 0)
    assert exits(before) == {"clean": 1, "abrupt": 1}

    agent.stop(signal.SIGKILL)
    after = lab.agent(*arguments).scrape()
    for name in ("gclog_jvm_up", "gclog_jvm_exits_total", "gclog_jvm_last_exit_timestamp_seconds",
                 "gclog_pause_seconds_count"):
        assert after.select(name) == before.select(name)


def test_flags_that_log_no_exit_leave_its_reason_unknown(lab, logs):
    agent = lab.agent(logs / "gc.log")
    jvm = lab.jvm([f"-Xlog:gc:file={logs}/gc.log"], "steady pace=200")
    wait_for_more_pauses(agent, 3)
    jvm.finish()
    assert exits(agent.wait_for("gclog_jvm_up", 0)) == {"unknown": 1}


def test_an_exit_whose_summary_was_written_over_while_the_agent_was_down_is_not_called_abrupt(lab, logs):
    arguments = (logs / "gc.log", "--state.dir", lab.folder / "state")
    agent = lab.agent(*arguments)
    jvm = lab.jvm(log_flags(8, logs / "gc.log"), "steady pace=200", 8)
    wait_for_more_pauses(agent, 3)
    agent.stop()
    jvm.finish()
    lab.jvm(log_flags(8, logs / "gc.log"), "steady pace=200", 8)
    wait_until(lambda: re.fullmatch(r"(?s)(?!.*\nHeap\n).*Times.*", (logs / "gc.log").read_text()), "the next run")
    assert exits(lab.agent(*arguments).wait_for("gclog_jvm_restarts_total", 1)) == {"unknown": 1}


@pytest.mark.parametrize("flags", [[], ["-XX:+ExitOnOutOfMemoryError"]])
@pytest.mark.parametrize(("jdk", "collector"), [(8, "parallel"), (21, "serial"), (25, "g1")])
def test_an_array_that_outgrows_a_heap_with_room_is_an_out_of_memory_exit(lab, logs, jdk, collector, flags):
    agent = lab.agent(logs / "gc.log")
    command = java.workload_command(jdk, collector, [*log_flags(jdk, logs / "gc.log"), *flags], [], "Outgrow")
    assert lab.start(Process, command).wait() != 0
    assert exits(agent.wait_for("gclog_jvm_up", 0)) == {"out_of_memory": 1}


def test_a_jvm_that_was_killed_in_a_pause_is_not_frozen(lab, log):
    agent = lab.agent(log.start_jvm().path)
    with log.path.open("a", buffering=1) as writer:
        log.append = writer.write
        log.pause()
        log.begin_pause()
        wait_until(lambda: agent.scrape().value("gclog_pause_in_progress_seconds"), "the pause to show")
    scrape = agent.wait_for("gclog_jvm_up", 0)
    assert scrape.value("gclog_pause_in_progress_seconds") == 0 and scrape.value("gclog_pause_seconds_count") == 1


@pytest.mark.parametrize("mode", ["copytruncate", "create"])
def test_logrotate_and_touch_do_not_end_an_idle_jvm(lab, logs, mode):
    reference = ReferenceLog(lab.folder / "reference.log")
    agent = lab.agent(f"idle={logs}/gc.log", f"clock={logs}/clock.log")
    jvm = lab.jvm([f"-Xlog:gc*:file={logs}/gc.log::filecount=0", reference.flag], "steady pace=1 live=1")
    jvm.system_gc()
    wait_for_more_pauses(agent, 1)
    jvm.send(signal.SIGSTOP)
    (lab.folder / "logrotate.conf").write_text(f"{logs}/gc.log {{\nrotate 3\n{mode}\n}}\n")
    subprocess.run([find_tool("logrotate"), "-f", "-s", "status", "logrotate.conf"], cwd=lab.folder, check=True)
    agent.scrape()
    subprocess.run(["touch", logs / "gc.log"], check=True)

    # Once the agent has judged a later close, it has judged these too.
    clock = lab.jvm([f"-Xlog:gc:file={logs}/clock.log"], "steady pace=200")
    wait_until(lambda: agent.scrape().value("gclog_jvm_up", jvm="clock"), "the second JVM")
    clock.kill()
    assert agent.wait_for("gclog_jvm_up", 0, jvm="clock").value("gclog_jvm_up", jvm="idle") == 1
    jvm.kill()
    assert agent.wait_for("gclog_jvm_up", 0, jvm="idle").value("gclog_jvm_exits_total", jvm="idle") == 1
