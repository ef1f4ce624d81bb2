"""`gctail --discover` finds real JVMs and their logs, and counts exactly."""
import os
import re
import shlex
import signal
import sys

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.jvm import ReferenceLog, log_flags
from tests.e2e.harness.waiting import wait_until
from tests.workload.java import DEBIAN_JDK


def wait_for_some_pauses(agent, **labels):
    wait_until(lambda: (agent.scrape().value("gclog_pause_seconds_count", **labels) or 0) >= 3, "some pauses")


def legacy_pauses(path):
    return path.read_text().count("[Times: ")


@pytest.mark.parametrize("jdk", [8, 17, 25])
def test_a_new_jvm_counts_from_its_first_line_and_keeps_its_series_through_a_restart(machine, logs, jdk):
    def run(number):
        reference = ReferenceLog(machine.lab.folder / f"reference{number}.log")
        flags = [*log_flags(jdk, logs / "gc.log"), *([] if jdk == 8 else [reference.flag])]
        jvm = machine.jvm(machine.java(flags, jdk=jdk, collector="serial" if jdk == 8 else "g1"))
        return jvm, lambda: legacy_pauses(logs / "gc.log") if jdk == 8 else reference.pauses

    unseen, _ = run(0)
    wait_until(lambda: any(re.search("Times|Pause", log.read_text()) for log in logs.iterdir()), "an earlier run")
    unseen.finish()

    agent = machine.agent()
    total = 0
    for number in (1, 2):
        jvm, pauses = run(number)
        wait_until(lambda: agent.output.count("found a JVM") == number, "the JVM to be found")
        agent.wait_for("gclog_jvm_up", 1, jvm="Workload")
        jvm.finish()
        total += pauses()
        agent.wait_for("gclog_jvm_up", 0)
        scrape = agent.wait_for_pauses(total)
        assert scrape.value("gclog_jvm_exits_total") == scrape.value("gclog_jvm_exits_total", reason="clean") == number
        assert scrape.value("gclog_jvm_restarts_total") == number - 1
    assert scrape.label_values("gclog_jvm_up", "jvm") == {"Workload"} and agent.complaints() == []


def test_what_a_jvm_logged_before_the_agent_is_history_and_what_follows_survives_a_kill(machine, logs):
    reference = ReferenceLog(machine.lab.folder / "reference.log")
    jvm = machine.jvm(machine.java([f"-Xlog:gc*:file={logs}/gc.log::filecount=50,filesize=10k", reference.flag]))
    wait_until(lambda: reference.path.exists() and reference.pauses >= 5, "some history")
    jvm.send(signal.SIGSTOP)
    state = ("--state.dir", machine.lab.folder / "state")
    agent = machine.agent(*state)
    assert agent.wait_for("gclog_jvm_suspended", 1).value("gclog_pause_seconds_count") == 0
    history = len(gctail.events(*logs.iterdir(), only="pause"))
    wait_until(lambda: agent.scrape().value("gclog_jvm_suspended_seconds") > 0, "the suspension to last")
    jvm.send(signal.SIGCONT)
    assert agent.wait_for("gclog_jvm_suspended", 0).value("gclog_jvm_suspended_seconds") == 0
    wait_for_some_pauses(agent)

    agent.stop(signal.SIGKILL)
    seen = reference.pauses
    wait_until(lambda: reference.pauses > seen + 10, "pauses while the agent is down")
    agent = machine.agent(*state)
    agent.wait_for("gclog_jvm_up", 1)
    agent.stop(signal.SIGKILL)
    jvm.finish()
    agent = machine.agent(*state)
    agent.wait_for("gclog_jvm_up", 0)
    scrape = agent.wait_for_pauses(reference.pauses - history)
    assert scrape.value("gclog_jvm_exits_total") == scrape.value("gclog_jvm_exits_total", reason="clean") == 1
    assert scrape.value("gclog_lost_events_total") == scrape.value("gclog_jvm_restarts_total") == 0


def test_standard_output_counts_from_this_runs_start_in_a_file_that_earlier_runs_appended_to(machine, logs):
    with (logs / "out.txt").open("a") as output:
        assert machine.jvm(machine.java(["-Xlog:gc"], "steady pace=400 collections=5"), stdout=output).wait() == 0
        earlier = (logs / "out.txt").read_text().count(" Pause ")
        agent = machine.agent()
        jvm = machine.jvm(machine.java([]), stdout=output, env=os.environ | {"JDK_JAVA_OPTIONS": "-Xlog:gc"})
    wait_for_some_pauses(agent)
    jvm.kill()
    agent.wait_for("gclog_jvm_exits_total", 1, reason="abrupt")  # These flags log no exit, but the process shows it.
    scrape = agent.wait_for_pauses((logs / "out.txt").read_text().count(" Pause ") - earlier)
    assert scrape.value("gclog_jvm_exits_total") == 1 and scrape.value("gclog_jvm_restarts_total") == 0
    assert scrape.value("gclog_heap_max_bytes") == 64 << 20
    assert scrape.select("gclog_jvm_info")[0].labels["version"].startswith(f"{DEBIAN_JDK}.")


@pytest.mark.parametrize("source", ["shop={logs}/gc.log", "{logs}/{{jvm}}.log"])
def test_a_log_that_a_path_also_names_is_read_once(machine, logs, source):
    reference = ReferenceLog(machine.lab.folder / "reference.log")
    agent = machine.agent(source.format(logs=logs))
    jvm = machine.jvm(machine.java([*log_flags(17, logs / "gc.log"), reference.flag]))
    agent.wait_for("gclog_jvm_suspended", 0)
    jvm.kill()
    agent.wait_for("gclog_jvm_exits_total", 1, reason="abrupt")
    scrape = agent.wait_for_pauses(reference.pauses)
    assert scrape.label_values("gclog_jvm_up", "jvm") == {"shop" if source.startswith("shop") else "gc"}


def in_container(machine, logs, number, jdk):
    """Every container logs to the same path, on a filesystem of its own."""
    reference = ReferenceLog(machine.lab.folder / f"reference{number}.log")
    command = machine.java([*log_flags(jdk, logs / "gc.log"), reference.flag], jdk=jdk)
    return machine.container(f"mount -t tmpfs none {logs}", command), reference


def test_logs_inside_containers_are_kept_apart_and_read_to_their_ends(machine, logs):
    agent = machine.agent()
    containers = [in_container(machine, logs, number, jdk) for number, jdk in enumerate([17, 17, 25])]
    agent.wait_for("gclog_jvm_up", 3)
    for jvm, _ in containers:
        jvm.finish()
    agent.wait_for("gclog_jvm_exits_total", 3, reason="clean")
    scrape = agent.wait_for_pauses(sum(reference.pauses for _, reference in containers))
    counts = [scrape.value("gclog_pause_seconds_count", jvm=name) for name in ("Workload", "Workload-2", "Workload-3")]
    assert sorted(counts) == sorted(reference.pauses for _, reference in containers)


def test_paths_through_the_roots_of_two_containers_are_two_logs(lab, machine, logs):
    containers = [in_container(machine, logs, number, 17) for number in range(2)]
    wait_until(lambda: all(reference.path.exists() for _, reference in containers), "the JVMs to start")
    agent = lab.agent("--from-start", *(f"jvm{number}=/proc/{jvm.pid}/root{logs}/gc.log"
                                        for number, (jvm, _) in enumerate(containers)))
    for number in range(2):
        wait_for_some_pauses(agent, jvm=f"jvm{number}")
    assert agent.complaints() == []


def test_a_pods_jvm_gets_its_labels_and_its_standard_output_is_read(machine, logs):
    pod, folder = "1c9f7d2e-5a44-4c0b-9d55-0e2f6a7b8c90", machine.lab.folder
    output = folder / f"log/pods/shop_web-0_{pod}/app/0.log"
    message = folder / f"kubelet/pods/{pod}/containers/app/4f2a"
    for path in (output, message, logs / "termination-log"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    machine.run("mount", "--bind", folder / "log", "/var/log")
    agent = machine.agent()
    # sed does the container runtime's part.
    runtime = f"sed -u 's/^/2026-03-12T09:41:07.123456789Z stdout F /' >> {output}"
    jvm = machine.container(f"mount --bind {message} {logs}/termination-log",
                            ["sh", "-c", f"{shlex.join(machine.java(['-Xlog:gc*'], jdk=25))} | {runtime}"])
    labels = {"jvm": "app", "namespace": "shop", "pod": "web-0", "container": "app"}
    wait_for_some_pauses(agent, **labels)
    jvm.finish()
    agent.wait_for("gclog_jvm_exits_total", 1, reason="clean", **labels)
    agent.wait_for_pauses(len(gctail.events(output, only="pause")), **labels)


def test_an_out_of_memory_error_is_the_reason_of_an_exit(machine, logs):
    agent = machine.agent()
    command = machine.java([*log_flags(17, logs / "gc.log"), "-XX:+ExitOnOutOfMemoryError"])
    jvm = machine.jvm([*command[:command.index("Workload")], "Grow", "0"])
    agent.wait_for("gclog_jvm_up", 1, jvm="Grow")
    jvm.popen.stdin.close()
    assert agent.wait_for("gclog_jvm_up", 0).value("gclog_jvm_exits_total", reason="out_of_memory") == 1


def test_runs_that_die_before_their_first_line_are_each_counted(machine, logs):
    agent = machine.agent()
    for run in (1, 2, 3):
        with (logs / "out.txt").open("a") as output:
            jvm = machine.jvm(machine.idle(["-XX:+PrintGCDetails"], jdk=8), stdout=output)
        if run == 1:
            jvm.collect()
            agent.wait_for_pauses(1)
        agent.wait_for("gclog_jvm_up", 1)
        jvm.kill()
        scrape = agent.wait_for("gclog_jvm_exits_total", run, reason="abrupt")
    assert scrape.value("gclog_jvm_restarts_total") == 2


def test_jvms_that_share_a_log_keep_their_own_names_and_exits(machine, logs):
    agent = machine.agent()
    with (logs / "out.txt").open("a") as output:
        first = machine.jvm(machine.idle(["-Xlog:gc"]), stdout=output)
        agent.wait_for("gclog_source_up", 1, jvm="Grow")
        second = machine.jvm(machine.idle(["-Xlog:gc"], "Workload"), stdout=output)
    assert agent.wait_for("gclog_jvm_logging", 0, jvm="Workload").value("gclog_jvm_exits_total") == 0
    first.kill()
    scrape = agent.wait_for("gclog_jvm_logging", 1, jvm="Workload")
    assert scrape.value("gclog_jvm_up", jvm="Grow") == 0 and scrape.value("gclog_jvm_up", jvm="Workload") == 1
    second.kill()
    assert agent.wait_for("gclog_jvm_up", 0).value("gclog_jvm_exits_total", reason="abrupt") == 2


def test_a_restart_with_a_new_log_while_the_agent_is_down_loses_nothing_and_nor_does_a_reload(machine, logs):
    state, command = ("--state.dir", machine.lab.folder / "state"), machine.idle(log_flags(17, logs / "gc-%p.log"))
    agent = machine.agent(*state)
    jvm = machine.jvm(command)
    jvm.collect()
    agent.wait_for_pauses(1)
    agent.stop()
    jvm.collect()
    wait_until(lambda: len(gctail.events(*logs.iterdir(), only="pause")) == 2, "the second pause")
    jvm.stop()
    jvm = machine.jvm(command)
    jvm.collect()

    agent = machine.agent(*state, config={"labels": {"zone": "a"}})
    agent.wait_for_pauses(3)
    machine.lab.write_config({"labels": {"zone": "b"}})
    agent.send(signal.SIGHUP)
    jvm.collect()
    scrape = agent.wait_for_pauses(4, jvm="Grow", zone="b")
    assert scrape.value("gclog_jvm_exits_total") == scrape.value("gclog_jvm_exits_total", reason="clean") == 1
    assert scrape.value("gclog_jvm_up") == scrape.value("gclog_jvm_restarts_total") == 1


@pytest.mark.parametrize("absence", [signal.SIGSTOP, signal.SIGTERM])
def test_a_jvm_that_gets_the_pid_of_an_ended_one_is_another_jvm(machine, logs, absence):
    state = ("--state.dir", machine.lab.folder / "state")
    agent = machine.agent(*state)
    first = machine.jvm(machine.idle(log_flags(17, logs / "first.log")))
    first.collect()
    agent.wait_for_pauses(1, jvm="Grow")
    pid = machine.ps(1)[0]["pid"]

    agent.send(absence)
    if absence == signal.SIGTERM:
        agent.wait()
    first.kill()
    machine.give_out_next(pid)
    second = machine.jvm(machine.idle(log_flags(17, logs / "second.log"), "Workload"))
    second.system_gc()
    wait_until(lambda: any("Pause Full" in log.read_text() for log in logs.glob("second.log")), "a collection")
    assert machine.ps(1)[0]["pid"] == pid
    if absence == signal.SIGTERM:
        agent = machine.agent(*state)
    else:
        agent.send(signal.SIGCONT)

    scrape = agent.wait_for("gclog_full_gcs_total", 1, jvm="Workload")
    assert scrape.value("gclog_jvm_up", jvm="Workload") == 1 and scrape.value("gclog_jvm_up", jvm="Grow") == 0
    assert scrape.value("gclog_jvm_exits_total") == scrape.value("gclog_jvm_exits_total", jvm="Grow") == 1
    assert scrape.value("gclog_pause_seconds_count", jvm="Grow") == 1


def test_a_program_with_many_threads_that_turns_into_a_jvm_is_found(machine):
    launcher = machine.jvm([sys.executable, "-c", """
import os, sys, threading
for _ in range(9):
    threading.Thread(target=threading.Event().wait).start()
print("waiting", flush=True)
os.read(0, 1)
os.execv(sys.argv[1], sys.argv[1:])
""", *machine.idle([])])
    launcher.wait_for_output("waiting")
    agent = machine.agent()
    assert agent.scrape().value("gclog_jvm_up") is None
    launcher.collect()
    agent.wait_for("gclog_jvm_up", 1, jvm="Grow")


def test_a_jvm_that_loses_its_place_at_a_restart_of_the_agent_has_not_exited(machine):
    state = ("--state.dir", machine.lab.folder / "state")
    for _ in range(2):
        machine.jvm(machine.idle([]))
    agent = machine.agent(*state)
    agent.wait_for("gclog_jvm_up", 2)
    agent.stop()
    scrape = machine.agent(*state, config={"limits": {"max_sources": 2}}).wait_for("gclog_jvm_up", 1)
    assert len(scrape.select("gclog_jvm_up")) == 1 and scrape.value("gclog_jvm_exits_total") == 0


def test_an_ended_jvm_loses_its_series_after_the_grace(machine):
    agent = machine.agent(config={"discovery": {"ended_grace": "0"}})
    jvm = machine.jvm(machine.java([]))
    agent.wait_for("gclog_jvm_up", 1)
    jvm.finish()
    agent.wait_for("gclog_jvm_up", None)
