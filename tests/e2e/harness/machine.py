"""A pid namespace that stands for a machine, so that an agent that looks for JVMs sees only those of its test."""
import json
import os
import pwd
import random
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import pytest

from tests.e2e.harness import gctail
from tests.e2e.harness.installation import ON_LOOPBACK, shell
from tests.e2e.harness.jvm import Jvm
from tests.e2e.harness.lab import NOBODY, Lab
from tests.e2e.harness.process import Process
from tests.e2e.harness.waiting import wait_until
from tests.workload import java

P = TypeVar("P", bound=Process)
IS_ROOT = os.geteuid() == 0
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
needs_root = pytest.mark.skipif(not IS_ROOT, reason="only root can start processes of other users")


def innermost_child(pid: int, depth: int) -> int:
    for _ in range(depth):
        children = Path(f"/proc/{pid}/task/{pid}/children")
        pid = int(wait_until(lambda: children.read_text().split(), "a wrapper to start its command")[0])
    return pid


class Machine:
    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        unshare = ["unshare", *([] if IS_ROOT else ["--user", "--map-root-user"]), "--pid", "--fork", "--mount-proc"]
        if subprocess.run([*unshare, "true"], capture_output=True).returncode != 0:
            pytest.skip("pid namespaces are not available")
        # JVMs name their files of counters after their pids, which the machines of other tests have too.
        users = ["root", pwd.getpwuid(NOBODY).pw_name] if IS_ROOT else ["root"]
        mounts = "".join(f"mkdir -p {folder} && mount -t tmpfs -o mode=755,uid={uid} none {folder}\n"
                         for uid, folder in zip((0, NOBODY), (f"/tmp/hsperfdata_{user}" for user in users)))
        # jcmd finds a JVM by a socket in /tmp that is named after its pid, so each machine counts from another pid.
        first_pid = f"echo {random.randrange(300, 25_000)} >/proc/sys/kernel/ns_last_pid"
        boot = f"{mounts}{first_pid}; echo booted; exec sleep infinity"
        init = lab.start(Process, [*unshare, "--kill-child", "sh", "-ec", boot])
        init.wait_for_output("booted")
        self._enter = ["nsenter", "--target", str(innermost_child(init.pid, 1)), "--pid", "--mount",
                       *([] if IS_ROOT else ["--user", "--preserve-credentials"])]

    def start(self, kind: type[P], command: Sequence[object], wrappers: int = 0, **popen: Any) -> P:
        """`wrappers` says how many processes in `command` only fork the next and wait."""
        process = self.lab.start(kind, [*self._enter, *command], **popen)
        process.pid = innermost_child(process.pid, 1 + wrappers)
        return process

    def run(self, *command: object) -> str:
        return shell(*self._enter, *command)

    def give_out_next(self, pid: int) -> None:
        self.run("sh", "-c", f"echo {pid - 1} >/proc/sys/kernel/ns_last_pid")

    def shared_copy(self, path: Path) -> Path:
        """The checkout may be closed to other users."""
        copy = self.lab.folder / path.name
        if copy.exists():
            return copy
        return Path(shutil.copytree(path, copy) if path.is_dir() else shutil.copy(path, copy))

    def idle(self, flags: Sequence[str], main: str = "Grow", jdk: int = java.DEBIAN_JDK) -> list[str]:
        """The command of a JVM that collects only when it is told to."""
        command = self.java(flags, jdk=jdk, collector="serial")
        arguments = ["0"] if main == "Grow" else ["steady", "pace=1", "live=1"]
        return [*command[:command.index("Workload")], main, *arguments]

    def java(self, flags: Sequence[str], workload: str = "steady pace=100", jdk: int = java.DEBIAN_JDK,
             collector: str = "g1") -> list[str]:
        """The command of a JVM that shares its counters, as JVMs do by default."""
        try:
            command = java.workload_command(jdk, collector, ["-XX:+UsePerfData", *flags], workload.split())
        except java.MissingJdk as error:
            pytest.skip(str(error))
        command[command.index("-cp") + 1] = str(self.shared_copy(java.workload_classes()))
        return command

    def jcmd(self, *words: str) -> None:
        """Sends a command to the machine's only JVM."""
        self.run(java.find_java(java.DEBIAN_JDK).resolve().with_name("jcmd"), self.ps(1)[0]["pid"], *words)

    @staticmethod
    def age_of(process: Process) -> float:
        started = int(Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[19])
        return time.clock_gettime(time.CLOCK_BOOTTIME) - started / os.sysconf("SC_CLK_TCK")

    def jvm(self, command: Sequence[object], **popen: Any) -> Jvm:
        return self.start(Jvm, command, stdin=subprocess.PIPE, **popen)

    def container(self, setup: str, command: Sequence[object], **popen: Any) -> Jvm:
        """Runs a JVM as process 1 of its own pid and mount namespaces, after the shell command `setup`."""
        script = f'mount -t tmpfs none /tmp/hsperfdata_root\n{setup}\nexec "$@"'
        return self.jvm(["unshare", "--pid", "--fork", "--mount-proc", "sh", "-ec", script, "sh", *command], wrappers=1,
                        **popen)

    def forged_pod(self, folder: Path) -> Jvm:
        """Runs a JVM of an ordinary user, who imitates the kubelet's mounts within a user namespace."""
        forged = folder / "pods/1c9f7d2e-5a44-4c0b-9d55-0e2f6a7b8c90/containers/app/x"
        forged.mkdir(parents=True)
        script = f'mount --bind {forged} {forged} && exec "$@"'
        return self.jvm([*AS_NOBODY, "unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script, "sh",
                         *self.java(["-XX:-UsePerfData"])])

    def agent(self, *arguments: object, config: dict[str, Any] | None = None,
              rights: Sequence[str] = ()) -> gctail.Agent:
        """Starts `gctail --discover`. `rights` is a command that drops some, such as AS_NOBODY."""
        if config is not None:
            self.lab.write_config(config)
            arguments = (*arguments, f"--config.file={self.lab.config_file}")
        agent = self.start(gctail.Agent, [*rights, self._gctail(rights), ON_LOOPBACK, "--discover", *arguments])
        agent.wait_for_port()
        agent.wait_until_ready()
        return agent

    def ps(self, count: int, rights: Sequence[str] = (), with_log: int = 0) -> list[dict[str, Any]]:
        """The JVMs that `gctail ps` lists, once there are `count` of them and so many have a log."""
        def attempt() -> list[dict[str, Any]] | None:
            jvms: list[dict[str, Any]] = json.loads(self.ps_output("json", rights))["jvms"]
            return jvms if len(jvms) == count and sum("log" in jvm for jvm in jvms) >= with_log else None

        return wait_until(attempt, lambda: f"gctail ps to list {count} JVMs: {self.ps_output('text', rights)}")

    def ps_output(self, output_format: str, rights: Sequence[str] = ()) -> str:
        return self.run(*rights, self._gctail(rights), "ps", f"--format={output_format}")

    def _gctail(self, rights: Sequence[str]) -> Path:
        return self.shared_copy(gctail.BINARY) if rights else gctail.BINARY
