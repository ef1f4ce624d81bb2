"""The logging flags that well-known products ship, unchanged, on a live JVM."""
import pytest

from tests.e2e.harness.jvm import ReferenceLog
from tests.workload.log_flags import UNIFIED_PRODUCTS, for_file

WORKLOAD = "steady pace=0 collections=15"


def assert_follows(agent, jvm, reference, /, **labels):
    jvm.finish()
    assert reference.pauses >= 15
    scrape = agent.wait_for_pauses(reference.pauses, **labels)
    assert scrape.value("gclog_pause_seconds_sum", **labels) == pytest.approx(reference.seconds, abs=1e-9)
    assert scrape.value("gclog_heap_after_bytes", area="heap", **labels) > 0
    assert scrape.value("gclog_jvm_info", collector="g1", **labels) == 1
    assert scrape.value("gclog_lost_events_total", **labels) == 0


@pytest.mark.parametrize("product", UNIFIED_PRODUCTS)
def test_flags_work_unchanged(lab, logs, product):
    agent = lab.agent(logs / "gc.log")
    reference = ReferenceLog(lab.folder / "reference.log")
    flags = [*for_file(UNIFIED_PRODUCTS[product], logs / "gc.log"), reference.flag]
    if "stdout" in UNIFIED_PRODUCTS[product]:
        with (logs / "gc.log").open("w") as stdout:
            jvm = lab.jvm(flags, "stress collections=4", stdout=stdout)  # this mode prints lines of its own
    else:
        jvm = lab.jvm(flags, WORKLOAD)
    assert_follows(agent, jvm, reference)


def test_kafka_and_zookeeper_share_a_folder(lab, logs):
    names = ["kafkaServer-gc", "zookeeper-gc"]
    agent = lab.agent(logs / "*-gc.log")
    references = [ReferenceLog(lab.folder / name) for name in names]
    jvms = [lab.jvm([*for_file(UNIFIED_PRODUCTS["kafka"], logs / f"{name}.log"), reference.flag], WORKLOAD)
            for name, reference in zip(names, references)]
    for name, jvm, reference in zip(names, jvms, references):
        assert_follows(agent, jvm, reference, jvm=name)


def test_cassandra_with_generational_zgc_has_only_safepoints(lab, logs):
    agent = lab.agent(logs / "gc.log")
    reference = ReferenceLog(lab.folder / "reference.log")
    flags = [*for_file(UNIFIED_PRODUCTS["cassandra"], logs / "gc.log"), "-Xlog:async", reference.flag]
    # With `counts`, the JVM exits between cycles, so both logs end at the same pause.
    lab.jvm(flags, "steady pace=200 collections=5 counts=counts.tsv", jdk=21, collector="zgc-generational").finish()
    assert "Pause" not in (logs / "gc.log").read_text()
    scrape = agent.wait_for_pauses(reference.pauses, kind="cycle")
    assert scrape.value("gclog_pause_seconds_sum") >= reference.seconds > 0


def test_wildfly_start_up_shuffles_the_logs(lab, logs):
    flags = for_file(UNIFIED_PRODUCTS["wildfly"], logs / "gc.log")
    lab.jvm(flags, WORKLOAD).finish()
    agent = lab.agent(logs / "gc.log")

    (logs / "gc.log").rename(logs / "backupgc.log")
    lab.jvm([*flags, "-version"], "").finish()
    (logs / "gc.log").unlink()
    reference = ReferenceLog(lab.folder / "reference.log")
    assert_follows(agent, lab.jvm([*flags, reference.flag], WORKLOAD), reference)
