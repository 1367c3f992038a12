"""Families of instances with a conjunction as the target."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from noisepac import Conjunction, Instance, Literal, Mixture, Product, Uniform, WeightedPoints

Family = Callable[[Generator, float], Instance]  # (rng, epsilon) -> a fresh instance


def between(rng: Generator, low: int, high: int) -> int:
    return int(rng.integers(low, high + 1))


def random_literals(rng: Generator, n: int) -> list[Literal]:
    """One literal of every variable, in random order."""
    return [
        Literal(j, sign)
        for j, sign in zip(rng.permutation(n).tolist(), (rng.random(n) < 0.5).tolist(), strict=True)
    ]


def points_where(zs: Sequence[Literal], truths: Any, weights: Any) -> WeightedPoints:
    """The points at which literal zs[j] has the value truths[i][j]. There is a literal for each variable."""
    points = np.empty(np.shape(truths), np.uint8)
    points[:, [z.index for z in zs]] = np.equal(truths, [z.positive for z in zs])
    return WeightedPoints(points, weights)


def product_where(zs: Sequence[Literal], chances: Any) -> Product:
    """Independent bits under which literal zs[j] is true with probability chances[j]."""
    p = np.empty(len(zs))
    p[[z.index for z in zs]] = np.where([z.positive for z in zs], chances, 1 - np.asarray(chances))
    return Product(p.tolist())


def one_false_each(n: int) -> np.ndarray:
    """Row 0 makes n literals true, and row j + 1 all but the j-th."""
    return 1 - np.eye(n + 1, n, -1, dtype=np.uint8)


def uniform(rng: Generator, epsilon: float) -> Instance:
    n = between(rng, 2, 8)
    return Instance(Conjunction(random_literals(rng, n)[: between(rng, 1, 2)]), Uniform(n))


def skewed(rng: Generator, epsilon: float) -> Instance:
    zs = random_literals(rng, n := between(rng, 3, 10))
    k = between(rng, 1, min(n, 4))
    chances = np.concatenate([rng.uniform(0.65, 0.85, k), rng.choice([0.02, 0.3, 0.7, 0.98], n - k)])
    return Instance(Conjunction(zs[:k]), product_where(zs, chances))


def correlated(rng: Generator, epsilon: float) -> Instance:
    """Three clusters: one is mostly positive, and two each break one literal of the target."""
    zs = random_literals(rng, n := between(rng, 4, 9))
    centres = np.hstack([one_false_each(2), rng.integers(2, size=(3, n - 2))])
    clusters = [product_where(zs, np.where(centre, 0.97, 0.03)) for centre in centres]
    return Instance(Conjunction(zs[:2]), Mixture(clusters, rng.uniform(1, 1.5, 3)))


def first_and_last(rng: Generator, epsilon: float) -> Instance:
    """One of the two is negated, and both matter."""
    n, sign = between(rng, 2, 9), bool(rng.integers(2))
    return Instance(Conjunction([Literal(0, sign), Literal(n - 1, not sign)]), Uniform(n))


def empty_target(rng: Generator, epsilon: float) -> Instance:
    return Instance(Conjunction([]), Product(rng.uniform(0.2, 0.8, between(rng, 1, 6)).tolist()))


def no_positives(rng: Generator, epsilon: float) -> Instance:
    zs = random_literals(rng, n := between(rng, 1, 6))
    return Instance(Conjunction(zs[:1]), product_where(zs, [0, *rng.uniform(0.2, 0.8, n - 1)]))


def contradictory_target(rng: Generator, epsilon: float) -> Instance:
    """No single literal will do, because each of them is true on much of the weight."""
    z, *_ = zs = random_literals(rng, n := between(rng, 1, 2))
    return Instance(Conjunction([z, ~z]), product_where(zs, rng.uniform(0.47, 0.53, n)))


def rare_positives(rng: Generator, epsilon: float) -> Instance:
    zs = random_literals(rng, n := between(rng, 2, 8))
    return Instance(Conjunction(zs[:1]), product_where(zs, [1.2 * epsilon, *rng.uniform(0.3, 0.7, n - 1)]))


def rare_negatives(rng: Generator, epsilon: float) -> Instance:
    zs = random_literals(rng, n := between(rng, 2, 8))
    return Instance(
        Conjunction(zs[:1]), product_where(zs, [1 - 1.03 * epsilon, *rng.uniform(0.3, 0.7, n - 1)])
    )


def nearly_always_true(zs: Sequence[Literal], epsilon: float) -> WeightedPoints:
    """Each literal is false at one light point, and together those points weigh just over epsilon."""
    n = len(zs)
    return points_where(zs, one_false_each(n), [1 - 1.05 * epsilon, *[1.05 * epsilon / n] * n])
