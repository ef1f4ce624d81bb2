"""No log content crashes, hangs or bloats the agent, and the next good line is counted."""
import random
import re
from pathlib import Path

import pytest

MEGABYTE = 1 << 20


def peak_resident_bytes(agent):
    status = Path(f"/proc/{agent.popen.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024


def endless(start, filler, megabytes):
    yield start
    for _ in range(megabytes):
        yield filler * (MEGABYTE // len(filler))


BAD = {
    "a 200 MB line": lambda: endless(b"[9.000s][info][gc] GC(1) Pause Young ", b"x", 200),
    "an endless container line": lambda: endless(b"", b"2026-03-01T10:15:00.1Z stdout P " + b"x" * 991 + b"\n", 32),
    "binary noise": lambda: [random.Random(1).randbytes(20 * MEGABYTE)],
    "brackets on one line": lambda: endless(b"1.000: [GC ", b"[", 8),
    "records that never close": lambda: endless(b"", b"1.000: [GC (Allocation Failure) [ParNew [CMS\n", 8),
    "tags that never close": lambda: endless(b'<verbosegc xmlns="http://www.ibm.com/j9/verbosegc">\n',
                                             b'<exclusive-start id="1"><gc-start id="2">\n', 8),
    "pauses that never end": lambda: (b"[9.000s][info][gc,start] GC(%d) Pause Full (System.gc())\n" % number
                                      for number in range(50_000)),
}


@pytest.mark.parametrize("kind", BAD)
def test_the_next_good_line_counts(lab, log, kind):
    agent = lab.agent(log.path)
    log.start_jvm().pause()
    with log.path.open("ab") as file:
        file.writelines(BAD[kind]())
        file.write(b"\n")
    log.pause()
    scrape = agent.wait_for_pauses(2)
    assert peak_resident_bytes(agent) < 16 * MEGABYTE
    assert len(scrape.samples) < 250


def test_distinct_causes_make_no_series(lab, log):
    agent = lab.agent(log.path)
    log.start_jvm()
    log.append("".join(log.decorate("gc", f"GC({number}) Pause Young (Normal) (Cause {number}) 9M->1M(64M) 1.000ms")
                       + log.decorate("gc,phases", f"GC({number})   Phase {number}: 0.1ms")
                       for number in range(50_000)))
    scrape = agent.wait_for_pauses(50_000)
    assert scrape.label_values("gclog_collections_total", "cause") == {"other"}
    assert peak_resident_bytes(agent) < 16 * MEGABYTE
    assert len(scrape.samples) < 250
