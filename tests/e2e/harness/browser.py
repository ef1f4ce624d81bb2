"""Headless Chromium, driven through its DevTools pipe."""
import base64
import json
import os
import select
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any

from tests.e2e.harness.waiting import TIMEOUT_SECONDS

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def find_chromium() -> str | None:
    return shutil.which(os.environ.get("CHROMIUM", "chromium"))


class Browser:
    """One tab. `requests` and `complaints` are those of the page that was opened last."""

    def __init__(self, program: str, profile: Path) -> None:
        command = [program, *FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # It reads commands from descriptor 3 and answers on 4.
        self._process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", *command], bufsize=0,
                                         stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                                         start_new_session=True)
        self._unread = b""
        self._last_id = 0
        self._session: dict[str, str] = {}
        self._events: list[dict[str, Any]] = []
        target = self._call("Target.createTarget", url="about:blank")["targetId"]
        self._session = {"sessionId": self._call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in ("Page", "Network", "Log"):
            self._call(f"{domain}.enable")

    def close(self) -> None:
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()

    def open(self, url: str) -> None:
        self._events.clear()
        self._call("Page.navigate", url=url)
        while not self._seen("Page.loadEventFired"):
            self._events.append(self._receive())

    def resize(self, width: int, scheme: str = "light") -> None:
        self._call("Emulation.setDeviceMetricsOverride", width=width, height=600, deviceScaleFactor=1, mobile=False)
        self._call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def evaluate(self, expression: str) -> Any:
        answer = self._call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector: str, expression: str = "e.textContent") -> list[Any]:
        """The value of `expression` for each matching element `e`."""
        return list(self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})"))

    def screenshot(self, path: Path) -> None:
        width, height = self.evaluate("[innerWidth, document.documentElement.scrollHeight]")
        clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
        path.write_bytes(base64.b64decode(
            self._call("Page.captureScreenshot", captureBeyondViewport=True, clip=clip)["data"]))

    @property
    def text(self) -> str:
        return str(self.evaluate("document.body.innerText"))

    @property
    def requests(self) -> list[str]:
        urls = (event["request"]["url"] for event in self._seen("Network.requestWillBeSent"))
        return [url for url in urls if not url.startswith("data:")]

    @property
    def complaints(self) -> list[str]:
        return [event["entry"]["text"] for event in self._seen("Log.entryAdded")]

    def _seen(self, method: str) -> list[dict[str, Any]]:
        return [event["params"] for event in self._events if event.get("method") == method]

    def _call(self, method: str, **params: Any) -> dict[str, Any]:
        self._last_id += 1
        assert self._process.stdin is not None
        self._process.stdin.write(
            json.dumps({"id": self._last_id, "method": method, "params": params, **self._session}).encode() + b"\0")
        while (message := self._receive()).get("id") != self._last_id:
            self._events.append(message)
        assert "error" not in message, message
        return dict(message["result"])

    def _receive(self) -> dict[str, Any]:
        assert self._process.stdout is not None
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], 3 * TIMEOUT_SECONDS)[0], "Chromium does not answer"
            chunk = self._process.stdout.read(1 << 16)
            assert chunk, "Chromium has ended"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return dict(json.loads(message))
