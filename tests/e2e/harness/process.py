"""Child processes whose output is kept, and which never outlive their test."""
import contextlib
import http.client
import os
import re
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.e2e.harness.waiting import TIMEOUT_SECONDS, wait_until


class Process:
    """Standard error goes to the file `output`, and so does standard output unless `popen` says otherwise."""

    def __init__(self, command: Sequence[object], output: Path, **popen: Any) -> None:
        self.command = [str(word) for word in command]
        self._output = output
        with output.open("ab") as file:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
            self.popen = subprocess.Popen(self.command, **(streams | popen))
        self.pid = self.popen.pid  # If the command is only a wrapper, the caller sets this to the real process.

    @property
    def output(self) -> str:
        return self._output.read_text(errors="replace")

    def wait_for_output(self, pattern: str) -> re.Match[str]:
        def search() -> re.Match[str] | None:
            ended = self.popen.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not ended, f"{self.command[0]} ended without printing {pattern!r}:\n{self.output}"
            return match

        return wait_until(search, f"{self.command[0]} to print {pattern!r}")

    def wait(self) -> int:
        return self.popen.wait(2 * TIMEOUT_SECONDS)

    def send(self, signal_number: int) -> None:
        if self.popen.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal_number)
        if self.pid != self.popen.pid and signal_number in (signal.SIGCONT, signal.SIGKILL):
            self.popen.send_signal(signal.SIGCONT)  # nsenter stops itself when its child stops.

    def is_frozen(self) -> bool:
        """Whether a stop signal has reached every thread."""
        try:
            return all(") T " in stat.read_text() for stat in Path(f"/proc/{self.pid}/task").glob("*/stat"))
        except (FileNotFoundError, ProcessLookupError):  # a thread has just ended
            return False

    def stop(self, signal_number: int = signal.SIGTERM) -> int:
        self.send(signal_number)
        return self.wait()

    def kill(self) -> None:
        self.stop(signal.SIGKILL)
        if self.popen.stdin:
            self.popen.stdin.close()


@dataclass(frozen=True)
class Response:
    status: int
    headers: http.client.HTTPMessage
    text: str


class Server(Process):
    """A process that was told to listen on 127.0.0.1:0, and logs the port that it got."""

    port = 0

    def wait_for_port(self) -> None:
        self.port = int(self.wait_for_output(r'(?i)msg\W+listening( on)?\W+address\W+127\.0\.0\.1:(\d+)\D')[2])

    def wait_until_ready(self) -> None:
        wait_until(lambda: self.request("/-/ready").status == 200, f"{self.command[0]} to be ready")

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    def request(self, path: str, method: str = "GET", headers: dict[str, str] | None = None) -> Response:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT_SECONDS)
        try:
            connection.request(method, path, headers=headers or {})
            response = connection.getresponse()
            return Response(response.status, response.headers, response.read().decode())
        finally:
            connection.close()
