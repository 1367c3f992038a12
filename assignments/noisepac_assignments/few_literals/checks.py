import math

import numpy as np
from numpy.random import Generator

from noisepac import Budget, Conjunction, Instance, StatOracle
from noisepac_assignments.common import bits
from noisepac_assignments.common.answers import EVERY_BEHAVIOUR, Behaviour, contrary, rounded
from noisepac_assignments.common.bits import Family, between, one_false_each, points_where, random_literals
from noisepac_assignments.common.hints import NO_QUERY, harm, leak, overlooked
from noisepac_grader.checks import check, grid
from noisepac_grader.judging.trial import Trial

ORDER = 7
CPU_SECONDS = 20


def copies_of_one(rng: Generator, n: int) -> Instance:
    """Two literals matter, and all the other variables copy the weightier one."""
    zs = random_literals(rng, n)
    truths = one_false_each(2)[:, [0, 1, *[0] * (n - 2)]]
    return Instance(Conjunction(zs[:2]), points_where(zs, truths, [0.3, 0.45, 0.25]))


def copies(rng: Generator, epsilon: float) -> Instance:
    return copies_of_one(rng, between(rng, 36, 44))


def with_decoys(rng: Generator, epsilon: float, k: int, total_harm: float) -> Instance:
    """At every step some decoy rules out a few more negatives than any literal of the target does."""
    shares = 0.6 * (1.15 / k) * (1 - 1.15 / k) ** np.arange(60)
    shares = shares[: max(k + 1, int(np.searchsorted(np.cumsum(shares), 0.6 - epsilon / 2)) + 1)]
    count = len(shares)
    zs = random_literals(rng, k + count)
    negatives = np.hstack(
        [np.tile(one_false_each(k)[1:], (count, 1)), np.repeat(one_false_each(count)[1:], k, axis=0)]
    )
    positives = np.hstack([np.ones((count + 1, k), np.uint8), one_false_each(count)])
    weights = [*np.repeat(shares / k, k), 1 - shares.sum() - total_harm, *[total_harm / count] * count]
    return Instance(Conjunction(zs[:k]), points_where(zs, np.vstack([negatives, positives]), weights))


def harmless_decoys(rng: Generator, epsilon: float) -> Instance:
    return with_decoys(rng, epsilon, between(rng, 3, 4), 0)


def harmful_decoys(rng: Generator, epsilon: float) -> Instance:
    return with_decoys(rng, epsilon, 4, 1.4 * epsilon)


def thin_target(rng: Generator, epsilon: float) -> Instance:
    """Each of six literals rules out little. Useless ones lie on both sides, to win any tie."""
    in_order = sorted(random_literals(rng, 48))
    zs = in_order[21:] + in_order[:21]
    truths = np.hstack([one_false_each(6), np.ones((7, 42), np.uint8)])
    return Instance(
        Conjunction(zs[:6]), points_where(zs, truths, [1 - 1.9 * epsilon, *[1.9 * epsilon / 6] * 6])
    )


def target_size(instance: Instance) -> int:
    assert isinstance(instance.target, Conjunction)
    return max(1, len(instance.target))


def size_limit(k: int, epsilon: float) -> int:
    return 2 * math.ceil(k * math.log(4 / epsilon))


def budget(instance: Instance, epsilon: float) -> Budget:
    limit = size_limit(target_size(instance), epsilon)
    return Budget(queries=20 * (limit + 2) * (instance.n + 1), min_tolerance=epsilon / (400 * limit))


def judge(trial: Trial, stat: StatOracle, epsilon: float) -> None:
    k = target_size(stat.instance)
    h = trial.call("learn_few_literals", stat, stat.n, k, epsilon, returns=Conjunction)
    trial.require_error(h, stat.instance, epsilon, lambda: hint(h, stat, k, epsilon))
    too_long = (
        "Many of these literals rule out the same negatives. When have you taken enough, if STAT never "
        "says 0?"
    )
    trial.require("number of literals", len(h), "the limit", size_limit(k, epsilon), too_long)


def hint(h: Conjunction, stat: StatOracle, k: int, epsilon: float) -> str:
    instance = stat.instance
    if not stat.spent.queries:
        return NO_QUERY
    if harm(instance, h) >= leak(instance, h):
        if max(harm(instance, z) for z in h.literals) <= epsilon / 2:
            return (
                "Each literal that you took rejects few positive examples, but the losses add up. How "
                "many do you take?"
            )
        return (
            "You took a literal that is often false on positive examples. Which literals are safe to "
            "choose from?"
        )
    idle = sum(
        leak(instance, Conjunction(set(h.literals) - {z})) == leak(instance, h) for z in h.literals[:40]
    )
    if idle > 1:
        return (
            "Several of your literals rule out nothing that the others do not. What should the next one "
            "be measured against?"
        )
    if len(h) == k and not set(h.literals) & set(instance.target.literals):  # type: ignore[attr-defined]
        return (
            "You stopped at k literals with too many negatives left. Must the best next literal be one of "
            "the target's?"
        )
    return (
        overlooked(instance, h)
        or "Your conjunction accepts too many negatives. Does it stop too soon, or turn down literals "
        "that are safe?"
    )


PLAIN = (
    bits.first_and_last,
    bits.skewed,
    bits.correlated,
    bits.empty_target,
    bits.no_positives,
    bits.contradictory_target,
    bits.rare_positives,
    bits.rare_negatives,
)


@check(3, grid(family=PLAIN, behaviour=EVERY_BEHAVIOUR, epsilon=[0.1]))
def every_legal_answer(trial: Trial, family: Family, behaviour: Behaviour, epsilon: float) -> None:
    """The error and the number of literals are within their limits, whichever legal answers STAT gives."""
    instance = family(trial.rng, epsilon)
    judge(trial, trial.stat(instance, behaviour, budget(instance, epsilon)), epsilon)


@check(
    4,
    [
        *grid(family=[copies], behaviour=["exact", "plus", "shrink"], epsilon=[0.1]),
        *grid(family=[harmless_decoys], behaviour=["exact", "minus"], epsilon=[0.05]),
        *grid(family=[harmless_decoys], behaviour=["plus"], epsilon=[0.0001]),
        *grid(family=[harmful_decoys], behaviour=["minus", contrary], epsilon=[0.05]),
        *grid(family=[thin_target], behaviour=["minus", "random", rounded], epsilon=[0.3]),
        *grid(
            family=[bits.rare_positives, bits.rare_negatives], behaviour=["minus", "plus"], epsilon=[0.00001]
        ),
    ],
)
def misleading_literals(trial: Trial, family: Family, behaviour: Behaviour, epsilon: float) -> None:
    """The error and the size are within their limits when many literals look as useful as the target's."""
    instance = family(trial.rng, epsilon)
    judge(trial, trial.stat(instance, behaviour, budget(instance, epsilon)), epsilon)


@check(2, grid(behaviour=["exact"], epsilon=[0.2]))
def tolerance_ignores_n(trial: Trial, behaviour: Behaviour, epsilon: float) -> None:
    """With 16 times the variables it still works, and its least tolerance does not shrink."""
    least = []
    for n in 20, 60, 320:
        instance = copies_of_one(trial.rng, n)
        judge(trial, stat := trial.stat(instance, behaviour, budget(instance, epsilon)), epsilon)
        least.append(stat.spent.least_tolerance)
    # One small drop may come from a tie that was broken another way. Two in a row follow n.
    if least[2] < least[0] / 3 or least[2] < 0.95 * least[1] < 0.95**2 * least[0]:
        seen = f"Your least tolerance went from {least[0]:.3g} at n = 20 to {least[2]:.3g} at n = 320."
        trial.fail(seen, "Only the literals that you return can add to the error. How many are those?")


@check(
    1,
    [
        {"family": bits.correlated, "eta": 0.3, "delta": 0.3},
        {"family": harmless_decoys, "eta": 0.49, "delta": 0.4},
    ],
)
def noisy_oracle(trial: Trial, family: Family, eta: float, delta: float) -> None:
    """With STAT estimated from noisy examples, both limits hold with probability 1 - delta."""
    instance = family(trial.rng, epsilon := 0.1)
    judge(trial, trial.noisy_stat(instance, eta, delta, budget(instance, epsilon)), epsilon)
