"""How fast a log is read: once on one core, and as a backlog in the agent."""
import itertools
import math
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tests.bench import logs
from tests.bench.probes import MEGABYTE, MTAIL_PROGRAM, Scraper, report, resident_megabytes, start_mtail
from tests.e2e.harness import gctail
from tests.e2e.harness.exposition import Exposition
from tests.e2e.harness.lab import Lab
from tests.e2e.harness.prometheus import find_tool

ROUNDS = 9
MTAIL_ONCE = ["-one_shot", "-one_shot_format", "prometheus", "-address", "127.0.0.1", "-port", "0", "-logtostderr",
              "-progs", str(MTAIL_PROGRAM), "-logs"]


@dataclass
class Reader:
    """One program on one log."""
    command: list[str]
    log: Path
    count_in: Callable[[str], float | None]  # the pauses, by its output
    pauses: int
    runs: int = 3  # in each round
    rates: list[float] = field(default_factory=list)  # MB/s, by the wall time

    def run(self) -> None:
        start = time.perf_counter()
        output = subprocess.run([*self.command, self.log], capture_output=True, text=True, check=True).stdout
        self.rates.append(self.log.stat().st_size / MEGABYTE / (time.perf_counter() - start))
        assert self.count_in(output) == self.pauses, f"{self.command[0]}: {self.log.name} has {self.pauses} pauses"

    @property
    def rate(self) -> float:
        return statistics.median(self.rates)


def race(readers: list[Reader], rounds: int) -> None:
    """They take turns on one core, so that a slow spell of the machine falls on all alike."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        # Into the page cache.
        subprocess.run(["cat", *{reader.log for reader in readers}], stdout=subprocess.DEVNULL, check=True)
        for _, reader in itertools.product(range(rounds), readers):
            for _ in range(reader.runs):
                reader.run()
    finally:
        os.sched_setaffinity(0, cores)


def gctail_on(log: Path, pauses: int) -> Reader:
    def count_in(output: str) -> float | None:
        metrics = Exposition(output)
        assert metrics.value("gclog_lost_events_total") == 0
        return metrics.value("gclog_pause_seconds_count")

    return Reader([str(gctail.BINARY), "metrics"], log, count_in, pauses)


def peers_on(log: Path, pauses: int) -> tuple[Reader, Reader]:
    mtail = Reader([find_tool("mtail"), *MTAIL_ONCE], log,
                   lambda output: int(re.findall(r"\ngc_pauses_total\{.*\} (\d+)", output)[0]), pauses, runs=1)
    # Each pause has a start line and an end line.
    return mtail, Reader(["grep", "-c", "Pause"], log, lambda output: int(output) / 2, pauses)


def gctail_rate(log: Path, pauses: int) -> float:
    reader = gctail_on(log, pauses)
    race([reader], rounds=2)
    return reader.rate


def one_shot(lab: Lab) -> None:
    own = {log: gctail_on(log.path(), log.pauses()) for log in [logs.G1, logs.G1_SHORT_LINES, *logs.OTHERS]}
    peers = {log: peers_on(log.path(), log.pauses()) for log in [logs.G1, logs.G1_SHORT_LINES]}
    race([*own.values(), *itertools.chain(*peers.values())], ROUNDS)
    for log, reader in own.items():
        if log in peers:
            mtail, grep = (peer.rate for peer in peers[log])
            comparison = f"{reader.rate / mtail:.1f} times mtail's {mtail:.1f}; grep {grep:.0f}"
        else:
            comparison = f"{reader.rate / own[logs.G1].rate:.0%} of G1"
        report(f"{log.name}: {reader.log.stat().st_size / MEGABYTE:.0f} MB, {reader.pauses} pauses",
               f"{reader.rate:.0f} MB/s, {comparison}")


def scale(lab: Lab) -> None:
    for path, pauses in (logs.G1.path(), logs.G1.pauses()), (logs.G1.tenfold(), 10 * logs.G1.pauses()):
        rate = gctail_rate(path, pauses)
        kilobytes = subprocess.run(["/usr/bin/time", "--format=%M", gctail.BINARY, "metrics", path], check=True,
                                   capture_output=True, text=True).stderr
        size = path.stat().st_size / MEGABYTE
        report(f"one-shot, {size:.0f} MB", f"{size / rate:.3f} s, {int(kilobytes) * 1024 / MEGABYTE:.1f} MB resident")


def catch_up(scraper: Scraper, pauses: int, start: float) -> float:
    """The seconds until all is counted. It scrapes every 20 ms, and sooner where the end is due before that."""
    while (counted := scraper.pauses()) < pauses:
        due = (time.perf_counter() - start) * (pauses - counted) / counted if counted else math.inf
        time.sleep(min(0.02, due))
    assert counted == pauses
    return time.perf_counter() - start


def backlog(lab: Lab) -> None:
    """The agent is scraped while it reads a log that appears all at once."""
    path, pauses = logs.G1.tenfold(), 10 * logs.G1.pauses()
    once = gctail_on(path, pauses)
    rates, shares, scrapes, peaks = [], [], [], []
    for run in range(ROUNDS):
        race([once], rounds=1)
        link = lab.folder / f"backlog-{run}.log"
        agent = lab.agent(link)
        # The core of the one-shot read: on a shared host, two cores are not equally fast at one time.
        os.sched_setaffinity(agent.popen.pid, {min(os.sched_getaffinity(0))})
        scraper = Scraper(agent)
        start = time.perf_counter()
        link.symlink_to(path)
        rates.append(path.stat().st_size / MEGABYTE / catch_up(scraper, pauses, start))
        shares.append(rates[-1] / statistics.median(once.rates[-once.runs:]))
        scrapes += scraper.seconds
        peaks.append(resident_megabytes(agent))
        agent.stop()
    rate, share = statistics.median(rates), statistics.median(shares)
    report("backlog of 600 MB",
           f"{rate:.0f} MB/s, {share:.0%} of one-shot; {max(peaks):.1f} MB resident")
    report(f"{len(scrapes)} scrapes meanwhile",
           f"median {statistics.median(scrapes) * 1000:.1f} ms, worst {max(scrapes) * 1000:.1f} ms")

    tailed = lab.folder / "mtail.log"
    tailed.touch()
    scraper, pauses = Scraper(start_mtail(lab, tailed)), logs.G1.pauses()
    tailed.write_bytes(logs.G1.path().read_bytes())
    seconds = catch_up(scraper, pauses, time.perf_counter())
    report("mtail's backlog of 60 MB", f"{tailed.stat().st_size / MEGABYTE / seconds:.0f} MB/s")
