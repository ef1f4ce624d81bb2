"""How fast a log is read: once on one core, and as a backlog in the agent."""
import re
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from tests.bench import logs
from tests.bench.probes import MEGABYTE, MTAIL_PROGRAM, Scraper, report, resident_megabytes, start_mtail
from tests.e2e.harness import gctail
from tests.e2e.harness.exposition import Exposition
from tests.e2e.harness.lab import Lab
from tests.e2e.harness.prometheus import find_tool


@dataclass(frozen=True)
class Timing:
    rate: float  # MB/s, by the median wall time
    output: str


def timed(command: list[str], log: Path, runs: int) -> Timing:
    seconds = []
    for _ in range(runs + 1):  # the first fills the page cache
        start = time.perf_counter()
        done = subprocess.run(["taskset", "--cpu-list", "0", *command, log], capture_output=True, text=True, check=True)
        seconds.append(time.perf_counter() - start)
    return Timing(log.stat().st_size / MEGABYTE / statistics.median(seconds[1:]), done.stdout)


def gctail_rate(log: Path, pauses: int, runs: int = 15) -> float:
    timing = timed([str(gctail.BINARY), "metrics"], log, runs)
    metrics = Exposition(timing.output)
    assert metrics.value("gclog_pause_seconds_count") == pauses, f"{log.name} has {pauses} pauses"
    assert metrics.value("gclog_lost_events_total") == 0
    return timing.rate


def beside_peers(log: logs.Log) -> float:
    path, pauses = log.path(), log.pauses()
    mtail = timed([find_tool("mtail"), "-one_shot", "-one_shot_format", "prometheus", "-address", "127.0.0.1",
                   "-port", "0", "-logtostderr", "-progs", str(MTAIL_PROGRAM), "-logs"], path, runs=3)
    assert re.findall(r"\ngc_pauses_total\{.*\} (\d+)", mtail.output) == [str(pauses)]
    grep = timed(["grep", "-c", "Pause"], path, runs=15)
    assert int(grep.output) == 2 * pauses, "each pause has a start line and an end line"
    rate = gctail_rate(path, pauses)
    report(f"{log.name}: {path.stat().st_size / MEGABYTE:.0f} MB, {pauses} pauses",
           f"gctail {rate:.0f} MB/s, mtail {mtail.rate:.1f}, grep {grep.rate:.0f}: {rate / mtail.rate:.1f} times mtail")
    return rate


def one_shot(lab: Lab) -> None:
    g1_rate = beside_peers(logs.G1)
    beside_peers(logs.G1_SHORT_LINES)
    for log in logs.OTHERS:
        rate = gctail_rate(log.path(), log.pauses())
        report(f"{log.name}: {log.pauses()} pauses", f"{rate:.0f} MB/s, {rate / g1_rate:.0%} of G1")


def scale(lab: Lab) -> None:
    for path, pauses in (logs.G1.path(), logs.G1.pauses()), (logs.G1.tenfold(), 10 * logs.G1.pauses()):
        rate = gctail_rate(path, pauses, runs=5)
        kilobytes = subprocess.run(["/usr/bin/time", "--format=%M", gctail.BINARY, "metrics", path], check=True,
                                   capture_output=True, text=True).stderr
        size = path.stat().st_size / MEGABYTE
        report(f"one-shot, {size:.0f} MB", f"{size / rate:.3f} s, {int(kilobytes) * 1024 / MEGABYTE:.1f} MB resident")


def backlog(lab: Lab) -> None:
    """The agent is scraped every 20 ms while it reads a log that appears all at once."""
    path, pauses = logs.G1.tenfold(), 10 * logs.G1.pauses()
    one_shot_rate = gctail_rate(path, pauses, runs=5)
    rates, scrapes, peaks = [], [], []
    for run in range(5):
        link = lab.folder / f"backlog-{run}.log"
        agent = lab.agent(link)
        scraper = Scraper(agent)
        start = time.perf_counter()
        link.symlink_to(path)
        while scraper.pauses() < pauses:
            time.sleep(0.02)
        rates.append(path.stat().st_size / MEGABYTE / (time.perf_counter() - start))
        assert scraper.pauses() == pauses
        scrapes += scraper.seconds
        peaks.append(resident_megabytes(agent))
        agent.stop()
    rate = statistics.median(rates)
    report("backlog of 600 MB",
           f"{rate:.0f} MB/s, {rate / one_shot_rate:.0%} of one-shot; {max(peaks):.1f} MB resident")
    report(f"{len(scrapes)} scrapes meanwhile",
           f"median {statistics.median(scrapes) * 1000:.1f} ms, worst {max(scrapes) * 1000:.1f} ms")

    tailed = lab.folder / "mtail.log"
    tailed.touch()
    scraper, pauses = Scraper(start_mtail(lab, tailed)), logs.G1.pauses()
    tailed.write_bytes(logs.G1.path().read_bytes())
    start = time.perf_counter()
    while scraper.pauses() < pauses:
        time.sleep(0.02)
    report("mtail's backlog of 60 MB", f"{tailed.stat().st_size / MEGABYTE / (time.perf_counter() - start):.0f} MB/s")
