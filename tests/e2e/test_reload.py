"""SIGHUP."""
import signal

from tests.e2e.harness.written_log import WrittenLog


def test_a_reload_adds_and_removes_sources_and_keeps_counters(lab, logs):
    kept, dropped, added = (WrittenLog(logs / f"{name}.log").start_jvm() for name in ("kept", "dropped", "added"))
    agent = lab.agent(config={"sources": [str(kept.path), str(dropped.path)]})
    kept.pause()
    added.pause()
    agent.wait_for_pauses(1)

    lab.write_config({"sources": [str(kept.path), str(added.path)], "labels": {"env": "test"}})
    agent.popen.send_signal(signal.SIGHUP)
    agent.wait_for_output("the configuration is reloaded")
    kept.pause()
    added.pause()
    agent.wait_for_pauses(2, jvm="kept", env="test")
    assert agent.wait_for_pauses(1, jvm="added").label_values("gclog_source_up", "jvm") == {"kept", "added"}


def test_a_wrong_file_leaves_the_old_configuration(lab, log):
    agent = lab.agent(config={"sources": [str(log.path)]})
    lab.write_config({"sorces": []})
    agent.popen.send_signal(signal.SIGHUP)
    agent.wait_for("gctail_config_last_reload_successful", 0)
    log.start_jvm().pause()
    agent.wait_for_pauses(1)
    [complaint] = agent.complaints()
    assert "sorces" in complaint and "gctail.yaml:2" in complaint
