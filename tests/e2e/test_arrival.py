"""Logs as they really arrive. Each form gives what the clean log gives, from the agent and from `gctail metrics`."""
import gzip
import json
import subprocess

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.fixtures import FOLDER
from tests.e2e.harness.waiting import wait_until

CLEAN = [FOLDER / "unified/jdk17-g1/recommended.log", FOLDER / "legacy/jdk8-cms-usual/usual.log"]
STAMP = "2026-03-01T10:15:00.123456789Z"


def cri(line):
    return f"{STAMP} stdout P {line[:25]}\n{STAMP} stderr F oops\n{STAMP} stdout F {line[25:]}\n"


def docker(line):
    parts = (json.dumps({"log": part, "stream": "stdout", "time": STAMP}, separators=(",", ":"))
             for part in (line[:25], line[25:] + "\n"))
    return "".join(part.replace(">", "\\u003e") + "\n" for part in parts)


def each_line(wrap):
    return lambda text: "".join(map(wrap, text.splitlines())).encode()


FORMS = {
    "cri": each_line(cri),
    "docker": each_line(docker),
    "syslog": each_line(lambda line: f"Mar  1 10:15:00 host java[77]: {line}\n"),
    "journalctl": each_line(lambda line: f"2026-03-01T10:15:00+0000 host java[77]: {line}\n"),
    "crlf": each_line(lambda line: line + "\r\n"),
    "cr": each_line(lambda line: line + "\r"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "title": lambda text: f"GC log of the shop, Tuesday\n===========\n\n{text}".encode(),
    "application": each_line(lambda line: f"{line}\n[2026-03-01 10:15:00,123] INFO order [7] took 12.5ms (shop)\n"),
}


def figures(exposition):
    """Without what depends on when or how the log was read."""
    varying = ("gclog_lines_total", "gclog_source_up", "gclog_lag_bytes", "_max_seconds", "_timestamp_seconds",
               "gclog_jvm_start_time_seconds")
    return {(sample.name, *(pair for pair in sample.labels.items() if pair[0] != "jvm")): sample.value
            for sample in exposition.samples if sample.name.startswith("gclog_") and not sample.name.endswith(varying)}


def assert_agent_agrees(agent, clean):
    expected = gctail.metrics(clean)
    agent.wait_for_pauses(expected.value("gclog_pause_seconds_count"))
    wait_until(lambda: figures(agent.scrape()) == figures(expected),
               lambda: f"no difference: {figures(agent.scrape()).items() ^ figures(expected).items()}", timeout=10)


@pytest.fixture(params=CLEAN, ids=["unified", "legacy"])
def clean(request):
    return request.param


@pytest.mark.parametrize("form", FORMS)
def test_a_wrapped_or_recoded_log(lab, log, clean, form):
    agent = lab.agent(log.path)
    log.path.write_bytes(FORMS[form](clean.read_text()))
    assert gctail.events(log.path) == gctail.events(clean)
    assert_agent_agrees(agent, clean)


def test_gzip(lab, logs, clean):
    (logs / "gc.log.gz").write_bytes(gzip.compress(clean.read_bytes()))
    assert gctail.events(logs / "gc.log.gz") == gctail.events(clean)
    assert_agent_agrees(lab.agent(logs / "gc.log.gz", "--from-start"), clean)


def test_standard_input_from_a_pipe(lab, clean):
    agent = lab.agent("-", stdin=subprocess.PIPE)
    agent.popen.stdin.write(FORMS["syslog"](clean.read_text()))
    agent.popen.stdin.flush()
    assert_agent_agrees(agent, clean)
    agent.popen.stdin.close()
    agent.wait_for("gclog_source_up", 0, jvm="stdin")


def test_standard_input_from_a_file(lab, clean):
    with clean.open("rb") as file:
        assert_agent_agrees(lab.agent("-", stdin=file), clean)
