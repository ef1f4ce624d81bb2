"""A real JVM that runs the workload, and a reading of its log that owes nothing to gctail."""
import re
from decimal import Decimal
from pathlib import Path

from tests.e2e.harness.process import Process


def log_flags(jdk: int, path: Path) -> list[str]:
    return [f"-Xloggc:{path}", "-XX:+PrintGCDetails"] if jdk == 8 else [f"-Xlog:gc*:file={path}"]


class Jvm(Process):
    def collect(self, times: int = 1) -> None:
        """For the program Grow."""
        assert self.popen.stdin
        self.popen.stdin.write(b"x" * times)
        self.popen.stdin.flush()

    def system_gc(self) -> None:
        assert self.popen.stdin
        self.popen.stdin.write(b"gc\n")
        self.popen.stdin.flush()

    def finish(self) -> None:
        """Closes the workload's input, and waits for it to end well."""
        assert self.popen.stdin
        self.popen.stdin.close()
        assert self.wait() == 0, self.output


class ReferenceLog:
    """A second, unrotated -Xlog output, read with one regular expression.

    Right for collectors that never nest one pause in another: all but CMS, and Serial up to JDK 11.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.flag = f"-Xlog:gc,gc+phases:file={path}:none:filecount=0"

    def _milliseconds(self) -> list[Decimal]:
        pattern = r"^GC\(\d+\) (?:[YyO]: )?Pause .* (\d+\.\d+)ms$"
        return [Decimal(text) for text in re.findall(pattern, self.path.read_text(), re.MULTILINE)]

    @property
    def pauses(self) -> int:
        return len(self._milliseconds())

    @property
    def seconds(self) -> float:
        return float(sum(self._milliseconds()) / 1000)
