"""The task is in handouts/decision-lists.md."""

from noisepac import Conjunction, DecisionList, Literal, Stat, literals, show


def learn_decision_list(stat: Stat, n: int, epsilon: float) -> DecisionList:
    """A decision list with error at most epsilon, whichever legal answers stat(chi, tau) gives."""
    raise NotImplementedError
