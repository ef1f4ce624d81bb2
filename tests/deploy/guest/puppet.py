"""Gives orders to a Puppet.java in the guest, whether a unit or a pod runs it."""
import re
from decimal import Decimal
from pathlib import Path

from tests.deploy.guest.machine import LIMIT_SECONDS, Machine, eventually
from tests.e2e.harness.installation import shell

# It holds the class and each puppet's pipes. A pod mounts it at the same path.
HOME = "/srv/puppets"
# The young generation is so large that the JVM collects only when it is told to.
FLAGS = ["-XX:+UseSerialGC", "-Xint", "-Xms128m", "-Xmn64m", "-Xmx512m"]


def log_to(output: str) -> str:
    return f"-Xlog:gc*,safepoint:{output}:time,uptime,level,tags"


def install(machine: Machine, scratch: Path) -> None:
    shell("javac", "--release", 17, "-Xlint:all", "-Werror", "-d", scratch, Path(__file__).with_name("Puppet.java"))
    machine.write(f"{HOME}/Puppet.class", scratch / "Puppet.class")


class Puppet:
    """Whoever starts it runs `command`. An order waits until the JVM is there to take it."""

    def __init__(self, machine: Machine, name: str, *flags: str) -> None:
        self._machine = machine
        self._pipes = f"{HOME}/{name}"
        self.command = ["java", *FLAGS, *flags, "-cp", HOME, "Puppet", self._pipes]
        machine.run(f"mkdir {self._pipes}; mkfifo -m 666 {self._pipes}/orders {self._pipes}/replies")

    def _order(self, order: str, replies: bool = True) -> None:
        script = f"echo {order} >{self._pipes}/orders" + (f"; read reply <{self._pipes}/replies" if replies else "")
        self._machine.run(f"timeout {LIMIT_SECONDS - 10:g} sh -c '{script}'")

    def collect(self, times: int) -> None:
        """Each collection is one pause."""
        self._order(f"collect {times}")

    def retain(self, megabytes: int) -> None:
        """A larger live set makes for longer pauses. Beyond 40 MB the JVM also collects by itself."""
        self._order(f"retain {megabytes}")

    def print(self, kilobytes: int) -> None:
        self._order(f"print {kilobytes}")

    def exit(self) -> None:
        self._order("exit 0", replies=False)

    def outgrow_its_memory(self) -> None:
        """Fills 400 MB, which fit in its heap. It has a lower limit, so this waits for the kernel to kill it."""
        killed = f"Killed process {self.pid} "
        self._order("retain 400", replies=False)
        # The kubelet is no witness, because containerd sometimes misses the kill and reports a plain error.
        eventually(lambda: killed in self._machine.run("dmesg"), "the kernel to log an OOM kill")

    @property
    def pid(self) -> int:
        return int(self._machine.run(f"pgrep --full '^[^ ]*java .* Puppet {self._pipes}$'"))

    @property
    def cgroup(self) -> str:
        """Its folder under /sys/fs/cgroup."""
        return "/sys/fs/cgroup" + self._machine.run(f"cat /proc/{self.pid}/cgroup").removeprefix("0::")

    def logged_seconds(self, log: str) -> float:
        """The sum of the pauses in that file, as the JVM names it, by a reading that owes nothing to gctail."""
        text = self._machine.run(f"cat /proc/{self.pid}/root{log}")
        return float(sum(map(Decimal, re.findall(r"(?m) Pause .* (\d+\.\d+)ms$", text))) / 1000)
