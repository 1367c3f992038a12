"""The ways in which the checks answer statistical queries."""

from noisepac import BEHAVIOURS
from noisepac.oracles.statistics import Answerer
from noisepac.predicates.predicate import Predicate


def contrary(chi: Predicate, tau: float, truth: float) -> float:
    """Makes what never happens look likelier than what rarely does."""
    return truth - tau * (1 - 1e-9) if truth else tau


Behaviour = str | Answerer
EVERY_BEHAVIOUR: tuple[Behaviour, ...] = (*BEHAVIOURS, contrary)
INEXACT = EVERY_BEHAVIOUR[1:]
