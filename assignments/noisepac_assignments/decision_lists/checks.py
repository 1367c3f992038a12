import numpy as np
from numpy.random import Generator

from noisepac import Budget, DecisionList, Instance, Literal, Mixture, StatOracle, Uniform
from noisepac_assignments.common.answers import INEXACT, Behaviour, contrary
from noisepac_assignments.common.bits import Family, between, points_where, product_where, random_literals
from noisepac_assignments.common.hints import NO_QUERY
from noisepac_grader.checks import check, grid
from noisepac_grader.judging.trial import Trial

ORDER = 6
CPU_SECONDS = 20


def alternating(rng: Generator, zs: list[Literal]) -> DecisionList:
    first = between(rng, 0, 1)
    return DecisionList([(z, (first + i) % 2) for i, z in enumerate(zs)], (first + len(zs)) % 2)


def short_list(rng: Generator, epsilon: float) -> Instance:
    n = between(rng, 3, 4)
    return Instance(alternating(rng, random_literals(rng, n)[:3]), Uniform(n))


def constant(rng: Generator, epsilon: float) -> Instance:
    return Instance(DecisionList([], between(rng, 0, 1)), Uniform(between(rng, 1, 3)))


def every_rule_matters(rng: Generator, n: int) -> Instance:
    """Each rule, and the default, decides an equal share of the examples."""
    zs = random_literals(rng, n)
    return Instance(alternating(rng, zs), product_where(zs, 1 / np.arange(n + 1, 1, -1)))


def skewed(rng: Generator, epsilon: float) -> Instance:
    return every_rule_matters(rng, between(rng, 2, 5))


def correlated(rng: Generator, epsilon: float) -> Instance:
    """Some literals are never true in a cluster, and many conditions have no weight at all."""
    zs = random_literals(rng, n := between(rng, 4, 5))
    clusters = [product_where(zs, rng.choice([0, 0.3, 0.6, 1], n, p=[0.4, 0.3, 0.2, 0.1])) for _ in range(3)]
    return Instance(alternating(rng, zs[:-1]), Mixture(clusters))


def staircase(rng: Generator, n: int) -> Instance:
    """Point i makes the literals from the i-th on true, so only the target's order of rules fits."""
    zs = random_literals(rng, n)
    late = np.triu(np.ones((n + 1, n), np.uint8))
    alone = np.eye(n + 1, n, dtype=np.uint8)
    return Instance(alternating(rng, zs), points_where(zs, np.vstack([late, alone]), None))


def long_list(rng: Generator, epsilon: float) -> Instance:
    return every_rule_matters(rng, between(rng, 8, 9))


def longest_list(rng: Generator, epsilon: float) -> Instance:
    return staircase(rng, 20)


def light_points(rng: Generator, epsilon: float) -> Instance:
    """Each literal is true at one light point, and getting all of those wrong costs over epsilon."""
    zs = random_literals(rng, n := 12)
    weights = [*[1.7 * epsilon / n] * n, 1 - 1.7 * epsilon]
    return Instance(alternating(rng, zs), points_where(zs, np.eye(n + 1, n, dtype=np.uint8), weights))


def heavier_points(rng: Generator, epsilon: float) -> Instance:
    return light_points(rng, 1.8 * epsilon)


def budget(n: int, epsilon: float) -> Budget:
    return Budget(queries=100 * (n + 1) ** 2, min_tolerance=epsilon / (500 * (n + 1)))


def judge(trial: Trial, stat: StatOracle, epsilon: float) -> None:
    h = trial.call("learn_decision_list", stat, stat.n, epsilon, returns=DecisionList)
    trial.require_error(h, stat.instance, epsilon, lambda: hint(h, stat, epsilon))


def hint(h: DecisionList, stat: StatOracle, epsilon: float) -> str:
    if not stat.spent.queries:
        return NO_QUERY
    error = stat.instance.error(h)
    losses: list[float] = []
    for i in range(min(len(h.rules), 100)):
        fired = DecisionList([(z, 1) for z, _ in h.rules[: i + 1]], 0)
        losses.append(stat.instance.probability(lambda x, b: fired(x) and h(x) != b) - sum(losses))
    if error - sum(losses) > error / 2:
        return (
            "Most of the error is on examples that reach your default. Does the list end too early, and "
            "how is the default chosen?"
        )
    if max(losses) <= min(epsilon / 2, 4 * stat.spent.least_tolerance):
        return (
            "Each of your rules is only a little wrong, but the errors add up. How many rules can there be?"
        )
    return (
        "One of your rules is wrong on much of what it decides. Which examples reach a rule, and do your "
        "queries ask about just those?"
    )


@check(3, grid(family=[short_list, constant, skewed, correlated], epsilon=[0.05]), trials=6)
def exact_answers(trial: Trial, family: Family, epsilon: float) -> None:
    """The error is at most epsilon when STAT answers exactly."""
    instance = family(trial.rng, epsilon)
    judge(trial, trial.stat(instance, "exact", budget(instance.n, epsilon)), epsilon)


@check(
    3,
    [
        *grid(family=[short_list, constant, skewed, correlated], behaviour=INEXACT, epsilon=[0.1]),
        *grid(family=[skewed], behaviour=[contrary], epsilon=[0.4, 0.00001]),
    ],
    trials=2,
)
def every_legal_answer(trial: Trial, family: Family, behaviour: Behaviour, epsilon: float) -> None:
    """The error is at most epsilon whichever answers within the tolerance STAT gives."""
    instance = family(trial.rng, epsilon)
    judge(trial, trial.stat(instance, behaviour, budget(instance.n, epsilon)), epsilon)


@check(
    3,
    [
        {"family": long_list, "behaviour": "plus", "epsilon": 0.05},
        *grid(family=[light_points], behaviour=[contrary], epsilon=[0.1, 0.003, 0.00001]),
        {"family": heavier_points, "behaviour": "shrink", "epsilon": 0.1},
        {"family": heavier_points, "behaviour": contrary, "epsilon": 0.2},
        {"family": longest_list, "behaviour": "random", "epsilon": 0.02},
    ],
)
def long_lists(trial: Trial, family: Family, behaviour: Behaviour, epsilon: float) -> None:
    """The error is at most epsilon for lists of up to 20 rules, each of which matters a little."""
    instance = family(trial.rng, epsilon)
    judge(trial, trial.stat(instance, behaviour, budget(instance.n, epsilon)), epsilon)


@check(1, [{"family": short_list, "eta": 0.2, "delta": 0.3}, {"family": skewed, "eta": 0.49, "delta": 0.4}])
def noisy_oracle(trial: Trial, family: Family, eta: float, delta: float) -> None:
    """With STAT estimated from noisy examples, the error is at most epsilon with probability 1 - delta."""
    instance = family(trial.rng, epsilon := 0.1)
    judge(trial, trial.noisy_stat(instance, eta, delta, budget(instance.n, epsilon)), epsilon)
