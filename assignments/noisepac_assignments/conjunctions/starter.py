"""The task is in handouts/conjunctions.md."""

from noisepac import Conjunction, Literal, Stat, literals, show


def learn_conjunction(stat: Stat, n: int, epsilon: float) -> Conjunction:
    """A conjunction with error at most epsilon, whichever legal answers stat(chi, tau) gives."""
    raise NotImplementedError
