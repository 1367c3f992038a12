"""Slow, obviously right answers to compare the library with."""

import itertools
import math
from fractions import Fraction

import numpy as np

from noisepac import Conjunction, DecisionList, Literal, Mixture, Product, Rectangle, WeightedPoints
from noisepac.predicates.diagram import follow

LABELS = (np.int64(0), np.int64(1))


def cube(n):
    return np.array(list(itertools.product((0, 1), repeat=n)), np.int64)


def value(h, x):
    """h(x), from the fields of h alone."""
    if isinstance(h, Literal):
        return int(x[h.index] == h.positive)
    if isinstance(h, Conjunction):
        return int(all(value(z, x) for z in h.literals))
    if isinstance(h, Rectangle):
        return int(all(low <= v <= high for low, v, high in zip(h.low, x, h.high, strict=True)))
    return next((bit for z, bit in h.rules if value(z, x)), h.default)


def random_literal(rng, n):
    return Literal(rng.integers(n), rng.integers(2))


def random_hypothesis(rng, n, longest=5):
    chosen = [random_literal(rng, n) for _ in range(rng.integers(longest + 1))]
    if rng.random() < 0.5:
        return Conjunction(chosen)
    return DecisionList([(z, rng.integers(2)) for z in chosen], rng.integers(2))


def random_distribution(rng, n, kind):
    """A distribution on bits, and the exact weight of each row of cube(n)."""
    if kind == "product":
        p = rng.choice([0, 1, 0.5, 0.1, 0.93, 1e-9, rng.random()], n, p=[0.05, 0.05, 0.2, 0.2, 0.2, 0.1, 0.2])
        shares = [(1 - Fraction(q), Fraction(q)) for q in p.tolist()]
        return Product(p), [math.prod(factors) for factors in itertools.product(*shares)]
    if kind == "points":
        rows, weights = rng.integers(2**n, size=7), [1, *rng.integers(4, size=6).tolist()]
        exact = [Fraction(0)] * 2**n
        for row, weight in zip(rows, weights, strict=True):
            exact[row] += Fraction(weight, sum(weights))
        return WeightedPoints(cube(n)[rows], weights), exact
    parts = [random_distribution(rng, n, each) for each in ("product", "points", "product")]
    exact = [(a + 2 * b + 5 * c) / 8 for a, b, c in zip(*[part[1] for part in parts], strict=True)]
    return Mixture([part[0] for part in parts], [1, 2, 5]), exact


def probability(chi, target, points, weights, eta=0):
    total, eta = Fraction(0), Fraction(eta)
    for x, weight in zip(points, weights, strict=True):
        if weight:
            b = value(target, x)
            total += weight * ((1 - eta) * bool(chi(x, LABELS[b])) + eta * bool(chi(x, LABELS[1 - b])))
    return total


def assert_same_meaning(chi, compiled, rows):
    for x in rows:
        for b, diagram in zip(LABELS, (compiled.if_0, compiled.if_1), strict=True):
            assert bool(follow(diagram, x)) == bool(chi(x.copy(), b)), (x, b)
