"""The textbook's learner: keep the literals that are significant and not harmful."""

from dataclasses import dataclass
from typing import Any

from noisepac import Conjunction, Literal, Stat


@dataclass(frozen=True)
class BitIs:
    """The event x[index] == value, on an example whose label is one of `labels`."""

    index: int
    value: int
    labels: tuple[int, ...]

    def __call__(self, x: Any, b: int) -> bool:
        return x[self.index] == self.value and b in self.labels


def learn_conjunction(stat: Stat, n: int, epsilon: float) -> Conjunction:
    """Each of the 2n literals, wrongly kept or wrongly dropped, costs at most 2.5 tau."""
    tau = epsilon / (8 * max(n, 1))
    threshold = 1.5 * tau  # a probability of 0 is always reported below this
    kept = []
    for index in range(n):
        for false_at in (0, 1):
            significant = stat(BitIs(index, false_at, (0, 1)), tau) > threshold
            if significant and stat(BitIs(index, false_at, (1,)), tau) <= threshold:
                kept.append(Literal(index, false_at == 0))
    return Conjunction(kept)
