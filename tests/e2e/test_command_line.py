"""Usage, exit statuses and the demo."""
import os
import re
import signal
from pathlib import Path

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.process import Process
from tests.workload.java import ROOT


def test_help_names_the_commands_and_flags():
    text = gctail.output_of("--help")
    for word in ("events", "metrics", "check-config", "--config.file", "--web.listen-address", "--from-start"):
        assert word in text


def test_version():
    assert re.match(r"gctail\b.* \d+\.\d+\.\d+", gctail.output_of("--version"))


@pytest.mark.parametrize("arguments", [
    [], ["--no-such-flag"], ["events"], ["check-config"], ["--log.level=loud", "gc.log"],
], ids=lambda arguments: " ".join(arguments) or "nothing")
def test_wrong_usage_exits_2(arguments):
    is_command = arguments[:1] in (["events"], ["check-config"])
    done = gctail.run(*arguments, *([] if is_command else ["--web.listen-address=127.0.0.1:0"]))
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr


@pytest.mark.parametrize("command", ["events", "metrics"])
@pytest.mark.parametrize("content", [None, "Dear diary,\nnothing was collected today.\n"], ids=["missing", "prose"])
def test_input_that_is_no_gc_log_exits_1(log, command, content):
    if content:
        log.append(content)
    done = gctail.run(command, log.path)
    assert (done.returncode, done.stdout) == (1, "")
    assert str(log.path) in done.stderr


def test_standard_input_reads_like_a_file(log):
    log.start_jvm().pause()
    assert gctail.run("events", "-", stdin=log.path.read_text()).stdout == gctail.output_of("events", log.path) != ""


def test_the_example_configuration_is_valid():
    assert gctail.run("check-config", ROOT / "config/gctail.example.yml").returncode == 0


@pytest.mark.parametrize("command", [["check-config"], ["--web.listen-address=127.0.0.1:0", "--config.file"]],
                         ids=["check-config", "agent"])
@pytest.mark.parametrize("line, named", [("sorces: []", "sorces"), ("sources: []", "sources"),
                                         ("from_start: maybe", "from_start")], ids=["unknown", "duplicate", "mistyped"])
def test_a_wrong_key_gets_file_and_line_and_exits_2(tmp_path, command, line, named):
    config = tmp_path / "gctail.yaml"
    config.write_text(f"sources: [{tmp_path}/gc.log]\n{line}\n")
    done = gctail.run(*command, config)
    assert done.returncode == 2
    assert f"{config}:2" in done.stderr
    assert named in done.stderr


def test_a_port_in_use_is_named(lab, log):
    address = lab.agent(log.path).address
    done = gctail.run(f"--web.listen-address={address}", log.path)
    assert done.returncode == 1
    assert address in done.stderr


def test_the_demo_shows_pauses_and_cleans_up(lab, tmp_path):
    demo = lab.start(Process, [ROOT / "scripts/demo"], env=os.environ | {"TMPDIR": str(tmp_path)})
    try:
        demo.wait_for_output(r'gclog_pause_seconds_count\{.*kind="young".*\} [1-9]')
        children = Path(f"/proc/{demo.popen.pid}/task/{demo.popen.pid}/children").read_text().split()
    finally:
        status = demo.stop(signal.SIGTERM)
    assert status == 0
    assert len(children) >= 2
    assert [pid for pid in children if Path("/proc", pid).exists()] == []
    assert list(tmp_path.iterdir()) == []
