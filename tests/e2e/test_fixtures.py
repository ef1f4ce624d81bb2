"""Every recorded log, through the one-shot commands, against the counts of the JVM that wrote it."""
import functools

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.fixtures import FIXTURES, FOLDER
from tests.e2e.harness.prometheus import promtool

WITH_PAUSES = [fixture for fixture in FIXTURES if fixture.pauses]


@functools.cache
def pauses_of(path):
    return gctail.events(path, only="pause")


def kinds_and_durations(path):
    return [(pause["kind"], pause["duration_seconds"]) for pause in pauses_of(path)]


@pytest.mark.parametrize("fixture", FIXTURES, ids=str)
def test_counts_equal_the_jvms_own(fixture):
    pauses, metrics = pauses_of(fixture.path), gctail.metrics(fixture.path)
    assert len(pauses) == fixture.pauses
    assert (metrics.value("gclog_pause_seconds_count") or 0) == fixture.pauses
    if fixture.full is not None:
        assert sum(pause["kind"] == "full" for pause in pauses) == fixture.full
        assert metrics.value("gclog_pause_seconds_count", kind="full") == fixture.full
        assert metrics.value("gclog_full_gcs_total") == fixture.full
    if pauses:
        durations = [pause["duration_seconds"] for pause in pauses]
        assert metrics.value("gclog_pause_seconds_sum") == pytest.approx(sum(durations), abs=1e-9)
        assert metrics.value("gclog_pause_max_seconds") == pytest.approx(max(durations), abs=1e-9)
    assert metrics.value("gclog_lost_events_total") == 0


@pytest.mark.parametrize("fixture", FIXTURES, ids=str)
def test_no_gc_line_is_unrecognised(fixture):
    assert gctail.output_of("events", "--unrecognised", fixture.path) == ""


@pytest.mark.parametrize("fixture", [fixture for fixture in WITH_PAUSES if fixture.path.name != "recommended.log"
                                     and fixture.path.with_name("recommended.log").exists()], ids=str)
def test_outputs_of_one_run_agree(fixture):
    pauses = kinds_and_durations(fixture.path)
    expected = kinds_and_durations(fixture.path.with_name("recommended.log"))
    if "zgc" in str(fixture) and fixture.path.name.startswith("cassandra"):
        # Safepoints stand in for the pauses, and enclose them.
        assert [kind for kind, _ in pauses] == [kind for kind, _ in expected]
        assert sum(seconds for _, seconds in pauses) >= sum(seconds for _, seconds in expected)
    else:
        assert pauses == expected


@pytest.mark.parametrize("run", ["jdk11-cms", "jdk17-g1", "jdk25-zgc-generational", "jdk25-shenandoah-generational"])
def test_promtool_accepts_the_exposition(run):
    assert promtool("check", "metrics", stdin=gctail.metrics(FOLDER / "unified" / run / "recommended.log").text) == ""


def test_every_recorded_file_has_a_row():
    folders = {fixture.path.parents[1] for fixture in FIXTURES}
    assert {path for folder in folders for path in folder.glob("*/*")} == {fixture.path for fixture in FIXTURES}
