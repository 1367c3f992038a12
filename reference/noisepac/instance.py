"""A target and a distribution, and the exact probabilities that they determine."""

from dataclasses import dataclass

from noisepac.concepts import Hypothesis
from noisepac.distributions.base import Distribution
from noisepac.parameters import noise_rate, require_width
from noisepac.predicates.compiler import Chi, compile_predicate
from noisepac.predicates.diagram import negation


@dataclass(frozen=True, eq=False)
class Instance:
    """What a learner cannot see."""

    target: Hypothesis
    distribution: Distribution

    def __post_init__(self) -> None:
        require_width(self.target.width, self.n)

    @property
    def n(self) -> int:
        return self.distribution.n

    def probability(self, chi: Chi, eta: float = 0) -> float:
        """Pr[chi(x, b)], where b is the target's label, flipped with probability eta."""
        query = compile_predicate(chi, self.n, self.distribution.real)
        mass, positives = self.distribution.mass, self.target.diagram
        if eta and noise_rate(eta) and query.if_0 is not query.if_1:
            return (1 - eta) * self.probability(query) + eta * self.probability(query.flipped)
        if query.if_0 is query.if_1:
            return mass(query.if_0)
        return min(1.0, mass(query.if_1, positives) + mass(query.if_0, negation(positives)))

    def error(self, h: Hypothesis) -> float:
        """Pr[h(x) != c(x)], against the clean target."""
        require_width(h.width, self.n)
        return self.probability(h.disagreement())

    def __repr__(self) -> str:
        return f"target {self.target}; distribution: {self.distribution}"
