"""A unified GC log that the test writes itself, where it needs exact values or exact timing."""
import time
from datetime import datetime, timezone
from pathlib import Path

MEGABYTE = 1 << 20
YOUNG = "Young (Normal) (G1 Evacuation Pause)"
FULL = "Full (G1 Compaction Pause)"


class WrittenLog:
    """Appends lines with the recommended decorators. The log's clock advances by 1 ms a line."""

    def __init__(self, path: Path, started: float | None = None) -> None:
        self.path = path
        self._started = round(time.time() if started is None else started, 3)
        self._uptime = 0.0
        self._gc_id = 0

    @property
    def now(self) -> float:
        """The last line's time."""
        return self._started + self._uptime

    def wait(self, seconds: float) -> None:
        """Advances the log's clock."""
        self._uptime += seconds

    def append(self, text: str) -> None:
        with self.path.open("a") as file:
            file.write(text)

    def decorate(self, tags: str, message: str, level: str = "info") -> str:
        self._uptime += 0.001
        stamp = datetime.fromtimestamp(self.now, timezone.utc).isoformat(timespec="milliseconds")
        return f"[{stamp.replace('+00:00', '+0000')}][{self._uptime:.3f}s][{level}][{tags:<12}] {message}\n"

    def line(self, tags: str, message: str, level: str = "info") -> None:
        self.append(self.decorate(tags, message, level))

    def start_jvm(self, collector: str = "G1") -> "WrittenLog":
        """Writes the header of a new JVM with a 256 MB heap."""
        self._started, self._uptime, self._gc_id = self.now, 0.0, 0
        self.line("gc", f"Using {collector}")
        self.line("gc,init", "Version: 17.0.9+9 (release)")
        self.line("gc,init", "Heap Max Capacity: 256M")
        return self

    def begin_pause(self, title: str = YOUNG) -> None:
        self.line("gc,start", f"GC({self._gc_id}) Pause {title}")

    def end_pause(self, milliseconds: float, title: str = YOUNG, heap: str = "60M->20M(128M)") -> None:
        self.append(self.decorate("gc", f"GC({self._gc_id}) Pause {title} {heap} {milliseconds:.3f}ms")
                    + self.decorate("gc,cpu", f"GC({self._gc_id}) User=0.02s Sys=0.01s Real=0.01s"))
        self._gc_id += 1

    def abandon_pause(self) -> None:
        self._gc_id += 1

    def pause(self, milliseconds: float = 5, title: str = YOUNG, heap: str = "60M->20M(128M)") -> None:
        self.begin_pause(title)
        self.end_pause(milliseconds, title, heap)

    def safepoint(self, operation: str, reach_ns: int, at_ns: int) -> None:
        self.line("safepoint", f'Safepoint "{operation}", Time since last: 1000000 ns, Reaching safepoint: '
                               f"{reach_ns} ns, At safepoint: {at_ns} ns, Total: {reach_ns + at_ns} ns")
