"""Wald's sequential test of "fails with probability at most delta" against "at least 2 delta"."""

import math
from dataclasses import dataclass
from functools import cached_property

# A right answer meets at most MAX_TESTS tests, so it loses a mark by chance less than once in a million.
FALSE_REJECTION = 1e-9
MAX_TESTS = 1000
# Passing at the cap adds a little to this, and the sum stays under 1%.
FALSE_ACCEPTANCE = 0.0095
_CAP_OVER_MEAN = 3


@dataclass(frozen=True)
class SequentialTest:
    delta: float

    @cached_property
    def _success_step(self) -> float:
        return math.log((1 - 2 * self.delta) / (1 - self.delta))

    @cached_property
    def cap(self) -> int:
        """A few times the mean number of trials that it takes to reject at 2 delta."""
        drift = 2 * self.delta * math.log(2) + (1 - 2 * self.delta) * self._success_step
        return math.ceil(_CAP_OVER_MEAN * -math.log(FALSE_REJECTION) / drift)

    def verdict(self, trials: int, failures: int) -> bool | None:
        """True to pass, False to reject, None to run another trial."""
        log_ratio = failures * math.log(2) + (trials - failures) * self._success_step
        if log_ratio >= -math.log(FALSE_REJECTION):
            return False
        return True if log_ratio <= math.log(FALSE_ACCEPTANCE) or trials >= self.cap else None
