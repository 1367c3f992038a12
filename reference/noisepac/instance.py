"""A target and a distribution, and the exact probabilities that they determine."""

from dataclasses import dataclass, field

from noisepac.concepts import Hypothesis
from noisepac.distributions.base import Distribution
from noisepac.parameters import noise_rate, require_width
from noisepac.predicates.compiler import Chi, compile_predicate
from noisepac.predicates.diagram import FALSE, Node, negation
from noisepac.predicates.predicate import Predicate
from noisepac.predicates.work import limited


@dataclass(frozen=True, eq=False)
class Instance:
    """What a learner cannot see."""

    target: Hypothesis
    distribution: Distribution
    _negatives: Node = field(init=False, repr=False)

    def __post_init__(self) -> None:
        require_width(self.target.width, self.n)
        object.__setattr__(self, "_negatives", negation(self.target.diagram))

    @property
    def n(self) -> int:
        return self.distribution.n

    def probability(self, chi: Chi, eta: float = 0) -> float:
        """Pr[chi(x, b)], where b is the target's label, flipped with probability eta."""
        return self._probability(compile_predicate(chi, self.n, self.distribution.real), noise_rate(eta))

    @limited
    def _probability(self, query: Predicate, eta: float) -> float:
        if query.if_0 is query.if_1:
            return self.distribution.mass(query.if_0)
        clean = self._mass_by_label(query.if_0, query.if_1)
        return min(
            1.0, (1 - eta) * clean + eta * self._mass_by_label(query.if_1, query.if_0) if eta else clean
        )

    def _mass_by_label(self, among_negatives: Node, among_positives: Node) -> float:
        total = 0.0
        for region, side in (among_negatives, self._negatives), (among_positives, self.target.diagram):
            if region is not FALSE:
                total += self.distribution.mass(region, side)
        return total

    def error(self, h: Hypothesis) -> float:
        """Pr[h(x) != c(x)], against the clean target."""
        require_width(h.width, self.n)
        return self.probability(h.disagreement())

    def __repr__(self) -> str:
        return f"target {self.target}; distribution: {self.distribution}"
