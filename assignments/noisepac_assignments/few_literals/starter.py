"""The task is in handouts/few-literals.md."""

import math

from noisepac import Conjunction, Literal, Stat, literals, show


def learn_few_literals(stat: Stat, n: int, k: int, epsilon: float) -> Conjunction:
    """At most 2 ceil(k ln(4/epsilon)) literals, with error at most epsilon."""
    raise NotImplementedError
