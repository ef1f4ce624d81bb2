"""The agent does its work where new system calls are missing, and trusts no process more for it."""
import signal
import subprocess

import pytest

from tests.e2e.harness import gctail, old_kernel
from tests.e2e.harness.installation import ON_LOOPBACK, is_static, start_agent
from tests.e2e.harness.machine import needs_root

OLD_KERNEL = old_kernel.wrapper("ENOSYS")


@pytest.fixture(params=["ENOSYS", "EPERM"])
def restricted(request):
    """An old kernel gives the first error, and an old sandbox the second."""
    if request.param == "EPERM" and not is_static(gctail.BINARY):
        pytest.skip("the system's own glibc cannot start a thread in such a sandbox")
    return old_kernel.wrapper(request.param)


def test_the_filter_refuses_a_new_call():
    done = subprocess.run([*OLD_KERNEL, OLD_KERNEL[0], "-c", "import os; os.pidfd_open(1)"], capture_output=True)
    assert b"Function not implemented" in done.stderr


def test_counts_are_exact_through_rotations_a_kill_and_an_upgrade_of_the_kernel(restricted, lab, log):
    def rotate(number):
        log.pause()
        log.path.rename(f"{log.path}.{number}")
        for _ in range(19):  # A file that gains a birth time is known by its content, so it must not be tiny.
            log.pause()

    command = [gctail.BINARY, ON_LOOPBACK, f"--state.dir={lab.folder}/state", log.start_jvm().path]
    agent = start_agent(lab, [*restricted, *command])
    rotate(0)
    agent.wait_for_pauses(20)
    assert agent.complaints() == []
    agent.stop(signal.SIGKILL)
    rotate(1)
    agent = start_agent(lab, [*restricted, *command])
    agent.wait_for_pauses(40)
    assert agent.stop() == 0

    log.pause()
    assert start_agent(lab, command).wait_for_pauses(41).value("gclog_lost_events_total") == 0


def test_discovery_counts_pauses_and_notices_a_kill(restricted, machine, logs):
    jvm = machine.jvm(machine.java([f"-Xlog:gc*:file={logs}/gc.log"], "steady pace=1 live=1"))
    machine.ps(1, restricted, with_log=1)
    agent = machine.agent(rights=restricted)
    jvm.system_gc()
    agent.wait_for("gclog_full_gcs_total", 1)
    jvm.kill()
    assert agent.wait_for("gclog_jvm_up", 0).value("gclog_jvm_exits_total", reason="abrupt") == 1


@needs_root
def test_mounts_in_a_user_namespace_of_unknown_owner_make_no_pod(machine, logs):
    machine.forged_pod(logs)
    [listed] = machine.ps(1, OLD_KERNEL)
    assert listed["name"] == "Workload" and "container" not in listed
