"""An agent with rights gains nothing for the users whose JVMs it looks at, and says which rights it lacks."""
import os
import sys

from tests.e2e.harness.lab import NOBODY
from tests.e2e.harness.machine import AS_NOBODY, needs_root
from tests.e2e.harness.process import Process
from tests.e2e.harness.waiting import wait_until
from tests.e2e.harness.written_log import WrittenLog

CAPABILITIES = "+sys_ptrace,+dac_read_search"
WITH_CAPABILITIES = ["setpriv", "--reuid=12345", "--regid=12345", "--clear-groups", f"--inh-caps={CAPABILITIES}",
                     f"--ambient-caps={CAPABILITIES}"]
SECRET = "hunter2"


def jvm_of_nobody(machine, logs):
    os.chown(logs, NOBODY, NOBODY)
    logs.chmod(0o700)
    return machine.jvm([*AS_NOBODY, *machine.java([f"-Xlog:gc*:file={logs}/gc.log"], "steady pace=1 live=1")])


@needs_root
def test_two_capabilities_or_the_same_user_are_enough_and_ps_names_what_is_missing(machine, logs):
    jvm = jvm_of_nobody(machine, logs)
    for rights in (WITH_CAPABILITIES, AS_NOBODY):
        assert machine.ps(1, rights, with_log=1)[0]["log"].endswith(f"{logs}/gc.log")
        agent = machine.agent(rights=rights)
        jvm.system_gc()
        agent.wait_for("gclog_full_gcs_total", 1)

    no_rights = WITH_CAPABILITIES[:4]
    only_ptrace = [word.replace(",+dac_read_search", "") for word in WITH_CAPABILITIES]
    both = "CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH"
    for rights, missing in ((no_rights, both), (only_ptrace, "CAP_DAC_READ_SEARCH")):
        [listed] = machine.ps(1, rights)
        assert f"needs {missing}," in listed["problem"] and listed["name"] == "Workload"
        assert "log" not in listed and "logging_flags" not in listed
        agent = machine.agent(rights=rights)
        agent.wait_for_output(f"left out: gctail needs {missing},")
        assert agent.scrape().value("gclog_jvm_logging") is None


@needs_root
def test_no_link_leads_the_agent_to_a_file_that_the_jvms_user_cannot_read(machine, logs):
    private = WrittenLog(machine.lab.folder / "private.log").start_jvm()
    private.pause(777)
    private.path.chmod(0o600)
    jvm = jvm_of_nobody(machine, logs)
    machine.ps(1, with_log=1)
    agent = machine.agent("--from-start")
    agent.wait_for("gclog_source_up", 1)

    (logs / "gc.log.1").symlink_to(private.path)
    os.link(private.path, logs / "gc.log.2")
    (logs / "gc.log").rename(logs / "gc.log.0")
    (logs / "gc.log").symlink_to(private.path)
    private.pause(777)
    agent.wait_for_output("it is not a regular file")
    (logs / "gc.log").unlink()
    os.link(private.path, logs / "gc.log")
    agent.wait_for_output(f"will not read /proc/\\d+/root{logs}/gc.log")
    jvm.system_gc()
    assert agent.wait_for("gclog_full_gcs_total", 1).value("gclog_pause_max_seconds") < 0.777


@needs_root
def test_a_descriptor_that_root_has_handed_down_is_not_read(machine, logs):
    (logs / "out.txt").touch(0o600)
    with (logs / "out.txt").open("a") as output:
        machine.jvm([*AS_NOBODY, *machine.java(["-Xlog:gc"])], stdout=output)
    [listed] = machine.ps(1)
    assert "log" not in listed and "the JVM's own user could not open it" in listed["problem"]


@needs_root
def test_mounts_in_a_user_namespace_make_no_pod(machine, logs):
    machine.forged_pod(logs)
    [listed] = machine.ps(1)
    assert listed["name"] == "Workload" and "container" not in listed


def test_a_process_that_only_calls_itself_java_is_no_jvm(machine, log):
    log.start_jvm().pause()
    (machine.lab.folder / "java").symlink_to(sys.executable)
    script = ("import threading; [threading.Thread(target=threading.Event().wait).start() for _ in range(9)];"
              f"log = open('{log.path}', 'a'); print('ready', flush=True); threading.Event().wait()")
    machine.start(Process, [machine.lab.folder / "java", "-c", script]).wait_for_output("ready")
    machine.jvm(machine.java([]))
    assert [jvm["name"] for jvm in machine.ps(1)] == ["Workload"]
    assert machine.agent().wait_for("gclog_jvm_up", 1).label_values("gclog_jvm_up", "jvm") == {"Workload"}


def test_arguments_and_environment_reach_nothing(machine, logs):
    options = machine.lab.folder / "options"
    java, *words = machine.java([f"-Dpassword={SECRET}", f"-Xlog:gc*:file={logs}/gc.log"])
    options.write_text("\n".join(words))
    # The first word that is no option is an argument here, because the file names the main class.
    machine.jvm([java, f"@{options}", f"counts={machine.lab.folder}/{SECRET}"], env=os.environ | {"TOKEN": SECRET})
    machine.ps(1, with_log=1)
    state = machine.lab.folder / "state"
    agent = machine.agent("--state.dir", state, "--log.level=debug")
    scrape = agent.wait_for("gclog_jvm_up", 1, jvm="Workload")
    shown = [scrape.text, agent.request("/").text, agent.request("/?jvm=Workload").text, agent.output,
             machine.ps_output("json"), machine.ps_output("text"), (state / "checkpoint.jsonl").read_text()]
    assert all("Workload" in text and SECRET not in text for text in shown)


@needs_root
def test_one_user_cannot_take_every_place(machine):
    for _ in range(4):
        machine.jvm([*AS_NOBODY, *machine.java([], "steady pace=1 live=1")])
    machine.ps(4)
    agent = machine.agent(config={"limits": {"max_sources": 4}})
    assert agent.wait_for("gclog_jvm_up", 2).value("gctail_limit_reached", limit="max_sources") == 1
    machine.jvm(machine.java([]))
    wait_until(lambda: agent.scrape().value("gclog_jvm_up") == 3, "root's JVM to get a place")
