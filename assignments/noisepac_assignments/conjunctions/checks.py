from numpy.random import Generator

from noisepac import Budget, Conjunction, Instance, StatOracle
from noisepac_assignments.common import bits
from noisepac_assignments.common.answers import EVERY_BEHAVIOUR, INEXACT, Behaviour
from noisepac_assignments.common.bits import Family, between, nearly_always_true, random_literals
from noisepac_assignments.common.hints import NO_QUERY, harm, leak, overlooked
from noisepac_grader.checks import check, grid
from noisepac_grader.judging.trial import Trial

ORDER = 1
CPU_SECONDS = 5

PLAIN = (bits.first_and_last, bits.uniform, bits.skewed, bits.correlated)
EXTREME = (
    bits.empty_target,
    bits.no_positives,
    bits.contradictory_target,
    bits.rare_positives,
    bits.rare_negatives,
)


def small_harms(rng: Generator, epsilon: float) -> Instance:
    zs = random_literals(rng, between(rng, 12, 40))
    return Instance(Conjunction([]), nearly_always_true(zs, epsilon))


def long_target(rng: Generator, epsilon: float) -> Instance:
    zs = random_literals(rng, between(rng, 12, 40))
    return Instance(Conjunction(zs), nearly_always_true(zs, epsilon))


def wide(rng: Generator, epsilon: float) -> Instance:
    zs = random_literals(rng, between(rng, 130, 150))
    return Instance(Conjunction(zs[: len(zs) // 2]), nearly_always_true(zs, epsilon))


def wide_and_sparse(rng: Generator, epsilon: float) -> Instance:
    """The target is on the last variables, which a capped loop never reaches."""
    zs = sorted(random_literals(rng, n := between(rng, 260, 280)))
    return Instance(Conjunction(zs[-2:]), bits.product_where(zs, [0.7] * n))


def budget(n: int, epsilon: float) -> Budget:
    return Budget(queries=10 * n**2 + 100, min_tolerance=epsilon / (200 * n))


def judge(trial: Trial, stat: StatOracle, epsilon: float) -> None:
    h = trial.call("learn_conjunction", stat, stat.n, epsilon, returns=Conjunction)
    trial.require_error(h, stat.instance, epsilon, lambda: hint(h, stat, epsilon))


def hint(h: Conjunction, stat: StatOracle, epsilon: float) -> str:
    instance = stat.instance
    assert isinstance(instance.target, Conjunction)
    if not stat.spent.queries:
        return NO_QUERY
    if harm(instance, h) >= leak(instance, h):
        worst = max(h.literals, key=lambda z: harm(instance, z))
        if harm(instance, worst) <= epsilon / 2:
            return (
                "Each literal that you kept rejects few positive examples, but the losses add up. How "
                "many can there be?"
            )
        return (
            "You kept a literal that is often false on positive examples. Which query reveals that, and "
            "how do you use its answer?"
        )
    if pattern := overlooked(instance, h):
        return pattern
    missed = set(instance.target.literals) - set(h.literals)
    if max(instance.probability(lambda x, b: z(x) == 0) for z in missed) <= epsilon / 2:
        return (
            "You left out literals of the target that are rarely false, and the cases add up. How rare is "
            "rare enough to ignore, and what may STAT answer when the truth is 0?"
        )
    return (
        "You left out a literal of the target. It is never false on a positive example, but which answers "
        "may STAT give for a probability of 0?"
    )


@check(0.5, grid(family=PLAIN + EXTREME, epsilon=[0.1]), trials=3)
def exact_answers(trial: Trial, family: Family, epsilon: float) -> None:
    """The error is at most epsilon when STAT answers exactly."""
    instance = family(trial.rng, epsilon)
    judge(trial, trial.stat(instance, "exact", budget(instance.n, epsilon)), epsilon)


@check(0.5, grid(epsilon=[0.2, 0.0002], family=PLAIN + EXTREME, behaviour=INEXACT))
def every_legal_answer(trial: Trial, family: Family, behaviour: Behaviour, epsilon: float) -> None:
    """The error is at most epsilon whichever answers within the tolerance STAT gives."""
    instance = family(trial.rng, epsilon)
    judge(trial, trial.stat(instance, behaviour, budget(instance.n, epsilon)), epsilon)


@check(
    0.5,
    [
        *grid(family=[small_harms, long_target], behaviour=EVERY_BEHAVIOUR, epsilon=[0.1]),
        *grid(family=[wide], behaviour=["minus", "plus"], epsilon=[0.3]),
        *grid(family=[wide_and_sparse], behaviour=["random"], epsilon=[0.05]),
    ],
)
def many_literals(trial: Trial, family: Family, behaviour: Behaviour, epsilon: float) -> None:
    """The error is at most epsilon when n is large and every literal matters a little."""
    instance = family(trial.rng, epsilon)
    judge(trial, trial.stat(instance, behaviour, budget(instance.n, epsilon)), epsilon)


@check(
    0.5,
    [
        {"family": bits.skewed, "eta": 0.2, "delta": 0.2},
        {"family": bits.correlated, "eta": 0.499, "delta": 0.3},
    ],
)
def noisy_oracle(trial: Trial, family: Family, eta: float, delta: float) -> None:
    """With STAT estimated from noisy examples, the error is at most epsilon with probability 1 - delta."""
    instance = family(trial.rng, epsilon := 0.1)
    judge(trial, trial.noisy_stat(instance, eta, delta, budget(instance.n, epsilon)), epsilon)
