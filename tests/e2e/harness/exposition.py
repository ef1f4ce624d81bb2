"""Prometheus's text format, parsed for assertions."""
import re
from dataclasses import dataclass

_LABEL = r'(\w+)="((?:[^"\\]|\\.)*)"'
_SAMPLE = re.compile(rf"(?P<name>[\w:]+)(?:\{{(?P<labels>(?:{_LABEL},?)*)\}})? (?P<value>\S+)")


@dataclass(frozen=True)
class Sample:
    name: str
    labels: dict[str, str]
    value: float


def _parse(line: str) -> Sample:
    match = _SAMPLE.fullmatch(line)
    assert match, f"not a sample: {line!r}"
    labels = {name: re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], value)
              for name, value in re.findall(_LABEL, match["labels"] or "")}
    return Sample(match["name"], labels, float(match["value"]))


class Exposition:
    """Each query takes a metric's name, and labels that its series must have."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.samples = [_parse(line) for line in text.splitlines() if line and not line.startswith("#")]

    def select(self, name: str, /, **labels: str) -> list[Sample]:
        return [sample for sample in self.samples if sample.name == name and labels.items() <= sample.labels.items()]

    def value(self, name: str, /, **labels: str) -> float | None:
        """The sum of the matching series; None if there is none, which is not the same as 0."""
        samples = self.select(name, **labels)
        return sum(sample.value for sample in samples) if samples else None

    def label_values(self, name: str, label: str) -> set[str]:
        return {sample.labels[label] for sample in self.select(name)}
