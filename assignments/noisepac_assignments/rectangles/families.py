"""Instances with a rectangle as the target."""

import itertools

import numpy as np
from numpy.random import Generator

from noisepac import Instance, Marginal, Mixture, RealProduct, Rectangle, WeightedPoints
from noisepac_assignments.common.bits import between


def _box_in_box(rng: Generator, n: int, inside: float) -> Instance:
    """Uniform on a box far from the unit cube, of which the target holds the share `inside`."""
    start, length = rng.uniform(-500, 500, n), 10 ** rng.uniform(-2, 3, n)
    side = inside ** (1 / n)
    low = start + length * (1 - side) * rng.uniform(0.3, 0.7, n)
    return Instance(Rectangle(low, low + length * side), RealProduct(zip(start, start + length, strict=True)))


def uniform_box(rng: Generator, epsilon: float) -> Instance:
    return _box_in_box(rng, between(rng, 1, 2), 0.4)


def interval(rng: Generator, epsilon: float) -> Instance:
    return _box_in_box(rng, 1, 0.5)


def five_dimensions(rng: Generator, epsilon: float) -> Instance:
    return _box_in_box(rng, 5, 0.7)


def nearly_everything(rng: Generator, epsilon: float) -> Instance:
    return _box_in_box(rng, 3, 1 - 4 * epsilon)


def all_positive(rng: Generator, epsilon: float) -> Instance:
    return _box_in_box(rng, between(rng, 4, 5), 1)


def clusters(rng: Generator, epsilon: float) -> Instance:
    """Positives in the middle, and negatives just past each side, level with them on the other axis."""
    at = rng.uniform(-50, 50, 2)
    corners = at + np.array([(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)])
    cells = [RealProduct(zip(corner, corner + 1, strict=True)) for corner in corners]
    return Instance(Rectangle(at, at + 1), Mixture(cells, [2, 1, 1, 1, 1]))


def three_atoms(rng: Generator, epsilon: float) -> Instance:
    """Only the middle one is positive, so both sides of the target lie on it."""
    a, gap = rng.uniform(-9, 9), rng.uniform(0.1, 2)
    return Instance(Rectangle([a], [a]), WeightedPoints([[a - gap], [a], [a + gap]]))


def grid_of_atoms(rng: Generator, epsilon: float) -> Instance:
    values = np.sort(rng.uniform(-9, 9, (2, 4)))
    points = np.array(list(itertools.product(*values)))
    return Instance(Rectangle(values[:, 1], values[:, 2]), WeightedPoints(points))


def outermost_atom(rng: Generator, epsilon: float) -> Instance:
    """The positive atom is the least on one axis and the greatest on the other."""
    a, b = rng.uniform(-9, 9, 2)
    return Instance(Rectangle([a, b], [a, b]), WeightedPoints([[a, b], [a + 1, b], [a, b - 1]]))


def far_outliers(rng: Generator, epsilon: float) -> Instance:
    gap = 10 ** rng.uniform(-7, -5)
    points = np.array([-1e12, 1 - gap, 1, 1 + gap, 1e15 * rng.uniform(1, 2)])[:, None]
    return Instance(Rectangle([1 - gap / 2], [1 + gap / 2]), WeightedPoints(points))


def atoms_on_a_slope(rng: Generator, epsilon: float) -> Instance:
    """A positive atom on one side of the target, and a negative one a hair past the other."""
    low, high = rng.uniform(-3, -2), rng.uniform(2, 3)
    atoms = (low, high + 1e-9) if rng.random() < 0.5 else (low - 1e-9, high)
    return Instance(Rectangle([low], [high]), RealProduct([Marginal([(-5, 5), *atoms], [2, 1, 1])]))


def no_positives(rng: Generator, epsilon: float) -> Instance:
    at = rng.uniform(-9, 9, between(rng, 1, 2))
    return Instance(Rectangle(at + 1, at + 2), WeightedPoints([at]))


def light_sides(rng: Generator, epsilon: float) -> Instance:
    """A light positive atom marks each of ten sides, and losing them all costs just over epsilon."""
    at = rng.uniform(-9, 9, 5)
    points = at + np.vstack([np.zeros(5), np.eye(5), -np.eye(5)])
    weights = [1 - 1.1 * epsilon, *[0.11 * epsilon] * 10]
    return Instance(Rectangle(at - 1, at + 1), WeightedPoints(points, weights))
