"""The closed forms, against sums of fractions."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from tests.reference.brute_force import (
    cube,
    probability,
    random_distribution,
    random_hypothesis,
    random_literal,
    value,
)

from noisepac import (
    Conjunction,
    Instance,
    Literal,
    Marginal,
    Mixture,
    Product,
    RealProduct,
    Rectangle,
    Uniform,
    WeightedPoints,
)
from noisepac.predicates.nodes import sweep


def close(expected):
    """No absolute slack, so an impossible event must come out as exactly 0."""
    return pytest.approx(float(expected), rel=1e-12, abs=0)


@pytest.mark.parametrize("kind", ["product", "points", "mixture"])
def test_probabilities_and_errors_on_bits(kind):
    rng, X = np.random.default_rng(0), cube(5)
    for _ in range(60):
        distribution, weights = random_distribution(rng, 5, kind)
        target, f, g = (random_hypothesis(rng, 5) for _ in range(3))
        instance, chi = Instance(target, distribution), lambda x, b: f(x) if b else g(x)
        for eta in 0, 0.3:
            assert instance.probability(chi, eta) == close(probability(chi, target, X, weights, eta))
        assert instance.error(f) == close(probability(lambda x, b: value(f, x) != b, target, X, weights))
        assert instance.error(target) == 0
        listed = {tuple(x): weight for x, weight in zip(*distribution.support, strict=True)}
        assert listed == {tuple(x): close(weight) for x, weight in zip(X, weights, strict=True) if weight}


def test_a_long_target_gives_the_same_floats_in_any_order_of_asking():
    rng, X = np.random.default_rng(1), cube(10)
    for _ in range(4):
        while (target := random_hypothesis(rng, 10, 20)).diagram.reads.bit_count() < 9:
            pass
        p = rng.uniform(0.05, 0.95, 10)
        weights, labels = np.where(X, p, 1 - p).prod(axis=1), np.array([value(target, x) for x in X])
        pairs = [(Literal(j), random_literal(rng, 10), bit) for j in range(10) for bit in (0, 1)]
        ask = lambda instance, y, z, bit: instance.probability(lambda x, b: y(x) and z(x) and b == bit)
        forwards, backwards = Instance(target, Product(p)), Instance(target, Product(p))
        answers = [ask(forwards, *pair) for pair in pairs]
        sweep()
        assert answers == [ask(backwards, *pair) for pair in reversed(pairs)][::-1]
        assert answers == [
            close(weights @ (y.predict(X) & z.predict(X) & (labels == b))) for y, z, b in pairs
        ]


def test_a_target_of_thousands_of_literals():
    instance = Instance(Conjunction(map(Literal, range(3000))), Product([0.999] * 3000))
    assert instance.probability(lambda x, b: x[2999] == 0 and b) == 0
    assert instance.probability(lambda x, b: x[1500] and not b) == close(0.999 - 0.999**3000)
    assert instance.error(Conjunction(map(Literal, range(1, 3000)))) == close(0.001 * 0.999**2999)


def test_many_components_do_not_make_a_long_hypothesis_too_complex():
    chances = np.linspace(0.999, 1, 150)
    mixture = Mixture([Product(np.full(1000, p)) for p in chances])
    odd, even = (Conjunction(map(Literal, range(start, 1000, 2))) for start in (1, 0))
    assert Instance(odd, mixture).error(even) == close(np.mean(2 * chances**500 * (1 - chances**500)))


def test_probabilities_on_reals_with_atoms_on_the_boundaries():
    # Every side is a whole number, so the cell between two of them acts as its midpoint.
    rng, grid = np.random.default_rng(0), np.arange(0, 3.5, 0.5)
    first = Marginal([0, (0, 2), 2, 3], [1, 4, 2, 1]), [1, 2, 0, 2, 2, 0, 1]
    second = Marginal([(0, 1), (0, 3), 1], [1, 3, 4]), [0, 2, 4, 1, 0, 1, 0]
    X = np.array(list(itertools.product(grid, grid)))
    weights = [Fraction(a * b, 64) for a in first[1] for b in second[1]]
    product, atoms = RealProduct([first[0], second[0]]), WeightedPoints(X, [float(w) for w in weights])
    box = lambda: Rectangle(rng.choice([-math.inf, 0, 1, 2], 2), rng.choice([1, 2, 3, math.inf], 2))
    for distribution in [product, atoms, Mixture([product, atoms])] * 25:
        target, h, a = box(), box(), rng.integers(4)
        instance = Instance(target, distribution)
        assert instance.error(h) == close(probability(lambda x, b: value(h, x) != b, target, X, weights))
        for chi in lambda x, b: x[0] < a and b, lambda x, b: (x[1] <= a) != b, lambda x, b: x[0] == a:
            assert instance.probability(chi, 0.2) == close(probability(chi, target, X, weights, 0.2))


def test_a_rectangle_on_bits_and_a_literal_on_reals():
    assert Instance(Rectangle([0.5, 0], [1, 0]), Uniform(2)).error(Literal(0)) == 0.25
    assert Instance(Literal(0), RealProduct([(0, 4)])).probability(lambda x, b: b) == 0.75


def test_the_support_of_real_atoms_merges_equal_ones():
    points, weights = RealProduct([Marginal([0.0, -0.0, 2, (5, 6)], [1, 1, 2, 0]), Marginal([7])]).support
    assert dict(zip(map(tuple, points), weights, strict=True)) == {(0, 7): 0.5, (2, 7): 0.5}
    assert RealProduct([(0, 1)]).support is None
    assert Uniform(17).support is None
