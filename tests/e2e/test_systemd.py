"""The unit under systemd-analyze, and the notify protocol against a socket of the test's own."""
import os
import signal
import socket
import subprocess
import time

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.installation import shell
from tests.e2e.harness.waiting import TIMEOUT_SECONDS
from tests.workload.java import ROOT


@pytest.fixture
def unit(tmp_path):
    path = tmp_path / "gctail.service"
    path.write_text((ROOT / "systemd/gctail.service.in").read_text()
                    .replace("@bindir@/gctail", str(gctail.BINARY)).replace("@sysconfdir@", "/etc"))
    return path


def test_the_unit_verifies_without_a_remark(unit):
    done = subprocess.run(["systemd-analyze", "verify", "--man=no", "--recursive-errors=no", unit],
                          capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


@pytest.mark.parametrize("addition", [
    "",
    "SupplementaryGroups=adm",
    "CapabilityBoundingSet=CAP_DAC_READ_SEARCH\nAmbientCapabilities=CAP_DAC_READ_SEARCH",
], ids=["as shipped", "group", "capability"])
def test_exposure_is_at_most_2_with_either_way_to_read_private_logs(unit, addition):
    assert all(line in (ROOT / "docs/deployment.md").read_text() for line in addition.replace("adm", "").splitlines())
    unit.write_text(f"{unit.read_text()}\n[Service]\n{addition}\n")
    assert "Overall exposure level" in shell("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)


class Manager:
    def __init__(self, listener, name):
        self._listener = listener
        self._name = name

    def environment(self, **more):
        return os.environ | {"NOTIFY_SOCKET": self._name} | more

    def receive(self):
        return dict(line.split("=", 1) for line in self._listener.recv(4096).decode().splitlines())


@pytest.fixture(params=["path", "abstract"])
def manager(request, lab):
    path = str(lab.folder / "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(path if request.param == "path" else "\0" + path)
        listener.settimeout(TIMEOUT_SECONDS)
        yield Manager(listener, path if request.param == "path" else "@" + path)


def test_start_reload_and_stop_are_announced(lab, log, manager):
    agent = lab.agent(config={"sources": [str(log.path)]}, env=manager.environment())
    assert manager.receive() == {"READY": "1"}
    for config in [{"sources": [f"renamed={log.path}"]}, {"no_such_key": 1}]:  # a refused reload must end too
        lab.write_config(config)
        before = time.monotonic_ns() // 1000
        agent.popen.send_signal(signal.SIGHUP)
        reloading = manager.receive()
        assert reloading["RELOADING"] == "1"
        assert before <= int(reloading["MONOTONIC_USEC"]) <= time.monotonic_ns() // 1000
        assert manager.receive() == {"READY": "1"}
        assert agent.scrape().label_values("gclog_source_up", "jvm") == {"renamed"}
    assert agent.stop() == 0
    assert manager.receive() == {"STOPPING": "1"}


def test_the_watchdog_is_fed_again_and_again(lab, log, manager):
    lab.agent(log.path, env=manager.environment(WATCHDOG_USEC="100000"))
    assert [manager.receive() for _ in range(4)] == [{"READY": "1"}] + [{"WATCHDOG": "1"}] * 3


def test_the_watchdog_of_another_process_is_left_alone(lab, log, manager):
    agent = lab.agent(log.path, env=manager.environment(WATCHDOG_USEC="100000", WATCHDOG_PID=str(os.getpid())))
    assert agent.stop() == 0
    assert [manager.receive(), manager.receive()] == [{"READY": "1"}, {"STOPPING": "1"}]
