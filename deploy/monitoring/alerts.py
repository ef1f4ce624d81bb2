"""alerts.yml in the forms that Prometheus, Grafana and the manual take."""
import re
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import Template
from typing import Any

import yaml

Json = dict[str, Any]

SOURCE: Json = yaml.safe_load(Path(__file__).with_name("alerts.yml").read_text())
DEFAULTS: Json = {name: parameter["value"] for name, parameter in SOURCE["parameters"].items()}

# `.Labels` and not `$labels`: some versions of Grafana take a `$` in a provisioned file for an environment variable.
_SUBJECT = ("{{ with .Labels.jvm }}{{ . }} on {{ end }}"
            "{{ if .Labels.pod }}{{ .Labels.namespace }}/{{ .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }}")


def _rules(parameters: Mapping[str, object], value: str) -> Iterator[Json]:
    """A Prometheus rule for each level of each alert. `value` is how a template reads the expression's result."""
    for alert in SOURCE["alerts"]:
        for level in alert["levels"]:
            yield {
                "alert": alert["name"],
                "expr": Template(level["expr"]).substitute({**SOURCE["fragments"], **parameters}),
                **({"for": level["for"]} if "for" in level else {}),
                "labels": {"severity": level["severity"]},
                "annotations": {"summary": Template(alert["summary"]).substitute(subject=_SUBJECT, value=value),
                                "description": alert["runbook"]},
            }


def prometheus_rules(parameters: Mapping[str, object]) -> Json:
    return {"groups": [{"name": "gctail", "rules": list(_rules(parameters, ".Value"))}]}


def chart_rules() -> Json:
    """The rules with their parameters left in, for the chart to fill from its values."""
    return {"parameters": DEFAULTS, "rules": list(_rules({name: f"${{{name}}}" for name in DEFAULTS}, ".Value"))}


def _grafana_query(name: str, datasource: str, seconds: int, model: Json) -> Json:
    return {"refId": name, "datasourceUid": datasource, "relativeTimeRange": {"from": seconds, "to": 0},
            "model": {"refId": name, **model}}


def _grafana_rule(rule: Json, datasource: str) -> Json:
    severity = rule["labels"]["severity"]
    return {
        "uid": re.sub(r"\B(?=[A-Z])", "-", rule["alert"]).lower() + f"-{severity}",
        "title": f"{rule['alert']} ({severity})",  # titles must differ within a folder
        "condition": "B",
        "data": [
            _grafana_query("A", datasource, 600, {"expr": rule["expr"], "instant": True, "range": False}),
            # The query filters, so any series is an alert, also one whose value is 0.
            _grafana_query("B", "__expr__", 0,
                           {"type": "math", "expression": "is_number($A) || is_nan($A) || is_inf($A)"}),
        ],
        "noDataState": "OK",
        "execErrState": "Error",
        "for": rule.get("for", "0s"),
        "labels": rule["labels"],
        "annotations": rule["annotations"],
    }


def grafana_rules(parameters: Mapping[str, object], datasource: str) -> Json:
    rules = [_grafana_rule(rule, datasource) for rule in _rules(parameters, ".Values.A.Value")]
    return {"apiVersion": 1,
            "groups": [{"orgId": 1, "name": "gctail", "folder": "gctail", "interval": "30s", "rules": rules}]}


def _runbook(alert: Json) -> Iterator[str]:
    yield f"### {alert['name']}\n"
    yield textwrap.fill(alert["runbook"], 120, break_long_words=False, break_on_hyphens=False) + "\n"
    yield "| Severity | For | Parameters |\n|---|---|---|"
    for level in alert["levels"]:
        used = ", ".join(f"`{name}`" for name in DEFAULTS if f"${{{name}}}" in level["expr"])
        yield f"| {level['severity']} | {level.get('for', 'at once')} | {used or 'none'} |"
    yield ""


def manual() -> str:
    """The parameters and runbooks, in Markdown."""
    return "\n".join([
        "| Parameter | Default | Meaning |\n|---|---|---|",
        *(f"| `{name}` | `{entry['value']}` | {entry['meaning']} |" for name, entry in SOURCE["parameters"].items()),
        "\n## Runbooks\n",
        *(line for alert in SOURCE["alerts"] for line in _runbook(alert)),
    ])
