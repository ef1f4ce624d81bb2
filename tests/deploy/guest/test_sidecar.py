"""The two kustomize components under a real kubelet."""
import pytest

from tests.deploy.guest.node import jvm_pod
from tests.deploy.guest.puppet import Puppet, log_to
from tests.deploy.manifests import WITH_SIDECAR, kustomize, workload


def with_sidecar(folder, component, spec):
    built = kustomize(folder, component, workload("Deployment", "any", WITH_SIDECAR, **spec))
    return built["any"]["spec"]["template"]["spec"]


def test_the_sidecar_reads_a_log_that_is_closed_to_others_and_keeps_its_counts(machine, node, tmp_path):
    log = "/var/log/gc/gc.log"
    jvm = Puppet(machine, "cart")
    spec = jvm_pod(jvm, "cart", umask="027")
    spec["containers"][0]["securityContext"] = spec.pop("securityContext")  # so the sidecar is another user
    pod = node.pod("shop", "cart", with_sidecar(tmp_path, "sidecar", spec))
    jvm.collect(3)
    agent = pod.agent()
    scrape = agent.wait_for_pauses(3, jvm="app")
    assert scrape.value("gclog_pause_seconds_sum") == pytest.approx(jvm.logged_seconds(log), abs=1e-9)
    assert machine.run(f"stat --format='%a %u' /proc/{jvm.pid}/root{log}") == "640 1000"
    sidecar, group, groups = machine.run("ps --no-headers -o pid,gid,supgid -U 65532").split()
    assert (group, groups) == ("65532", "65532")

    machine.run(f"kill -KILL {sidecar}")
    jvm.collect(2)
    agent.wait_for_pauses(5, jvm="app")
    assert "level=warn" not in pod.output("gctail")


def test_the_sidecar_that_shares_processes_finds_the_log_and_names_an_oom_kill(machine, node, tmp_path):
    jvm = Puppet(machine, "search", log_to("file=/tmp/gc.log"))
    spec = with_sidecar(tmp_path, "sidecar-discover", jvm_pod(jvm, "index", resources={"limits": {"memory": "100Mi"}}))
    # Under emulation the shipped quota is spent in most periods, and a throttled agent can miss the kernel's word.
    spec["initContainers"][0]["resources"]["limits"]["cpu"] = "1"
    pod = node.pod("shop", "search", spec)
    jvm.collect(3)
    agent = pod.agent()
    scrape = agent.wait_for_pauses(3, jvm="index")
    assert scrape.value("gclog_pause_seconds_sum") == pytest.approx(jvm.logged_seconds("/tmp/gc.log"), abs=1e-9)
    assert scrape.value("gclog_jvm_up", jvm="index", container="index") == 1

    jvm.outgrow_its_memory()
    agent.wait_for_exit("oom_killed", jvm="index")
    assert "level=warn" not in pod.output("gctail")
