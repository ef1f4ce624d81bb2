"""What one JVM's agent costs, and how soon a pause shows."""
import random
import statistics
import time

from tests.bench import logs
from tests.bench.probes import Scraper, cpu_seconds, report, resident_megabytes, start_mtail
from tests.e2e.harness.lab import Lab
from tests.e2e.harness.process import Server
from tests.e2e.harness.written_log import WrittenLog

IDLE_SECONDS = 60


def delays(server: Server, log: WrittenLog, count: int) -> list[float]:
    """From the write of a pause's last lines to the end of the first scrape that has it."""
    scraper, pace, seconds = Scraper(server), random.Random(1), []
    for _ in range(count):
        time.sleep(pace.uniform(0.01, 0.25))  # out of step with any timer
        before = scraper.pauses()
        log.begin_pause()
        start = time.perf_counter()
        log.end_pause(5)
        while scraper.pauses() == before:
            pass
        seconds.append(time.perf_counter() - start)
    return seconds


def footprint(lab: Lab) -> None:
    folder = lab.folder / "footprint"
    folder.mkdir()
    log = WrittenLog(folder / "gc.log").start_jvm()
    servers = {"gctail": lab.agent(log.path), "mtail": start_mtail(lab, log.path)}

    before = {name: cpu_seconds(server) for name, server in servers.items()}
    time.sleep(IDLE_SECONDS)
    for name, server in servers.items():
        report(f"{name}: idle for {IDLE_SECONDS} s", f"{(cpu_seconds(server) - before[name]) / IDLE_SECONDS:.3%} CPU, "
                                                     f"{resident_megabytes(server):.1f} MB resident")
    for name, server in servers.items():
        report(f"{name}: from a write to its metric",
               f"median {statistics.median(delays(server, log, 60)) * 1000:.1f} ms")

    expected = Scraper(servers["gctail"]).pauses() + logs.G1.pauses()
    log.append(logs.G1.path().read_text())
    for name, server in servers.items():
        scraper = Scraper(server)
        while scraper.pauses() < expected:
            time.sleep(0.02)
        report(f"{name}: peak after 60 MB of log and the scrapes", f"{resident_megabytes(server):.1f} MB resident")
