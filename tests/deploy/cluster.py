"""A real kube-apiserver and etcd on loopback. It has no nodes, so it validates and admits but runs nothing."""
import json
import secrets
import socket
import subprocess

from tests.e2e.harness.installation import shell
from tests.e2e.harness.lab import Lab
from tests.e2e.harness.process import Process
from tests.e2e.harness.waiting import wait_until


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Cluster:
    def __init__(self, lab: Lab) -> None:
        folder, port, token = lab.folder, _free_port(), secrets.token_hex()
        etcd, peer = (f"http://127.0.0.1:{_free_port()}" for _ in range(2))
        lab.start(Process, ["etcd", f"--data-dir={folder}/etcd", f"--listen-client-urls={etcd}",
                            f"--advertise-client-urls={etcd}", f"--listen-peer-urls={peer}",
                            f"--initial-advertise-peer-urls={peer}", f"--initial-cluster=default={peer}"])
        shell("openssl", "genrsa", "-out", folder / "accounts.key", 2048)
        (folder / "tokens.csv").write_text(f"{token},test,test,system:masters\n")
        server = lab.start(Process, [
            "kube-apiserver", f"--etcd-servers={etcd}", "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
            f"--secure-port={port}", f"--cert-dir={folder}", f"--token-auth-file={folder}/tokens.csv",
            "--authorization-mode=RBAC", "--service-cluster-ip-range=10.0.0.0/24", "--endpoint-reconciler-type=none",
            f"--service-account-issuer=https://127.0.0.1:{port}", f"--service-account-key-file={folder}/accounts.key",
            f"--service-account-signing-key-file={folder}/accounts.key",
            "--disable-admission-plugins=ServiceAccount"])  # no controller is there to make the accounts
        self.kubeconfig = folder / "kubeconfig"
        self.kubeconfig.touch(0o600)
        self.kubeconfig.write_text(json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": {"server": f"https://127.0.0.1:{port}",
                                                      "certificate-authority": f"{folder}/apiserver.crt"}}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}]}))
        self._kubectl = ["kubectl", f"--kubeconfig={self.kubeconfig}", f"--cache-dir={folder}/cache"]
        server.wait_for_output("Serving securely")
        wait_until(lambda: self.attempt("get", "namespace", "default").returncode == 0, "the API server", timeout=120)

    def attempt(self, *arguments: str, manifest: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run([*self._kubectl, *arguments], input=manifest, capture_output=True, text=True)

    def kubectl(self, *arguments: str, manifest: str = "") -> str:
        return shell(*self._kubectl, *arguments, input=manifest)

    def dry_run(self, manifest: str, namespace: str = "default") -> subprocess.CompletedProcess[str]:
        return self.attempt("apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors",
                            f"--namespace={namespace}", "--filename=-", manifest=manifest)

    def add_stand_in_for(self, kind: str) -> None:
        """A definition of one of the Prometheus Operator's kinds that accepts any `spec`."""
        group, plural = "monitoring.coreos.com", kind.lower() + "s"
        schema = {"type": "object",
                  "properties": {"spec": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}}
        self.kubectl("apply", "--filename=-", manifest=json.dumps({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{plural}.{group}"},
            "spec": {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
                     "versions": [{"name": "v1", "served": True, "storage": True,
                                   "schema": {"openAPIV3Schema": schema}}]}}))
        wait_until(lambda: self.attempt("get", plural).returncode == 0, f"{kind} to be served")
