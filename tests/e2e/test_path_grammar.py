"""A backslash makes a brace part of a file's name, wherever a path can be given."""
import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.written_log import WrittenLog


def started_log(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return WrittenLog(path).start_jvm()


def labels_of(scrape):
    return [sample.labels for sample in scrape.select("gclog_source_up")]


@pytest.mark.parametrize("typed, folder", [
    (r"\{app}", "{app}"), (r"\{app\}", "{app}"), (r"a\{b", "a{b"), (r"a\}b", "a}b"), (r"\{le}", "{le}"),
    (r"\{1b4e-28ba}", "{1b4e-28ba}"), (r"$\{HOME}", "${HOME}"), (r"\{a}\{a}", "{a}{a}")])
def test_an_escaped_brace_on_the_command_line_matches_only_itself(lab, logs, typed, folder):
    wanted, other = started_log(logs / folder / "gc.log"), started_log(logs / "other" / "gc.log")
    agent = lab.agent(f"{logs}/{typed}/gc.log")
    other.pause()
    wanted.pause()
    assert labels_of(agent.wait_for_pauses(1)) == [{"jvm": "gc"}]


@pytest.mark.parametrize("quoted", [r"LOGS/\{app\}/{zone}/gc.log", r"'LOGS/\{app}/{zone}/gc.log'",
                                    r'"LOGS/\\{app\\}/{zone}/gc.log"'])
def test_an_escaped_brace_in_yaml_goes_with_captures_names_and_labels(lab, logs, quoted):
    log = started_log(logs / "{app}" / "eu" / "gc.log")
    stops = WrittenLog(logs / "{app}" / "eu" / "{zone}.log")
    lab.config_file.write_text(rf"""
sources:
  - path: {quoted}
    safepoint_path: LOGS/\{{app\}}/{{zone}}/\{{zone}}.log
    name: shop-{{zone}}-\{{blue\}}
    labels:
      app: shop
""".replace("LOGS", str(logs)))
    agent = lab.agent(f"--config.file={lab.config_file}")
    log.pause()
    stops.safepoint("ThreadDump", reach_ns=0, at_ns=5_000_000)
    agent.wait_for("gclog_safepoint_seconds_total", 0.005)
    assert labels_of(agent.wait_for_pauses(1)) == [{"jvm": "shop-eu-{blue}", "zone": "eu", "app": "shop"}]


@pytest.mark.parametrize("name, path, file, jvm", [
    ("", r"\{a\}.log", "{a}.log", "{a}"),
    ("", r"*/\{a\}.log", "x/{a}.log", "x"),
    ("", "a[/gc.log", "a[/gc.log", "a["),
    ("", r"a\\{jvm}.log", r"a\b.log", "b"),
    ("shop=", r"\{a-b}/*.log", "{a-b}/gc.log", "shop"),
    ("{a}=", r"\{a}/gc.log", "{a}/gc.log", "{a}"),
    (r"CORP\{_host}=", "{_host}/gc.log", "h1/gc.log", r"CORP\h1")])
def test_the_name_of_the_jvm(lab, logs, name, path, file, jvm):
    started_log(logs / file)
    assert labels_of(lab.agent(f"{name}{logs}/{path}").scrape()) == [{"jvm": jvm}]


@pytest.mark.parametrize("path", [r"/logs/\\{a", r"/logs/\{a}}", "/logs/a}"])
def test_a_stray_brace_is_refused(path):
    done = gctail.run("--web.listen-address=127.0.0.1:0", path)
    assert done.returncode == 2 and "unbalanced braces" in done.stderr
