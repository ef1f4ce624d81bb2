"""Memory and descriptors over ten minutes of rotation, JVM restarts, checkpoints and scrapes."""
import itertools
import time

from tests.bench.probes import Scraper, descriptors, report, resident_megabytes
from tests.e2e.harness.jvm import ReferenceLog
from tests.e2e.harness.lab import Lab

MINUTES = 10
RUN_SECONDS = 10


def soak(lab: Lab) -> None:
    folder = lab.folder / "soak"
    folder.mkdir()
    agent = lab.agent(folder / "gc.log", f"--state.dir={lab.folder}/soak-state")
    scraper = Scraper(agent)
    reference = ReferenceLog(lab.folder / "soak-reference.log")
    rotating = f"-Xlog:gc*,safepoint:file={folder}/gc.log:time,uptime,level,tags:filecount=5,filesize=50k"
    collectors = itertools.cycle(["g1", "parallel", "zgc", "shenandoah"])
    pauses = runs = 0
    for minute in range(1, MINUTES + 1):
        for _ in range(60 // RUN_SECONDS):
            jvm = lab.jvm([rotating, reference.flag, "-Xmn4m"], "steady pace=150", collector=next(collectors))
            for _ in range(RUN_SECONDS):
                time.sleep(1)
                scraper.page()
            jvm.finish()
            pauses += reference.pauses
            runs += 1
        scrape = agent.wait_for_pauses(pauses)
        assert scrape.value("gclog_lost_events_total") == 0
        assert scrape.value("gclog_jvm_restarts_total") == runs - 1
        report(f"minute {minute}: {runs} runs, {pauses} pauses, all counted",
               f"{resident_megabytes(agent, peak=False):.2f} MB resident, {descriptors(agent)} descriptors")
