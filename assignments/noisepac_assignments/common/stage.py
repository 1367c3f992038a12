"""An instance together with hypotheses of known error, for the learners that the checks supply."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from noisepac import DecisionList, Hypothesis, Instance, Literal
from noisepac_assignments.common.bits import between, product_where, random_literals

# As multiples of epsilon: just inside what a run at epsilon/2 or epsilon may return, and just outside.
_GOOD, _BAD = (0.49, 0.999), (1.001, 1.002, 1.003, 1.004)


@dataclass(frozen=True)
class Stage:
    instance: Instance
    ladder: list[tuple[float, Hypothesis]]  # hypotheses with their errors
    bad: list[Hypothesis]

    def worst_allowed(self, epsilon: float) -> Hypothesis:
        """A right learner may return anything within epsilon, so this one returns the worst that it has."""
        allowed = [each for each in self.ladder if each[0] <= epsilon]
        return max(allowed, key=lambda each: each[0])[1] if allowed else self.instance.target

    def any_bad(self, rng: Generator) -> Hypothesis:
        return self.bad[int(rng.random() * len(self.bad))]


@dataclass(frozen=True)
class BitStage(Stage):
    target_literal: Literal
    free: list[Literal]  # independent of the target, each true with a probability of its own


def bit_stage(rng: Generator, epsilon: float, free: int = 2, also: tuple[float, ...] = ()) -> BitStage:
    """The target is a fair literal. Overruling it where another holds costs half of that one's weight."""
    errors = [*also, *(epsilon * share for share in _GOOD + _BAD)]
    c, *others = zs = random_literals(rng, 1 + len(errors) + free)
    chances = [0.5, *(2 * np.array(errors)), *rng.uniform(0.2, 0.8, free)]
    spoiled = [[DecisionList([(z, bit), (c, 1)], 0) for bit in (0, 1)] for z in others[: len(errors)]]
    return BitStage(
        Instance(DecisionList([(c, 1)], 0), product_where(zs, chances)),
        ladder=[(error, pair[between(rng, 0, 1)]) for error, pair in zip(errors, spoiled, strict=True)],
        bad=[h for pair in spoiled[-len(_BAD) :] for h in pair],
        target_literal=c,
        free=others[len(errors) :],
    )
