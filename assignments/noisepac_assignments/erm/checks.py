from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from noisepac import (
    Budget,
    Conjunction,
    DecisionList,
    Distribution,
    ExampleOracle,
    Hypothesis,
    Instance,
    Rectangle,
    Uniform,
    WeightedPoints,
)
from noisepac.algorithms import angluin_laird_sample_size, laird_sample_size
from noisepac_assignments.common.bits import (
    between,
    one_false_each,
    points_where,
    product_where,
    random_literals,
)
from noisepac_assignments.common.extremes import (
    MAX_CALLS,
    NEGLECTED_DELTA,
    TINY_DELTA,
    answered_too_soon,
    cost_excused,
)
from noisepac_grader.checks import check, grid
from noisepac_grader.judging.trial import Trial

ORDER = 2
CPU_SECONDS = 60

# (rng, epsilon) -> a distribution and a class whose first member is the target
Family = Callable[[Generator, float], tuple[Distribution, list[Hypothesis]]]


def near_misses(rng: Generator, epsilon: float) -> tuple[Distribution, list[Hypothesis]]:
    """Each rival is wrong at one point of weight just over epsilon: half too strict, half too lax."""
    c, *marks = zs = random_literals(rng, 7)
    truths = np.column_stack([[1, 1, 1, 1, 0, 0, 0, 0], np.vstack([one_false_each(6), np.ones(6)])])
    rest = (1 - 6 * 1.1 * epsilon) / 2
    rivals = [DecisionList([(~mark, j >= 3), (c, 1)], 0) for j, mark in enumerate(marks)]
    return points_where(zs, truths, [rest, *[1.1 * epsilon] * 6, rest]), [DecisionList([(c, 1)], 0), *rivals]


def intervals(rng: Generator, epsilon: float) -> tuple[Distribution, list[Hypothesis]]:
    """Five heavy points decide, and a crowd of light ones must not."""
    start = between(rng, -20, 20)
    points = start + np.concatenate([np.arange(5.0), rng.uniform(-0.4, 0.4, 60) + rng.integers(5, size=60)])
    boxes = [Rectangle([start + a - 0.5], [start + b + 0.5]) for a in range(5) for b in range(a, 5)]
    return WeightedPoints(points[:, None], [1] * 5 + [1e-5] * 60), [
        boxes[i] for i in rng.permutation(len(boxes))
    ]


def few_variables(rng: Generator, epsilon: float) -> tuple[Distribution, list[Hypothesis]]:
    zs = random_literals(rng, 6)
    return Uniform(6), [Conjunction([z]) for z in zs + [~z for z in zs]]


def many_variables(rng: Generator, epsilon: float) -> tuple[Distribution, list[Hypothesis]]:
    zs = random_literals(rng, 200)
    return WeightedPoints(rng.integers(2, size=(1024, 200), dtype=np.uint8)), [*zs, *(~z for z in zs)]


def judge(
    trial: Trial,
    family: Family,
    epsilon: float,
    delta: float,
    eta: float,
    eta_bound: float,
    place: str = "any",
) -> None:
    distribution, (target, *rivals) = family(trial.rng, epsilon)
    hypotheses = [rivals[i] for i in trial.rng.permutation(len(rivals))]
    hypotheses.insert(
        {"first": 0, "last": len(rivals)}.get(place, between(trial.rng, 0, len(rivals))), target
    )
    # Enough for a separate Angluin-Laird sample for each hypothesis, and never less than 20 such samples.
    enough = angluin_laird_sample_size(len(hypotheses), epsilon, delta, eta_bound)
    instance = Instance(target, distribution)
    ex = trial.examples(instance, eta, Budget(examples=max(20, 4 * len(hypotheses)) * enough))
    trial.about(f"{len(hypotheses)} hypotheses, with the target at index {hypotheses.index(target)}")
    h = trial.call("learn_erm", ex, hypotheses, epsilon, delta, eta_bound, returns=Hypothesis)
    if h not in hypotheses:
        trial.fail(f"You returned {h}, which is not in the list of hypotheses.")
    needed = laird_sample_size(len(hypotheses), epsilon, delta, eta)
    trial.require_error(h, instance, epsilon, lambda: hint(ex, needed, eta_bound, place))


def needs_more_than(trial: Trial, too_few: int, eta: float, epsilon: float) -> None:
    """Two hypotheses differ by just over epsilon: `too_few` examples cannot tell them apart surely enough."""
    zs = random_literals(trial.rng, 2)
    hypotheses = [Conjunction([]), Conjunction(zs[:1])]
    instance = Instance(hypotheses[between(trial.rng, 0, 1)], product_where(zs, [1 - 1.02 * epsilon, 0.5]))
    ex = trial.examples(instance, eta, Budget(examples=too_few, calls=MAX_CALLS))
    with cost_excused():
        trial.call("learn_erm", ex, hypotheses, epsilon, TINY_DELTA, eta)
        capped = (
            "Is there a limit on your sample? Does it follow both epsilon and eta_bound, however extreme?"
        )
        answered_too_soon(trial, ex, capped if too_few > MAX_CALLS else NEGLECTED_DELTA)


def hint(ex: ExampleOracle, needed: int, eta_bound: float, place: str) -> str:
    # Many large draws are taken for a sample for each hypothesis, and single draws for one sample.
    spent = ex.spent
    if spent.examples / (spent.calls if 0 < spent.calls < spent.examples else 1) < needed:
        return (
            "On a sample this small a bad hypothesis can beat the target by luck. How wide is the gap "
            "between their disagreement rates under noise, and how many rivals get a chance?"
        )
    if place != "any":
        return (
            f"Your sample was large enough. The target was {place} in the list: is every hypothesis scored?"
        )
    if ex.eta < eta_bound / 2:
        return (
            "Your sample was large enough. The true noise rate was far below eta_bound: does your choice "
            "rely on the bound?"
        )
    return (
        "Your sample was large enough, so look at the scores. Does every example count, as often as it "
        "came, whichever its label?"
    )


@check(
    0.5,
    [
        *grid(family=[near_misses], epsilon=[0.1], delta=[0.2], eta=[0, 0.2], place=["any"]),
        *grid(family=[intervals], epsilon=[0.15], delta=[0.25], eta=[0.2], place=["any", "first", "last"]),
    ],
)
def fewest_disagreements(
    trial: Trial, family: Family, epsilon: float, delta: float, eta: float, place: str
) -> None:
    """With probability 1 - delta the error is at most epsilon, wherever the target is in the list."""
    judge(trial, family, epsilon, delta, eta, eta, place)


@check(0.5, grid(family=[near_misses, intervals], eta=[0, 0.1], delta=[0.25]))
def loose_bound(trial: Trial, family: Family, eta: float, delta: float) -> None:
    """With probability 1 - delta the error is at most epsilon, also if eta is far below eta_bound."""
    judge(trial, family, 0.14, delta, eta, 0.4)


@check(
    1,
    [
        {"family": few_variables, "epsilon": 0.45, "delta": 0.05, "eta": 0},
        {"family": few_variables, "epsilon": 0.45, "delta": 0.25, "eta": 0.49},
        {"family": near_misses, "epsilon": 0.02, "delta": 0.2, "eta": 0.1},
        {"family": many_variables, "epsilon": 0.44, "delta": 0.25, "eta": 0.35},
        {"too_few": 7500, "eta": 0.45, "epsilon": 0.49},
        {"too_few": 20_000_000, "eta": 0.499999, "epsilon": 0.49},
        {"too_few": 20_000_000, "eta": 0.1, "epsilon": 1e-9},
    ],
)
def sample_size(trial: Trial, eta: float, too_few: int = 0, **case: Any) -> None:
    """The sample is large enough, and within budget, for heavy noise, small epsilon and long lists."""
    if too_few:
        needs_more_than(trial, too_few, eta, **case)
    else:
        judge(trial, eta=eta, eta_bound=eta, **case)
