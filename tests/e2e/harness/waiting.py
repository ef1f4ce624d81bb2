"""Tests wait for conditions, never for a length of time."""
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Generous, because it is only ever spent on a failure.
TIMEOUT_SECONDS = 30.0


def wait_until(condition: Callable[[], T | None], what: str | Callable[[], str], timeout: float = TIMEOUT_SECONDS) -> T:
    """The first true value of `condition`. `what` describes it for the failure, and may be computed then."""
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout:g} s for {what() if callable(what) else what}")
        time.sleep(0.01)
    return value
