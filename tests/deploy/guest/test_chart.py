"""Both modes of the chart under a real kubelet."""
import pytest

from tests.deploy.guest.machine import eventually
from tests.deploy.guest.node import jvm_pod
from tests.deploy.guest.puppet import Puppet, log_to
from tests.deploy.manifests import DISCOVER, render


def identities(scrape):
    return [sample.labels for sample in scrape.select("gclog_source_up")]


@pytest.mark.parametrize("mode, values", [("paths", {}), ("processes", DISCOVER)])
def test_standard_output_is_counted_through_a_rotation_a_restart_and_a_rollout(machine, node, mode, values):
    first = node.daemon_set(f"{mode}-1", render(values))
    agent = first.agent()
    jvm = Puppet(machine, f"web-{mode}", log_to("stdout"))
    pod = node.pod("shop", f"web-{mode}", jvm_pod(jvm, "server"))
    labels = pod.labels | {"container": "server", "jvm": "server"}
    jvm.collect(3)
    assert identities(agent.wait_for_pauses(3, **labels)).count(labels) == 1

    jvm.print(120)
    eventually(lambda: machine.attempt(f"ls {pod.logs_of('server')}/0.log.*").returncode == 0, "a rotation")
    jvm.collect(2)
    agent.wait_for_pauses(5, **labels)

    jvm.exit()
    agent.wait_for_exit("clean", **labels)
    jvm.collect(1)  # the kubelet has started it again
    agent.wait_for_pauses(6, **labels)
    assert "level=warn" not in first.output("gctail")

    first.delete()
    first.wait_until_gone()
    jvm.collect(2)
    scrape = node.daemon_set(f"{mode}-2", render(values)).agent().wait_for_pauses(8, **labels)
    assert [found for found in identities(scrape) if found["pod"] == pod.name] == [labels]
    assert scrape.value("gclog_jvm_restarts_total", **labels) == 1
    assert scrape.value("gclog_lost_events_total", **labels) == 0


def test_discovery_reads_the_logs_inside_running_containers_and_on_the_node(machine, node, units):
    log = "/tmp/gc.log"
    jvms = [Puppet(machine, f"kafka-{number}", log_to(f"file={log}")) for number in range(2)]
    pods = [node.pod("data", f"kafka-{number}", jvm_pod(jvm, "broker")) for number, jvm in enumerate(jvms)]
    for jvm in jvms:
        jvm.collect(1)  # history
    own = node.daemon_set("inside", render(DISCOVER))
    agent = own.agent()
    for pauses, (jvm, pod) in enumerate(zip(jvms, pods), 2):
        agent.wait_for_pauses(0, **pod.labels)
        history = jvm.logged_seconds(log)
        jvm.collect(pauses)
        scrape = agent.wait_for_pauses(pauses, jvm="broker", container="broker", **pod.labels)
        assert scrape.value("gclog_pause_seconds_sum", **pod.labels) == pytest.approx(
            jvm.logged_seconds(log) - history, abs=1e-9)

    units.jvm("backup", log_to("file=/srv/backup/gc.log")).collect(4)
    scrape = agent.wait_for_pauses(4, jvm="backup")
    assert len(identities(scrape)) == 3 and {"jvm": "backup"} in identities(scrape)
    assert "level=warn" not in own.output("gctail")


def test_discovery_sees_a_pod_frozen_and_then_killed_for_its_memory(machine, node):
    agent = node.daemon_set("endings", render(DISCOVER)).agent()
    jvm = Puppet(machine, "batch", log_to("file=/tmp/gc.log"))
    pod = node.pod("data", "batch", jvm_pod(jvm, "job", resources={"limits": {"memory": "100Mi"}}))
    jvm.collect(1)
    agent.wait_for("gclog_jvm_suspended", 0, **pod.labels)
    for frozen in [1, 0]:
        machine.run(f"echo {frozen} >{jvm.cgroup}/cgroup.freeze")
        agent.wait_for("gclog_jvm_suspended", frozen, **pod.labels)

    jvm.outgrow_its_memory()
    before = agent.wait_for_exit("oom_killed", **pod.labels).value("gclog_pause_seconds_count", **pod.labels)
    jvm.collect(2)  # the kubelet has started it again
    scrape = agent.wait_for_pauses(before + 2, jvm="job", **pod.labels)
    assert scrape.value("gclog_jvm_up", **pod.labels) == 1


def test_discovery_inside_apparmor_sees_containers_and_not_the_nodes_own_jvms(machine, node, units):
    agent = node.daemon_set("confined", render(DISCOVER | {"keepAppArmor": True})).agent()
    units.jvm("hidden", log_to("file=/srv/hidden/gc.log")).collect(1)
    jvm = Puppet(machine, "solr", log_to("file=/tmp/gc.log"))
    pod = node.pod("data", "solr", jvm_pod(jvm, "solr"))
    jvm.collect(2)
    assert agent.wait_for_pauses(2, **pod.labels).value("gclog_pause_seconds_count", jvm="hidden") is None
    assert machine.run("cat /proc/$(pgrep --exact gctail)/attr/current").endswith("(enforce)")
