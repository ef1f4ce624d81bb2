"""The guest as a Kubernetes node: containerd and a kubelet that runs static pods."""
import json
import shutil
from pathlib import Path
from typing import Any

from tests.deploy.guest import puppet
from tests.deploy.guest.agent import Agent
from tests.deploy.guest.machine import Machine, eventually
from tests.workload.java import ROOT

Manifest = dict[str, Any]
SETTINGS = Path(__file__).with_name("node-settings")
PODS = "/etc/kubernetes/pods"


def start_kubelet(machine: Machine) -> None:
    kubelet = shutil.which("kubelet")
    assert kubelet, "there is no kubelet on PATH"
    machine.write("/usr/local/bin/kubelet", Path(kubelet), mode="755")
    machine.write("/opt/gctail.tar", ROOT / "build/packages/gctail-image-amd64.tar")
    machine.write("/etc/containerd/config.toml", SETTINGS / "containerd.toml")
    machine.write("/etc/cni/net.d/pods.conflist", SETTINGS / "network.conflist")
    machine.write("/etc/kubernetes/kubelet.yaml", SETTINGS / "kubelet.yaml")
    machine.run("systemctl start containerd")
    for image in ["pause", "jre", "gctail"]:
        machine.run(f"ctr --namespace=k8s.io images import /opt/{image}.tar")
    machine.run(f"mkdir -p {PODS}; systemd-run --unit=kubelet kubelet --config=/etc/kubernetes/kubelet.yaml")
    eventually(lambda: machine.get("127.0.0.1:10255", "/pods"), "the kubelet")


def jvm_pod(jvm: puppet.Puppet, container: str, umask: str = "077", **settings: Any) -> Manifest:
    """The spec of a pod that runs that JVM as user 1000. `settings` are its container's."""
    return {"securityContext": {"runAsUser": 1000, "runAsGroup": 1000},
            "containers": [{"name": container, "image": "localhost/jre:1",
                            "command": ["sh", "-c", f'umask {umask}; exec "$@"', "sh", *jvm.command],
                            "volumeMounts": [{"name": "puppets", "mountPath": puppet.HOME}], **settings}],
            "volumes": [{"name": "puppets", "hostPath": {"path": puppet.HOME}}]}


class Pod:
    def __init__(self, machine: Machine, namespace: str, name: str, spec: Manifest, **metadata: Any) -> None:
        self._machine = machine
        self._file = f"{PODS}/{name}.json"
        self.name = f"{name}-guest"  # the kubelet adds the node's name
        self.labels = {"namespace": namespace, "pod": self.name}
        # The kubelet passes over a hidden file, so it never reads half of this one.
        machine.write(f"{PODS}/.new", json.dumps({"apiVersion": "v1", "kind": "Pod", "spec": spec,
                                                  "metadata": {"namespace": namespace, "name": name, **metadata}}))
        machine.run(f"mv {PODS}/.new {self._file}")

    def status(self) -> Manifest:
        pods = json.loads(eventually(lambda: self._machine.get("127.0.0.1:10255", "/pods"), "the kubelet"))["items"]
        return next((pod["status"] for pod in pods or [] if pod["metadata"]["name"] == self.name), {})

    def container(self, name: str) -> Manifest:
        status = self.status()
        containers = status.get("containerStatuses", []) + status.get("initContainerStatuses", [])
        return next((container for container in containers if container["name"] == name), {})

    def agent(self) -> Agent:
        """The gctail in this pod, once the kubelet's probes have found it ready."""
        eventually(lambda: self.container("gctail").get("ready"), lambda: f"gctail to be ready: {self.status()}")
        return Agent(self._machine, self.status()["podIP"])

    def logs_of(self, container: str) -> str:
        """A pattern for the folder of that container's output."""
        return f"/var/log/pods/{self.labels['namespace']}_{self.name}_*/{container}"

    def output(self, container: str) -> str:
        return self._machine.attempt(f"cat {self.logs_of(container)}/*.log").stdout.decode()

    def delete(self) -> None:
        self._machine.run(f"rm -f {self._file}")

    def wait_until_gone(self) -> None:
        listing = f"ctr --namespace=k8s.io containers list --quiet 'labels.\"io.kubernetes.pod.name\"=={self.name}'"

        def is_gone() -> bool:
            containers = set(self._machine.run(listing).split())
            return containers.isdisjoint(self._machine.run("ctr --namespace=k8s.io tasks list --quiet").split())

        eventually(is_gone, f"{self.name} to end")


class Node:
    """Starts the pods of one test, and ends them."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._pods: list[Pod] = []

    def pod(self, namespace: str, name: str, spec: Manifest, **metadata: Any) -> Pod:
        self._pods.append(Pod(self._machine, namespace, name, spec, **metadata))
        return self._pods[-1]

    def daemon_set(self, name: str, documents: dict[str, Manifest]) -> Pod:
        """Runs the chart's pod. A static pod cannot name a ConfigMap, so that becomes a folder on the node."""
        template = documents["DaemonSet"]["spec"]["template"]
        folder = f"/srv/config-maps/{name}"
        for file, text in documents["ConfigMap"]["data"].items():
            self._machine.write(f"{folder}/{file}", text)
        volumes = [{"name": volume["name"], "hostPath": {"path": folder}} if "configMap" in volume else volume
                   for volume in template["spec"]["volumes"]]
        return self.pod("gctail", name, template["spec"] | {"volumes": volumes}, **template["metadata"])

    def close(self) -> None:
        """pytest shows the agents' output if the test has failed."""
        for pod in self._pods:
            print(pod.name, pod.output("gctail")[-4000:], sep="\n")
            pod.delete()
        for pod in self._pods:
            pod.wait_until_gone()
        self._machine.run("rm -rf /var/lib/gctail-node")
