"""Writes the alert rules, the dashboard and the docs' figures from analysis/thresholds.yml and deploy/monitoring/."""
import argparse
import json
import math
import sys
from pathlib import Path

import yaml

from deploy.monitoring import alerts, thresholds
from deploy.monitoring.dashboard import dashboard
from deploy.monitoring.thresholds import Values

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_DATASOURCE = "prometheus"
BEGIN = "<!-- From deploy/monitoring/alerts.yml by ./dev generate -->\n"
END = "<!-- End of the generated part -->\n"


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def _yaml(document: object) -> str:
    body: str = yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=100)
    return "# Generated from deploy/monitoring/alerts.yml by `./dev generate`.\n" + body


def monitoring_files(values: Values, datasource: str) -> dict[str, str]:
    """Returns what Prometheus and Grafana load, by path under deploy/."""
    return {
        "prometheus/gctail.rules.yml": _yaml(alerts.prometheus_rules(values)),
        "grafana/provisioning/alerting/gctail.yml": _yaml(alerts.grafana_rules(values, datasource)),
        "grafana/dashboards/gctail.json": json.dumps(dashboard(values), indent=2) + "\n",
    }


def manual_pages(values: Values) -> dict[Path, str]:
    runbooks, findings = ROOT / "docs/alerts.md", ROOT / "docs/report.md"
    head, rest = runbooks.read_text().split(BEGIN)
    return {runbooks: head + BEGIN + alerts.manual(values) + END + rest.split(END)[1],
            findings: thresholds.with_figures(findings.read_text(), values)}


def committed_files() -> dict[Path, str]:
    files = monitoring_files(alerts.DEFAULTS, DEFAULT_DATASOURCE)
    files["helm/gctail/files/alerts.yml"] = _yaml(alerts.chart_rules())
    return manual_pages(alerts.DEFAULTS) | {ROOT / "deploy" / name: text for name, text in files.items()}


def _setting(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if name not in alerts.PARAMETERS:
        raise argparse.ArgumentTypeError(f"unknown parameter {name!r}; there are {', '.join(alerts.PARAMETERS)}")
    if isinstance(alerts.DEFAULTS[name], str):
        return name, json.dumps(value, ensure_ascii=False)[1:-1]  # The value goes between PromQL's quotes.
    try:
        if math.isfinite(float(value)):
            return name, f"{float(value):.15g}"
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{name} takes a number, not {value!r}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev generate", description=__doc__)
    parser.add_argument("--output", type=Path, metavar="DIR", help="write here, and leave the checkout alone")
    parser.add_argument("--set", type=_setting, action="append", default=[], metavar="NAME=VALUE",
                        help="change a parameter; docs/alerts.md lists them")
    parser.add_argument("--datasource", metavar="UID", default=DEFAULT_DATASOURCE,
                        help="the data source of Grafana's alerts (default %(default)s)")
    arguments = parser.parse_args()
    if arguments.output:
        values = alerts.DEFAULTS | dict(arguments.set)
        own = monitoring_files(values, arguments.datasource) | {"thresholds.yml": thresholds.table(values)}
        files = {arguments.output / name: text for name, text in own.items()}
    elif arguments.set or arguments.datasource != DEFAULT_DATASOURCE:
        parser.error("--set and --datasource need --output")
    else:
        files = committed_files()
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        print(path)
    if dict(arguments.set).keys() & thresholds.PARAMETERS.keys():
        print("The report and the status page judge by these values only if gctail is built with them:\n"
              f"  cmake -B build -DGCTAIL_THRESHOLDS={arguments.output.resolve() / 'thresholds.yml'}", file=sys.stderr)


if __name__ == "__main__":
    main()
