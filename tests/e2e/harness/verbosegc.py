"""A simulated OpenJ9: it writes verbose GC XML as the JVM's source formats it, and keeps its own count of pauses."""
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

MEGABYTE = 1 << 20
NURSERY, SURVIVOR, TENURE = 2048 * MEGABYTE, 256 * MEGABYTE, 6144 * MEGABYTE
HEAP = NURSERY + TENURE
SECRET = "-Dpassword=not-for-export"


def space(used: int, total: int) -> str:
    return f'free="{total - used}" total="{total}" percent="{(total - used) * 100 // total}"'


class VerboseGc:
    """Writes to `paths` in turn, `cycles` stops to each, as -Xverbosegclog:FILE,FILES,CYCLES does."""

    def __init__(self, paths: list[Path], policy: str = "gencon", cycles: int = 1 << 30) -> None:
        self.pauses: list[tuple[str, int]] = []  # kind and microseconds
        self.tenured = 4200 * MEGABYTE
        self._paths, self._policy, self._cycles = paths, policy, cycles
        self._now = datetime(2026, 3, 1, 10, 15)
        self._id = self._stops = self._slot = self._cycle = 0

    def write(self, *lines: str) -> None:
        with self._paths[self._slot].open("a") as file:
            file.write("".join(line + "\n" for line in lines))

    def next_id(self) -> str:
        self._id += 1
        return f'id="{self._id}"'

    def stamp(self) -> str:
        return f'timestamp="{self._now.isoformat(timespec="milliseconds")}"'

    def stanza(self, name: str, attributes: str = "", *children: str, context: int | None = None) -> None:
        words = [name, self.next_id(), attributes, "" if context is None else f'contextid="{context}"', self.stamp()]
        tag = " ".join(filter(None, words))
        self.write(*([f"<{tag}>", *(f"  {child}" for child in children), f"</{name}>"] if children else [f"<{tag} />"]))

    def start(self) -> "VerboseGc":
        """A new run, in the first file."""
        self._id = self._stops = self._slot = 0
        self._now += timedelta(minutes=1)
        self._open()
        return self

    def _open(self) -> None:
        self._paths[self._slot].write_text("")
        self.write('<?xml version="1.0" ?>', "<!-- Written, not recorded from a JVM. -->",
                   '<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="7f3a21c9e_CMPRSS">', "")
        self.stanza("initialized", "", f'<attribute name="gcPolicy" value="-Xgcpolicy:{self._policy}" />',
                    f'<attribute name="maxHeapSize" value="{HEAP:#x}" />',
                    f'<attribute name="initialHeapSize" value="{HEAP:#x}" />',
                    "<system>", '  <attribute name="numCPUs" value="6" />', "</system>",
                    "<vmargs>", f'  <vmarg name="{SECRET}" />', "</vmargs>")

    @contextmanager
    def stop(self, kind: str, microseconds: int) -> Iterator[None]:
        self._now += timedelta(milliseconds=750)
        self.stanza("exclusive-start", 'intervalms="750.000"',
                    '<response-info timems="0.125" idlems="0.050" threads="3" lastname="worker &lt;1&gt;" />')
        yield
        self._now += timedelta(microseconds=microseconds)
        self.stanza("exclusive-end", f'durationms="{microseconds / 1000:.3f}"')
        self.write("")
        self.pauses.append((kind, microseconds))
        self._stops += 1
        if self._stops % self._cycles == 0:
            self.write("</verbosegc>")
            self._slot = (self._slot + 1) % len(self._paths)
            self._open()

    @contextmanager
    def allocation_failure(self, satisfied: bool = True) -> Iterator[None]:
        self.stanza("af-start", 'threadId="00B2" totalBytesRequested="48" intervalms="750.000"')
        yield
        outcome = "satisfied" if satisfied else "unsatisfied"
        self.write(f'<allocation-{outcome} {self.next_id()} threadId="00A1" bytesRequested="48" />')
        self.stanza("af-end", f'threadId="00B2" success="{str(satisfied).lower()}"')

    def start_cycle(self, kind: str) -> int:
        self.stanza("cycle-start", f'type="{kind}" intervalms="750.000"', context=0)
        self._cycle = self._id
        return self._cycle

    def end_cycle(self, kind: str, cycle: int | None = None) -> None:
        self.stanza("cycle-end", f'type="{kind}"', context=cycle or self._cycle)

    def operation(self, kind: str, *children: str, cycle: int | None = None) -> None:
        self.stanza("gc-op", f'type="{kind}" timems="1.500"', *children, context=cycle or self._cycle)

    def _memory(self, tag: str, attributes: str, young: int) -> None:
        old = [f'<mem type="tenure" {space(self.tenured, TENURE)}>',
               f'  <mem type="soa" {space(self.tenured, TENURE)} />',
               '  <mem type="loa" free="0" total="0" percent="0" />', "</mem>"]
        total = HEAP
        if self._policy == "gencon":
            spaces = [f'<mem type="nursery" {space(young + SURVIVOR, NURSERY)}>',
                      f'  <mem type="allocate" {space(young, NURSERY - SURVIVOR)} />',
                      f'  <mem type="survivor" {space(SURVIVOR, SURVIVOR)} />', "</mem>", *old,
                      '<remembered-set count="2200" />']
            young += SURVIVOR
        elif self._policy == "balanced":
            spaces = [f'<mem type="eden" {space(young, NURSERY)} />']
        else:
            spaces, young, total = old, 0, TENURE
        self.write(f'<{tag} {self.next_id()} {attributes}>',
                   f"  <mem-info {self.next_id()} {space(young + self.tenured, total)}>",
                   *(f"    {line}" for line in spaces), "  </mem-info>", f"</{tag}>")

    @contextmanager
    def increment(self, kind: str, tenured_change: int = 0, cycle: int | None = None) -> Iterator[None]:
        """One collection's work in a stop, between two readings of the heap."""
        head = f'type="{kind}" contextid="{cycle or self._cycle}"'
        self._memory("gc-start", f"{head} {self.stamp()}", 1792 * MEGABYTE)
        if kind != "global mark phase":
            self.write(f'<allocation-stats totalBytes="{1760 * MEGABYTE}" >',
                       f'  <allocated-bytes non-tlh="{60 * MEGABYTE}" tlh="{1700 * MEGABYTE}" />',
                       '  <largest-consumer threadName="worker-1" threadId="00A1" bytes="7340032" />',
                       "</allocation-stats>")
        yield
        self.tenured += tenured_change
        self._memory("gc-end", f'{head} durationms="2.000" usertimems="7.000" systemtimems="0.500" stalltimems="0.250" '
                               f'{self.stamp()} activeThreads="4"', 32 * MEGABYTE)

    def scavenge_increment(self, *trouble: str) -> None:
        with self.increment("scavenge", MEGABYTE):
            self.operation("scavenge", '<scavenger-info tenureage="9" tenuremask="7e00" tiltratio="87" />',
                           f'<memory-copied type="nursery" objects="410000" bytes="{32 * MEGABYTE}" />',
                           f'<memory-copied type="tenure" objects="13000" bytes="{MEGABYTE}" />',
                           '<finalization candidates="21" enqueued="4" />',
                           '<ownableSynchronizers candidates="640" cleared="12" />',
                           '<references type="soft" candidates="310" cleared="0" enqueued="0" dynamicThreshold="30" />',
                           '<references type="weak" candidates="95" cleared="40" enqueued="8" />',
                           '<object-monitors candidates="33" cleared="5"  />', *trouble)

    def global_increment(self, kind: str = "global", cycle: int | None = None) -> None:
        with self.increment(kind, 4100 * MEGABYTE - self.tenured, cycle):
            self.operation("mark", '<trace-info objectcount="900000" scanbytes="52000000" />', cycle=cycle)
            self.operation("classunload", '<classunload-info classloadercandidates="70" classloadersunloaded="2" '
                                          'classesunloaded="11" quiescems="0.000" />', cycle=cycle)
            self.operation("sweep", cycle=cycle)
        self.end_cycle(kind, cycle)

    def collect_nursery(self, *trouble: str) -> None:
        self.start_cycle("scavenge")
        self.scavenge_increment(*trouble)
        self.end_cycle("scavenge")

    def collect_all(self) -> None:
        kind = "global garbage collect" if self._policy == "balanced" else "global"
        self.start_cycle(kind)
        self.global_increment(kind)

    def scavenge(self, microseconds: int = 6250) -> None:
        with self.stop("young", microseconds), self.allocation_failure():
            self.collect_nursery()

    def system_gc(self, microseconds: int = 412_500, reason: str = "explicit") -> None:
        with self.stop("full", microseconds):
            self.write(f'<sys-start reason="{reason}" {self.next_id()} {self.stamp()} intervalms="750.000" />')
            self.collect_all()
            self.stanza("sys-end")
