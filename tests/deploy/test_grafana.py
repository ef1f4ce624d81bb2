"""The dashboard against the types that Grafana generates from its schemas and publishes in its Foundation SDK."""
import json
import subprocess

import pytest

from tests.e2e.harness.installation import shell
from tests.workload.java import ROOT

DASHBOARD = json.loads((ROOT / "deploy/grafana/dashboards/gctail.json").read_text())
SDK = "@grafana/grafana-foundation-sdk"
MODULES = ["dashboard", "prometheus", "timeseries", "heatmap", "table"]

# AsJson: an enum may be written as its value. Defaulted: Grafana fills in the panel options that are left out.
PRELUDE = "".join(f"import type * as {module} from '{SDK}/{module}';\n" for module in MODULES) + """
type Query = Omit<prometheus.Dataquery, '_implementsDataqueryVariant'>;
type AsJson<T> = 0 extends 1 & T ? any : T extends string ? `${T}`
  : T extends {_implementsDataqueryVariant(): void} ? AsJson<Query>
  : T extends object ? {[K in keyof T]: AsJson<T[K]>} : T;
type Defaulted<T> = T extends object ? {[K in keyof T]?: Defaulted<T[K]>} : T;
"""


@pytest.fixture(scope="module")
def type_errors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grafana")
    shell("npm", "install", "--prefix", folder, "--ignore-scripts", f"{SDK}@0.0.21", "typescript@5")

    def check(dashboard):
        values = [("AsJson<dashboard.Dashboard>", dashboard)]
        for panel in dashboard["panels"]:
            if panel["type"] != "row":
                values += [(f"Defaulted<AsJson<{panel['type']}.{name}>>", value) for name, value in [
                    ("Options", panel["options"]), ("FieldConfig", panel["fieldConfig"]["defaults"].get("custom", {}))]]
        (folder / "check.ts").write_text(PRELUDE + "".join(
            f"const value{number}: {kind} = {json.dumps(value, indent=1)};\n"
            for number, (kind, value) in enumerate(values)))
        done = subprocess.run([folder / "node_modules/.bin/tsc", "--noEmit", "--strict", "--skipLibCheck",
                               "--module", "preserve", "check.ts"], cwd=folder, capture_output=True, text=True)
        return done.stdout + done.stderr

    return check


def test_the_dashboard_has_grafanas_types(type_errors):
    assert type_errors(DASHBOARD) == ""


@pytest.mark.parametrize("right, wrong", [("legendFormat", "legendFormt"), ("bottom", "below"), ("cellGap", "gap")])
def test_a_mistake_would_show(type_errors, right, wrong):
    assert wrong in type_errors(json.loads(json.dumps(DASHBOARD).replace(right, wrong)))
