"""The output equals the files in tests/golden, and nothing that was released is gone. See tests/golden/README.md."""
import json
import os
import re
import subprocess
from string import Template

import pytest

from tests.e2e.harness import gctail, surface
from tests.e2e.harness.fixtures import FOLDER
from tests.e2e.harness.surface import GOLDEN

UPDATE = os.environ.get("GCTAIL_UPDATE_GOLDEN") == "1"

ONE_OF_EACH_FORMAT = {
    "unified-g1": "unified/jdk21-g1/recommended.log",
    "legacy-cms": "legacy/jdk8-cms-usual/usual.log",
    "openj9": "openj9/gencon.xml",
    "ibm-j9": "ibm/j9-gencon.xml",
    "ibm-text": "ibm/sovereign.log",
    "jrockit": "jrockit/r28.log",
}
LOGS = ONE_OF_EACH_FORMAT | {
    "unified-cms": "unified/jdk11-cms/recommended.log",
    "unified-parallel": "unified/jdk17-parallel/recommended.log",
    "unified-shenandoah": "unified/jdk21-shenandoah/recommended.log",
    "unified-zgc": "unified/jdk25-zgc-generational/recommended.log",
    "legacy-g1": "legacy/jdk8-g1-usual/usual.log",
}


@pytest.fixture
def output_for(monkeypatch):
    """Runs a command on a log. The path is relative, and the time zone is one that would show if it were used."""
    monkeypatch.chdir(FOLDER)
    monkeypatch.setenv("TZ", "ODD+03:45")
    return lambda name, *command: gctail.output_of(*command, LOGS[name])


def expect_golden(file, text):
    path = GOLDEN / file
    if UPDATE:
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    assert text.split("\n") == path.read_text().split("\n"), f"{file} differs; see tests/golden/README.md"


@pytest.mark.parametrize("name", LOGS)
def test_metrics(name, output_for):
    text = re.sub(r'(?m)^(gctail_build_info\{version=")[^"]+', r"\1VERSION", output_for(name, "metrics"))
    expect_golden(f"{name}/metrics.prom", text)


@pytest.mark.parametrize("name", ONE_OF_EACH_FORMAT)
def test_events(name, output_for):
    expect_golden(f"{name}/events.jsonl", output_for(name, "events"))


@pytest.mark.parametrize("name", LOGS)
def test_json_report(name, output_for):
    report = json.loads(output_for(name, "report", "--format=json"))
    expect_golden(f"{name}/report.json", json.dumps(report, indent=1) + "\n")


@pytest.mark.parametrize("name", ["unified-g1", "unified-zgc", "legacy-cms", "openj9"])
def test_text_report(name, output_for):
    expect_golden(f"{name}/report.txt", output_for(name, "report"))


def expect_at_least_released(name, offered):
    released = set(surface.released(name))
    if UPDATE:
        (GOLDEN / "released" / f"{name}.txt").write_text("".join(line + "\n" for line in sorted(released | offered)))
    assert released and sorted(released - offered) == []


def test_released_flags_and_subcommands():
    expect_at_least_released("command-line", surface.command_line())


def test_released_metrics(lab, logs):
    expect_at_least_released("metrics", surface.metrics(surface.full_scrape(lab, logs)))


def test_released_event_fields():
    expect_at_least_released("event-fields", surface.event_fields())


def test_released_report_fields():
    expect_at_least_released("report-fields", surface.report_fields())


def test_released_routes(lab, log):
    log.start_jvm().pause()
    agent = lab.agent(f"app={log.path}")
    for route, content_type in map(str.split, surface.released("routes")):
        for method in ["GET", "HEAD"]:
            response = agent.request(route, method)
            assert (response.status, response.headers.get_content_type()) == (200, content_type), route


def test_released_configuration_keys(lab):
    for line in surface.released("configuration"):
        lab.config_file.write_text(line if line.startswith("sources:") else f"sources: [gc.log]\n{line}")
        done = gctail.run("check-config", lab.config_file)
        assert done.returncode == 0, done.stderr


def test_released_web_configuration_keys(lab):
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=app "
                   "-keyout app.key -out app.crt".split(), cwd=lab.folder, check=True, capture_output=True)
    pem = {kind: json.dumps((lab.folder / f"app.{kind}").read_text()) for kind in ["crt", "key"]}
    web_file = lab.folder / "web.yml"
    lab.write_config({"sources": ["gc.log"], "web": {"config_file": str(web_file)}})

    def check(text):
        web_file.write_text(text)
        return gctail.run("check-config", lab.config_file)

    assert check("no_such_key: 1").returncode == 2
    for line in surface.released("web-configuration"):
        done = check(Template(line).safe_substitute(pem))
        assert done.returncode == 0, done.stderr
