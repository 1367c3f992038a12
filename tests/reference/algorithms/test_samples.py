"""The learners that look at examples one by one, ERM, and the reduction from vertex cover."""

import itertools

import numpy as np
import pytest

from noisepac import Conjunction, ExampleOracle, Instance, Literal, Product, RealProduct, Rectangle, Uniform
from noisepac.algorithms import (
    angluin_laird_sample_size,
    best_conjunction,
    conjunction_to_cover,
    cover_to_conjunction,
    eliminate,
    exact_erm,
    graph_to_sample,
    laird_sample_size,
    learn_erm,
    tightest_fit,
)

TARGET = Conjunction([Literal(0), ~Literal(2)])


def conjunctions(n, signs=(False, True)):
    choices = [[None, *(Literal(j, sign) for sign in signs)] for j in range(n)]
    return [Conjunction(filter(None, chosen)) for chosen in itertools.product(*choices)]


@pytest.mark.parametrize(
    ("learn", "instance"),
    [
        (eliminate, Instance(TARGET, Product([0.8, 0.5, 0.3, 0.97]))),
        (tightest_fit, Instance(Rectangle([0.2, 0.1], [0.8, 0.7]), RealProduct([(0, 1), (0, 1)]))),
    ],
)
def test_noise_breaks_a_learner_that_is_right_without_it(learn, instance):
    for seed in range(10):
        assert instance.error(learn(ExampleOracle(instance, 0, seed), 0.1, 0.05)) <= 0.1
        assert instance.error(learn(ExampleOracle(instance, 0.2, seed), 0.1, 0.05)) > 0.4


@pytest.mark.parametrize(
    ("eta_bound", "angluin_laird", "laird"), [(0.1, 4586, 511), (0.3, 18_344, 1819), (0.45, 293_501, 28_034)]
)
def test_the_sample_sizes_of_erm(eta_bound, angluin_laird, laird):
    assert angluin_laird_sample_size(3**10 + 1, 0.1, 0.05, eta_bound) == angluin_laird
    assert laird_sample_size(3**10 + 1, 0.1, 0.05, eta_bound) == laird
    assert laird_sample_size(3**1000, 0.1, 0.05, eta_bound) > 70 * laird


def test_erm_learns_through_heavy_noise():
    instance = Instance(TARGET, Uniform(4))
    for seed in range(10):
        assert (
            instance.error(learn_erm(ExampleOracle(instance, 0.45, seed), conjunctions(4), 0.1, 0.05, 0.45))
            <= 0.1
        )


@pytest.mark.parametrize("monotone", [False, True])
@pytest.mark.parametrize("table_variables", [12, 2])
def test_exact_erm_finds_the_fewest_disagreements(monotone, table_variables, monkeypatch):
    monkeypatch.setattr(exact_erm, "_TABLE_VARIABLES", table_variables)
    rng = np.random.default_rng(0)
    listed = (
        conjunctions(4, (True,)) if monotone else [*conjunctions(4), Conjunction([Literal(0), ~Literal(0)])]
    )
    for scale in [2, 5, 3000, 10**8, 10**16] * 12:
        m = rng.integers(25)
        X, y, counts = rng.integers(2, size=(m, 4)), rng.random(m) < rng.random(), rng.integers(scale, size=m)
        score = lambda h: counts @ (h.predict(X) != y)
        best = best_conjunction(X, y, counts, monotone)
        assert best in listed
        assert score(best) == min(map(score, listed))


def test_vertex_cover_both_ways():
    rng = np.random.default_rng(0)
    for n in [1, 2, 3, 4, 5, 6] * 4:
        edges = [edge for edge in itertools.combinations(range(n), 2) if rng.random() < 0.5]
        X, y = graph_to_sample(n, edges)
        missed = lambda chosen: sum(set(edge).isdisjoint(chosen) for edge in edges)
        subsets = [chosen for k in range(n + 1) for chosen in itertools.combinations(range(n), k)]
        for chosen in subsets:
            assert (cover_to_conjunction(chosen).predict(X) != y).sum() == len(chosen) + (n + 1) * missed(
                chosen
            )
        cover = conjunction_to_cover(best_conjunction(X, y, monotone=True))
        assert not missed(cover)
        assert len(cover) == min(len(chosen) for chosen in subsets if not missed(chosen))
