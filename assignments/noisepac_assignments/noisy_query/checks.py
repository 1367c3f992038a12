from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from noisepac import (
    Budget,
    Conjunction,
    ExampleOracle,
    Instance,
    Rectangle,
    WeightedPoints,
    compile_predicate,
)
from noisepac.algorithms import query_sample_size
from noisepac.predicates.compiler import Chi
from noisepac.predicates.predicate import Predicate
from noisepac_assignments.common.bits import between, product_where, random_literals
from noisepac_assignments.common.extremes import (
    COIN_BUDGET,
    COIN_TAU,
    NEGLECTED_DELTA,
    TINY_DELTA,
    answered_too_soon,
    cost_excused,
)
from noisepac_grader.checks import check, grid
from noisepac_grader.judging.trial import Trial

ORDER = 4
CPU_SECONDS = 10

Family = Callable[[Generator], tuple[Instance, Chi]]


def three_bits(rng: Generator, *chances: float, extra: int = 0) -> tuple[Instance, Any, Any]:
    """The target is a literal; two more literals are true with the given chances."""
    c, u, v, *_ = zs = random_literals(rng, 3 + extra)
    return Instance(Conjunction([c]), product_where(zs, [*chances, *[0.5] * extra])), u, v


def lopsided(rng: Generator) -> float:
    """A probability that noise moves a long way, and that is far from 0, 1/2 and 1."""
    return 0.5 + float(rng.choice([-1, 1])) * rng.uniform(0.2, 0.35)


def label_only(rng: Generator) -> tuple[Instance, Chi]:
    wanted = between(rng, 0, 1)
    return three_bits(rng, lopsided(rng), 0.5, 0.5)[0], lambda x, b: b == wanted


def even_odds(rng: Generator) -> tuple[Instance, Chi]:
    """The variance is as large as it can be."""
    return three_bits(rng, rng.uniform(0.4, 0.6), 0.5, 0.5)[0], lambda x, b: b == 1


def label_ignored(rng: Generator) -> tuple[Instance, Chi]:
    instance, u, _ = three_bits(rng, 0.5, lopsided(rng), 0.5)
    return instance, lambda x, b: u(x)


def label_rarely_matters(rng: Generator) -> tuple[Instance, Chi]:
    instance, u, v = three_bits(rng, 0.5, 1e-9, lopsided(rng))
    return instance, lambda x, b: b if u(x) else v(x)


def label_matters_a_little(rng: Generator) -> tuple[Instance, Chi]:
    """X1 weighs a little more than the tolerance of 0.02, and chi holds on nearly all of it."""
    instance, u, v = three_bits(rng, 0.99, rng.uniform(0.023, 0.025), lopsided(rng))
    return instance, lambda x, b: b if u(x) else v(x)


def label_partly_matters(rng: Generator) -> tuple[Instance, Chi]:
    instance, u, v = three_bits(rng, lopsided(rng), rng.uniform(0.4, 0.6), rng.uniform(0.6, 0.9))
    wanted = between(rng, 0, 1)
    return instance, lambda x, b: b == wanted if u(x) else v(x)


def disagreement(rng: Generator) -> tuple[Instance, Chi]:
    """chi is the label on part of X1, and its opposite on the rest."""
    instance, u, _ = three_bits(rng, rng.uniform(0.85, 0.95), lopsided(rng), 0.5)
    return instance, lambda x, b: u(x) != b


def real_points(rng: Generator) -> tuple[Instance, Chi]:
    cut = rng.uniform(0, 2)
    points = WeightedPoints(rng.uniform(-4, 4, (40, 2)))
    return Instance(Rectangle([-3, -4], [4, 3.5]), points), lambda x, b: x[0] < cut and b == 1


def huge_support(rng: Generator) -> tuple[Instance, Chi]:
    """No point comes twice, so no vote can clean its label. Noise moves chi so far that tau can be coarse."""
    instance, _, _ = three_bits(rng, 0.5 + rng.choice([-1, 1]) * rng.uniform(0.45, 0.49), 0.5, 0.5, extra=27)
    return instance, lambda x, b: b == 1


def judge(trial: Trial, family: Family, tau: float, delta: float, eta: float) -> None:
    instance, function = family(trial.rng)
    chi = compile_predicate(function, instance.n, instance.distribution.real)
    # Room for three separate estimates at the chapter's accuracy, five times over.
    ex = trial.examples(instance, eta, Budget(examples=15 * query_sample_size(tau / 27, delta / 6, eta)))
    truth = instance.probability(chi)
    trial.about(f"chi: {chi}, with true probability {truth:.6g}")
    answer = trial.call("estimate_query", ex, chi, tau, delta, eta, returns=float)
    trial.require(
        "distance from the truth", abs(answer - truth), "tau", tau, lambda: hint(ex, chi, answer, tau, delta)
    )


def heeds_delta(trial: Trial) -> None:
    ex = trial.examples(three_bits(trial.rng, 0.5, 0.5, 0.5)[0], 0, COIN_BUDGET)
    with cost_excused():
        trial.call(
            "estimate_query", ex, compile_predicate(lambda x, b: b == 1, ex.n), COIN_TAU, TINY_DELTA, 0.0
        )
        answered_too_soon(trial, ex, NEGLECTED_DELTA)


def hint(ex: ExampleOracle, chi: Predicate, answer: float, tau: float, delta: float) -> str:
    if ex.spent.examples < query_sample_size(tau, delta, ex.eta):
        return (
            "Your sample is small enough for chance to do this. The correction divides by 1 - 2 eta: "
            "what does that do to the sampling error, and how does m follow from the accuracy and delta?"
        )
    probability = ex.instance.probability
    noisy, outside = probability(chi, ex.eta), probability(chi & ~chi.label_matters)
    lookalikes = [
        (
            noisy,
            "Your answer is close to how often chi holds on the noisy labels. Where is the noise undone?",
        ),
        (
            float(np.clip((noisy - ex.eta) / (1 - 2 * ex.eta), 0, 1)),
            "You seem to correct for noise on every example. On which does a flipped label change chi?",
        ),
        (
            probability(chi) - outside,
            "Your answer leaves out the examples on which chi holds whatever the label.",
        ),
    ]
    close = [text for value, text in lookalikes if abs(np.clip(answer, 0, 1) - value) <= tau]
    return (
        close[0]
        if close
        else "Your sample was large enough. Which of p1, q and r is a conditional probability, and of what?"
    )


@check(
    0.75,
    [
        *grid(
            family=[label_only, label_partly_matters, disagreement, real_points],
            tau=[0.01],
            eta=[0.3],
            delta=[0.2],
        ),
        *grid(family=[huge_support], tau=[0.18], eta=[0.25], delta=[0.3]),
        *grid(family=[label_partly_matters], tau=[0.02], eta=[0], delta=[0.2]),
    ],
)
def undoes_the_noise(trial: Trial, family: Family, tau: float, delta: float, eta: float) -> None:
    """With probability 1 - delta the answer is within tau of the noise-free probability of chi."""
    judge(trial, family, tau, delta, eta)


@check(
    0.5,
    grid(
        family=[label_ignored, label_rarely_matters, label_matters_a_little, label_partly_matters],
        eta=[0.4],
        delta=[0.2],
    ),
)
def any_share_of_x1(trial: Trial, family: Family, eta: float, delta: float) -> None:
    """With probability 1 - delta the answer is within tau, whether X1 is empty, tiny or large."""
    judge(trial, family, 0.02, delta, eta)


@check(
    0.75,
    [
        {"family": label_only, "tau": 0.2, "eta": 0, "delta": 0.3},
        {"family": label_partly_matters, "tau": 0.0001, "eta": 0.1, "delta": 0.2},
        {"family": label_only, "tau": 0.01, "eta": 0.499, "delta": 0.1},
        {"family": even_odds, "tau": 0.03, "eta": 0.2, "delta": 0.015},
        {"tiny_delta": True},
    ],
)
def sample_size(trial: Trial, tiny_delta: bool = False, **case: Any) -> None:
    """The sample is large enough, and within budget, for small tau, small delta and eta near 1/2."""
    if tiny_delta:
        heeds_delta(trial)
    else:
        judge(trial, **case)
