"""What this worker has done since it started."""

from __future__ import annotations

import time
from collections import deque
from dataclasses import dataclass, field

_RATE_SECONDS = 10


@dataclass
class Tally:
    requests: int = 0
    rows: int = 0
    failures: int = 0
    jobs_closed: int = 0
    _samples: deque[tuple[float, int]] = field(default_factory=deque)

    def rate(self) -> float:
        """Requests a second, over the last few seconds in which this was asked."""
        now, samples = time.monotonic(), self._samples
        samples.append((now, self.requests))
        while len(samples) > 2 and samples[1][0] < now - _RATE_SECONDS:
            samples.popleft()
        then, requests = samples[0]
        return (self.requests - requests) / max(now - then, 0.5)
