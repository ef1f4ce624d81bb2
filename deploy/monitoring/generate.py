"""Writes the alert rules, the dashboard and the runbooks from alerts.yml and dashboard.py."""
import argparse
import json
import math
from collections.abc import Mapping
from pathlib import Path

import yaml

from deploy.monitoring import alerts
from deploy.monitoring.dashboard import dashboard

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


def monitoring_files(parameters: Mapping[str, object], datasource: str) -> dict[str, str]:
    """What Prometheus and Grafana load, by path under deploy/."""
    return {
        "prometheus/gctail.rules.yml": _yaml(alerts.prometheus_rules(parameters)),
        "grafana/provisioning/alerting/gctail.yml": _yaml(alerts.grafana_rules(parameters, datasource)),
        "grafana/dashboards/gctail.json": json.dumps(dashboard(), indent=2) + "\n",
    }


def committed_files() -> dict[Path, str]:
    files = monitoring_files(alerts.DEFAULTS, DEFAULT_DATASOURCE)
    files["helm/gctail/files/alerts.yml"] = _yaml(alerts.chart_rules())
    manual = ROOT / "docs/alerts.md"
    head, rest = manual.read_text().split(BEGIN)
    return {manual: head + BEGIN + alerts.manual() + END + rest.split(END)[1],
            **{ROOT / "deploy" / name: text for name, text in files.items()}}


def _setting(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if name not in alerts.DEFAULTS:
        raise argparse.ArgumentTypeError(f"unknown parameter {name!r}; there are {', '.join(alerts.DEFAULTS)}")
    if isinstance(alerts.DEFAULTS[name], str):
        return name, json.dumps(value, ensure_ascii=False)[1:-1]  # it goes between PromQL's quotes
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
                        help="change a parameter of alerts.yml")
    parser.add_argument("--datasource", metavar="UID", default=DEFAULT_DATASOURCE,
                        help="the data source of Grafana's alerts (default %(default)s)")
    arguments = parser.parse_args()
    if arguments.output:
        own = monitoring_files(alerts.DEFAULTS | dict(arguments.set), arguments.datasource)
        files = {arguments.output / name: text for name, text in own.items()}
    elif arguments.set or arguments.datasource != DEFAULT_DATASOURCE:
        parser.error("--set and --datasource need --output")
    else:
        files = committed_files()
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        print(path)


if __name__ == "__main__":
    main()
