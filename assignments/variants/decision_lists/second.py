"""Rivest's algorithm from statistics: always append the unused rule that looks least wrong."""

from typing import Any

import numpy as np

from noisepac import DecisionList, Literal, Stat


class Mistake:
    """The example gets past `passed`, has x[index] == value, and is not labelled `bit`."""

    def __init__(self, passed: dict[int, int], index: int, value: int, bit: int) -> None:
        self.columns = np.array(list(passed), dtype=int)
        self.values = np.array(list(passed.values()), dtype=int)
        self.index, self.value, self.bit = index, value, bit

    def __call__(self, x: Any, b: int) -> bool:
        return np.all(x[self.columns] == self.values) & (x[self.index] == self.value) & (b != self.bit)


def learn_decision_list(stat: Stat, n: int, epsilon: float) -> DecisionList:
    """Some unused rule is perfect, so each of at most n + 1 choices costs at most 2 tau."""
    tau = epsilon / (3 * (n + 1))
    if n == 0:
        return DecisionList([], int(stat(lambda x, b: b == 1, 0.25) > 0.5))
    passed: dict[int, int] = {}  # the bits of a point that no rule so far has caught
    rules: list[tuple[Literal, int]] = []
    while True:
        unused = [(i, v, bit) for i in range(n) for v in (0, 1) for bit in (0, 1) if passed.get(i, v) == v]
        index, value, bit = min(unused, key=lambda rule: stat(Mistake(passed, *rule), tau))
        if index in passed:  # this rule catches all that is left: it is the default
            return DecisionList(rules, bit)
        rules.append((Literal(index, value == 1), bit))
        passed[index] = 1 - value
