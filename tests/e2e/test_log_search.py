"""Discovery tells a JVM's GC log, and the JVM's own lines in it, from whatever else the JVM has open."""
import os
import re
import signal

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.jvm import log_flags
from tests.e2e.harness.waiting import wait_until
from tests.workload import java

WITH_BANNER = ["sh", "-c", 'echo Starting; exec "$@"', "sh"]
NO_IDLE_SAFEPOINTS = ["-XX:+UnlockDiagnosticVMOptions", "-XX:GuaranteedSafepointInterval=0"]


def collect(jvm, log, times):
    """Makes an idle JVM collect, and waits until `log` shows it."""
    def count():
        return len(gctail.events(log, only="pause")) if log.exists() and b"Full" in log.read_bytes() else 0

    expected = count() + times
    jvm.collect(times)
    wait_until(lambda: count() == expected, "the collections to be logged")


def wait_for_another_look(machine, agent):
    """By the time that a second JVM is found, the first has been looked at again and its log has been read."""
    machine.jvm(machine.idle([], "Workload"))
    return agent.wait_for("gclog_jvm_up", 2)


def appending(machine, output, flags, jdk=17):
    with output.open("a") as file:
        return machine.jvm([*WITH_BANNER, *machine.idle(flags, jdk=jdk)], stdout=file)


def output_of_earlier_run(machine, logs, flags, end, jdk=17):
    output = logs / "nohup.out"
    jvm = appending(machine, output, flags, jdk)
    collect(jvm, output, 10)
    wait_until(lambda: machine.age_of(jvm) > 1.5, "the run to be clearly older than the next")
    getattr(jvm, end)()
    return output


@pytest.mark.parametrize(("flags", "end"), [
    (["-XX:+PrintGCDetails"], "stop"),
    (["-XX:+PrintGCDetails", "-XX:+PrintGCDateStamps", "-XX:-UsePerfData"], "kill"),
    (["-verbose:gc"], "kill"),
    (["-verbose:gc", "-XX:-UsePerfData"], "kill"),
], ids=["exit summary", "dates", "counters", "no clue"])
def test_an_earlier_run_in_standard_output_is_not_counted_though_no_line_shows_a_start(machine, logs, flags, end):
    output = output_of_earlier_run(machine, logs, flags, end, jdk=8)
    agent = machine.agent()
    jvm = appending(machine, output, flags, jdk=8)
    agent.wait_for("gclog_jvm_up", 1)
    collect(jvm, output, 3)
    scrape = agent.wait_for_pauses(3)
    assert scrape.value("gclog_jvm_exits_total") == scrape.value("gclog_jvm_restarts_total") == 0
    jvm.kill()
    assert agent.wait_for("gclog_jvm_up", 0).value("gclog_jvm_exits_total") == 1


def test_restarts_that_append_to_one_standard_output_are_each_counted_once(machine, logs):
    agent = machine.agent()
    for run in (1, 2, 3):
        jvm = appending(machine, logs / "nohup.out", ["-XX:+PrintGCDetails", "-XX:+PrintGCTimeStamps"], jdk=8)
        agent.wait_for("gclog_jvm_up", 1)
        collect(jvm, logs / "nohup.out", 2)
        agent.wait_for_pauses(2 * run)
        jvm.stop()
        scrape = agent.wait_for("gclog_jvm_up", 0)
        assert scrape.value("gclog_jvm_exits_total") == scrape.value("gclog_jvm_exits_total", reason="clean") == run
        assert scrape.value("gclog_jvm_restarts_total") == run - 1


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_an_earlier_runs_lines_in_standard_output_do_not_hide_the_real_log(machine, logs, end):
    output = output_of_earlier_run(machine, logs, ["-Xlog:gc*"], end)
    agent = machine.agent()
    jvm = appending(machine, output, [f"-Xlog:gc:file={logs}/app.log"])
    collect(jvm, logs / "app.log", 3)
    assert agent.wait_for_pauses(3).value("gclog_jvm_exits_total") == 0
    assert machine.ps(1)[0]["log"].endswith("/app.log")


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_an_earlier_runs_lines_in_standard_output_do_not_pass_for_a_log(machine, logs, end):
    output = output_of_earlier_run(machine, logs, ["-Xlog:gc*"], end)
    agent = machine.agent()
    jvm = appending(machine, output, [])
    assert not agent.wait_for("gclog_jvm_up", 1).value("gclog_pause_seconds_count")
    jvm.collect(9)
    assert agent.wait_for("gclog_perf_collections_total", 9).value("gclog_jvm_logging") == 0


@pytest.mark.parametrize("agent_is_down", [False, True])
def test_an_earlier_runs_flags_do_not_make_an_orderly_exit_abrupt(machine, logs, agent_is_down):
    state = ("--state.dir", machine.lab.folder / "state")
    output = output_of_earlier_run(machine, logs, ["-Xlog:gc*"], "kill")
    agent = machine.agent(*state)
    jvm = appending(machine, output, [])
    agent.wait_for("gclog_jvm_up", 1)
    wait_for_another_look(machine, agent)
    if agent_is_down:
        agent.stop()
    jvm.stop()
    if agent_is_down:
        agent = machine.agent(*state)
    scrape = agent.wait_for("gclog_jvm_exits_total", 1)
    assert scrape.value("gclog_jvm_exits_total", reason="unknown") == 1


def presumed_log(machine, logs):
    """Starts a JVM that logs to a file which is older than itself, and has collected once."""
    output = output_of_earlier_run(machine, logs, ["-Xlog:gc*"], "stop")
    jvm = appending(machine, output, ["-Xlog:gc*"])
    collect(jvm, output, 1)
    return jvm, output


def test_a_presumed_log_that_is_moved_aside_is_not_counted_again(machine, logs):
    jvm, output = presumed_log(machine, logs)
    agent = machine.agent()
    output.rename(logs / "nohup.out.1")
    output.touch()
    jvm.collect(2)
    agent.wait_for_pauses(2)
    wait_for_another_look(machine, agent)
    jvm.stop()
    assert agent.wait_for("gclog_jvm_exits_total", 1, reason="clean").value("gclog_pause_seconds_count") == 2


def test_a_flood_of_other_lines_does_not_disprove_a_presumed_log(machine, logs):
    jvm, output = presumed_log(machine, logs)
    agent = machine.agent()
    agent.send(signal.SIGSTOP)
    collect(jvm, output, 10)
    with output.open("a") as file:
        file.write("A request was served.\n" * 100_000)
    agent.send(signal.SIGCONT)
    wait_for_another_look(machine, agent)
    assert agent.wait_for_pauses(10).value("gclog_jvm_logging", jvm="Grow") == 1


@pytest.mark.parametrize("is_proven", [True, False])
def test_a_log_that_is_moved_aside_while_the_agent_is_down_goes_on_where_it_was(machine, logs, is_proven):
    state = ("--state.dir", machine.lab.folder / "state")
    jvm, output = presumed_log(machine, logs)
    agent = machine.agent(*state)
    agent.wait_for("gclog_jvm_logging", 1)
    if is_proven:
        jvm.collect(2)
        agent.wait_for_pauses(2)
        wait_for_another_look(machine, agent)
    agent.stop()
    archive = output.rename(logs / "nohup.out.1")
    output.touch()
    collect(jvm, archive, 3)
    agent = machine.agent(*state)
    jvm.stop()
    scrape = agent.wait_for("gclog_jvm_exits_total", 1, reason="clean")
    assert scrape.value("gclog_pause_seconds_count") == (5 if is_proven else 3)


def test_a_flood_of_other_lines_hides_no_first_pause(machine, logs):
    output = logs / "out.txt"
    agent = machine.agent()
    jvm = appending(machine, output, ["-verbose:gc"], jdk=8)
    agent.wait_for("gclog_jvm_logging", 0)
    agent.send(signal.SIGSTOP)
    with output.open("a") as file:
        file.write("A request was served.\n" * 100_000)
        file.flush()
        collect(jvm, output, 3)
        file.write("A request was served.\n" * 100_000)
    agent.send(signal.SIGCONT)
    wait_for_another_look(machine, agent)
    jvm.collect(1)
    agent.wait_for_pauses(4)


def test_a_presumed_log_in_the_checkpoint_does_not_hide_the_real_one(machine, logs):
    state = ("--state.dir", machine.lab.folder / "state")
    output = output_of_earlier_run(machine, logs, ["-verbose:gc"], "kill", jdk=8)
    jvm = appending(machine, output, [*log_flags(8, logs / "app.log"), "-XX:+PerfDisableSharedMem"], jdk=8)
    agent = machine.agent(*state)
    agent.wait_for("gclog_jvm_up", 1)
    agent.stop()
    collect(jvm, logs / "app.log", 3)
    machine.agent(*state).wait_for_pauses(3)


@pytest.mark.parametrize("flags", [[], ["-XX:-UsePerfData"]], ids=["counters", "no counters"])
@pytest.mark.parametrize("agent_comes_first", [True, False])
def test_an_earlier_runs_unfinished_pause_is_no_freeze(machine, logs, flags, agent_comes_first):
    output = output_of_earlier_run(machine, logs, ["-Xlog:gc*"], "kill")
    with output.open("a") as file:
        file.write("[0.900s][info][gc,start    ] GC(10) Pause Full (System.gc())\n")
    agent = machine.agent() if agent_comes_first else None
    jvm = appending(machine, output, flags)
    machine.ps(1, with_log=1)
    agent = agent or machine.agent()
    agent.wait_for("gclog_jvm_logging", 1)
    assert wait_for_another_look(machine, agent).value("gclog_pause_in_progress_seconds", jvm="Grow") == 0
    if not flags:  # Only the counters can disprove the log.
        jvm.collect(9)
        agent.wait_for("gclog_jvm_logging", 0, jvm="Grow")


def test_the_counters_show_a_freeze_while_the_log_is_presumed(machine, logs):
    jvm, output = presumed_log(machine, logs)

    def stop_in_a_pause():
        size = output.stat().st_size
        os.kill(jvm.pid, signal.SIGCONT)  # If nsenter were woken too, it could undo the next stop.
        jvm.collect(100)
        wait_until(lambda: output.stat().st_size > size, "a collection")
        jvm.send(signal.SIGSTOP)
        wait_until(jvm.is_frozen, "every thread to stop")
        return re.search(r"Phase [123]", output.read_text().splitlines()[-1])

    wait_until(stop_in_a_pause, "the JVM to be stopped in a pause")
    agent = machine.agent()
    wait_until(lambda: agent.scrape().value("gclog_pause_in_progress_seconds"), "the pause to show")


def wait_for_safepoints(agent, log):
    def logged_seconds():
        return sum(map(int, re.findall(r"Total: (\d+) ns", log.read_text()))) / 1e9

    wait_until(lambda: agent.scrape().value("gclog_safepoint_seconds_total") == pytest.approx(logged_seconds()),
               "every safepoint to be counted once")


def test_a_safepoint_log_that_is_named_like_a_gc_log_loses_no_line(machine, logs):
    agent = machine.agent()
    jvm = machine.jvm(machine.idle([f"-Xlog:gc:file={logs}/app.log", f"-Xlog:safepoint:file={logs}/gc-stw.log",
                                    *NO_IDLE_SAFEPOINTS]))
    agent.wait_for("gclog_jvm_up", 1)
    jvm.collect(12)
    agent.wait_for_pauses(12)
    wait_for_safepoints(agent, logs / "gc-stw.log")


@pytest.mark.parametrize("name", ["gc-stw.log", "stw.log"])
def test_safepoints_are_counted_once_when_a_presumed_log_gives_way(machine, logs, name):
    agent = machine.agent()
    with_empty_log = [] if "gc" in name else ["sh", "-c", f'exec "$@" 7>{logs}/gc.log', "sh"]
    jvm = machine.jvm([*with_empty_log, *machine.idle([f"-Xlog:safepoint:file={logs}/{name}", *NO_IDLE_SAFEPOINTS])])
    agent.wait_for("gclog_jvm_logging", 1)
    jvm.collect(2)
    wait_until(lambda: agent.scrape().value("gclog_safepoint_seconds_total"), "the first safepoints")
    machine.jcmd("VM.log", f"output=file={logs}/app.log", "what=gc*")
    collect(jvm, logs / "app.log", 3)
    agent.wait_for_pauses(3)
    wait_for_safepoints(agent, logs / name)


def test_a_log_that_is_still_empty_is_a_log(machine, logs):
    agent = machine.agent()
    jvm = machine.jvm(machine.idle(log_flags(8, logs / "gc.log"), jdk=8))
    assert agent.wait_for("gclog_jvm_up", 1).value("gclog_jvm_logging") == 1
    assert (logs / "gc.log").stat().st_size == 0 and machine.ps(1)[0]["log"].endswith("/gc.log")
    jvm.collect(2)
    assert agent.wait_for_pauses(2).value("gclog_jvm_restarts_total") == 0


def test_an_empty_file_that_is_only_named_like_a_log_is_given_up(machine, logs):
    agent = machine.agent()
    jvm = machine.jvm(["sh", "-c", f'exec "$@" 7>{logs}/gc.log', "sh", *machine.idle([])])
    agent.wait_for("gclog_jvm_up", 1)
    jvm.collect(9)
    assert agent.wait_for("gclog_perf_collections_total", 9).value("gclog_jvm_logging") == 0


@pytest.mark.parametrize("has_log", [True, False])
def test_a_log_that_jcmd_starts_while_the_agent_is_down_loses_no_pause(machine, logs, has_log):
    state = ("--state.dir", machine.lab.folder / "state")
    agent = machine.agent(*state)
    jvm = machine.jvm(machine.idle([f"-Xlog:gc:file={logs}/first.log"] if has_log else []))
    agent.wait_for("gclog_jvm_logging", int(has_log))
    agent.stop()
    machine.jcmd("VM.log", f"output=file={logs}/second.log", "what=gc*")
    collect(jvm, logs / "second.log", 4)
    assert machine.agent(*state).wait_for_pauses(4).value("gclog_lost_events_total") == 0


def test_numbered_logs_of_hotspot_are_not_one_ring(machine, logs):
    agent = machine.agent()
    for number in (1, 2):
        machine.jvm(machine.idle(log_flags(17, logs / f"gc.00{number}.log"))).collect(number)
        agent.wait_for("gclog_jvm_up", number)
    scrape = agent.wait_for_pauses(2, jvm="Grow-2")
    assert scrape.value("gclog_pause_seconds_count", jvm="Grow") == 1 and scrape.value("gclog_jvm_exits_total") == 0


def test_a_log_is_found_behind_many_other_files(machine, logs):
    others = [os.open(logs / f"part{number}", os.O_CREAT | os.O_WRONLY) for number in range(40)]
    machine.jvm(machine.idle([]), pass_fds=others)
    for descriptor in others:
        os.close(descriptor)
    assert "more than 32 files" in machine.ps(1)[0]["problem"]
    machine.jcmd("VM.log", f"output=file={logs}/gc.log", "what=gc*")
    assert machine.ps(1, with_log=1)[0]["log"].endswith("/gc.log")


def test_standard_output_that_is_also_open_for_reading_is_a_log(machine, logs):
    with (logs / "out.txt").open("w+") as output:
        machine.jvm(machine.idle(["-Xlog:gc"]), stdout=output)
    assert machine.ps(1, with_log=1)[0]["log"].endswith("/out.txt")


def test_ps_says_that_a_log_was_deleted_and_gives_no_command_that_would_be_refused(machine, logs):
    machine.jvm(machine.idle([*log_flags(17, logs / "gc.log"), "-XX:+DisableAttachMechanism"]))
    machine.ps(1, with_log=1)
    (logs / "gc.log").unlink()
    listed = wait_until(lambda: next((jvm for jvm in machine.ps(1) if "logging_command" not in jvm), None), "counters")
    assert listed["problem"].endswith("gc.log (deleted)") and "logging_flags" in listed


def test_a_program_that_runs_from_its_source_is_no_tool_of_the_jdk(machine, logs):
    (logs / "options").write_text("-Xmx64m")
    (logs / "Idle.java").write_text("class Idle { public static void main(String[] a) throws Exception {"
                                    "System.out.println(\"ready\"); System.in.read(); } }")
    machine.jvm([java.find_java(17), f"@{logs}/options", logs / "Idle.java"]).wait_for_output("ready")
    assert machine.ps(1)[0]["heap_max_bytes"] == 64 << 20
