"""Halve a guess for s = 1 - 2 eta until a rough hypothesis certifies it, and then learn once more."""

import math
from dataclasses import dataclass
from typing import Any

from noisepac import Examples, Hypothesis


@dataclass
class Agrees:
    """The label is the one that h gives."""

    h: Hypothesis

    def __call__(self, x: Any, b: int) -> bool:
        return self.h(x) == b


def advantage(ex: Examples, h: Hypothesis, slack: float, risk: float) -> float:
    """Estimates Pr[agree] - Pr[disagree] = s (1 - 2 error), which is never above s, to within slack."""
    m = math.ceil(2 * math.log(2 / risk) / slack**2)
    return 2 * ex.count(Agrees(h), m) / m - 1


def learn_without_bound(noisy_learner: Any, ex: Examples, epsilon: float, delta: float) -> Hypothesis:
    """The rough runs, the tests and the last run each get a third of delta."""
    stage = 1
    while True:
        guess = 2.0 ** (1 - stage)
        risk = delta / (3 * stage * (stage + 1))
        rough = noisy_learner(ex, 1 / 4, risk, (1 - guess) / 2)
        # Once guess <= s, the advantage is at least guess/2 and the test passes.
        certified = advantage(ex, rough, guess / 8, risk) - guess / 8
        if certified >= guess / 4:  # then s >= certified, whatever the rough hypothesis is
            return noisy_learner(ex, epsilon, delta / 3, (1 - certified) / 2)
        stage += 1
