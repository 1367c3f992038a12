"""The ways in which the checks answer statistical queries."""

from noisepac import BEHAVIOURS
from noisepac.oracles.statistics import Answerer
from noisepac.predicates.predicate import Predicate


def contrary(chi: Predicate, tau: float, truth: float) -> float:
    """Makes what never happens look likelier than what rarely does."""
    return truth - tau * (1 - 1e-9) if truth else tau


def rounded(chi: Predicate, tau: float, truth: float) -> float:
    """Hides small differences, so that many answers tie."""
    step = 2 * tau * (1 - 1e-9)
    return round(truth / step) * step


Behaviour = str | Answerer
EVERY_BEHAVIOUR: tuple[Behaviour, ...] = (*BEHAVIOURS, contrary, rounded)
INEXACT = EVERY_BEHAVIOUR[1:]
