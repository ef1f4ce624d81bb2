"""A real JVM's rotating log in, a real Prometheus out."""
import pytest

from tests.e2e.harness.jvm import ReferenceLog
from tests.e2e.harness.prometheus import promtool
from tests.e2e.harness.written_log import FULL


def test_promql_returns_the_pauses_of_a_rotating_log(lab, logs):
    agent = lab.agent(f"shop={logs}/gc.log")
    prometheus = lab.prometheus(agent)
    reference = ReferenceLog(lab.folder / "reference.log")
    rotating = f"-Xlog:gc*,safepoint:file={logs}/gc.log:time,uptime,level,tags:filecount=5,filesize=100k"
    jvm = lab.jvm([rotating, reference.flag, "-Xmn4m"], "steady pace=400 collections=500")
    jvm.finish()
    assert len(list(logs.iterdir())) == 6, "the ring of files should have filled"
    assert reference.pauses >= 500

    scrape = agent.wait_for_pauses(reference.pauses)
    prometheus.wait_for(f'sum(gclog_pause_seconds_count{{jvm="shop"}}) == {reference.pauses}')
    assert prometheus.value("sum(gclog_pause_seconds_sum)") == pytest.approx(reference.seconds, abs=1e-9)
    assert prometheus.value('sum(gclog_pause_seconds_bucket{le="+Inf"})') == reference.pauses
    assert prometheus.value("sum(gclog_lost_events_total)") == 0
    assert prometheus.value("gclog_jvm_restarts_total") == 0
    assert prometheus.value('gclog_jvm_info{collector="g1"}') == 1
    assert prometheus.value("gclog_heap_max_bytes") == 64 << 20
    assert prometheus.value('gclog_heap_after_bytes{area="heap"} <= gclog_heap_committed_bytes') > 0
    assert promtool("check", "metrics", stdin=scrape.text) == ""
    assert agent.complaints() == []


def test_a_rule_on_increase_sees_the_first_full_gc(lab, log):
    rules = lab.folder / "rules.yaml"
    rules.write_text("groups: [{name: gc, rules: [{alert: FullGc, expr: 'increase(gclog_full_gcs_total[1m]) > 0'}]}]")
    prometheus = lab.prometheus(lab.agent(log.path), rule_files=[rules])
    prometheus.wait_for("up == 1")
    log.start_jvm().pause(title=FULL)
    [alert] = prometheus.wait_for('ALERTS{alertstate="firing"}')
    assert alert.labels["trigger"] == "pressure"
