"""When inotify cannot be had, or cannot keep up, the agent polls and says so."""
import signal
from pathlib import Path

import pytest

from tests.e2e.harness.namespace import agent_after
from tests.e2e.harness.written_log import WrittenLog


def rotate_and_pause(log):
    log.pause()
    log.path.rename(f"{log.path}.0")
    log.pause()


@pytest.mark.parametrize("limit, said", [("instances", "inotify is not available"), ("watches", "max_user_watches")])
def test_a_used_up_limit_falls_back_to_polling(lab, log, limit, said):
    log.start_jvm()
    agent = agent_after(lab, f"echo 0 > /proc/sys/user/max_inotify_{limit}", log.path)
    rotate_and_pause(log)
    assert agent.wait_for_pauses(2).value("gctail_polling") == 1
    [complaint] = agent.complaints()
    assert said in complaint and "polling" in complaint


def test_polling_can_be_chosen(lab, logs, log):
    agent = lab.agent(logs / "*.log", config={"discovery": {"inotify": False, "poll_interval": "100ms"}})
    rotate_and_pause(log.start_jvm())
    assert agent.wait_for_pauses(2).value("gctail_polling") == 1


def test_an_overflowing_queue_forces_a_rescan(lab, logs):
    queue = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if queue > 200_000:
        pytest.skip("the inotify queue is too long to fill")
    first, second, quiet = (WrittenLog(logs / f"{name}.log").start_jvm() for name in ("first", "second", "quiet"))
    agent = lab.agent(first.path, second.path, quiet.path, config={"discovery": {"poll_interval": "1h"}})
    agent.popen.send_signal(signal.SIGSTOP)
    for _ in range(queue // 2 + 100):  # events merge unless two files alternate
        first.append("noise\n")
        second.append("noise\n")
    rotate_and_pause(quiet)
    agent.popen.send_signal(signal.SIGCONT)
    agent.wait_for_pauses(2, jvm="quiet")
    agent.wait_for_output("inotify queue overflowed")
