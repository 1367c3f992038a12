"""The three ways of drawing against the exact law. A seeded test here would fail by chance once in 10^6."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest
from scipy import special
from tests.reference.brute_force import cube, random_distribution, random_hypothesis, value

from noisepac import (
    Conjunction,
    ExampleOracle,
    Instance,
    Literal,
    Marginal,
    Product,
    RealProduct,
    Rectangle,
    Uniform,
    UnlabeledOracle,
    evaluate,
    literals,
    recording,
)
from noisepac.distributions.coins import toss
from noisepac.predicates.nodes import sweep

TARGET = Conjunction([Literal(0), ~Literal(2)])
LABEL = lambda x, b: b


def assert_multinomial(counts, chances):
    counts, chances = np.array(counts, float), np.array(chances, float)
    assert not counts[chances == 0].any()
    expected = counts.sum() * chances
    common = expected >= 5
    assert counts[~common].sum() <= 10 + 3 * expected[~common].sum()
    statistic = ((counts - expected)[common] ** 2 / expected[common]).sum()
    assert special.chdtrc(common.sum(), statistic) > 1e-6


def drawn(way, ex, m, cells):
    if way == "count":
        return ex.count([lambda x, b, c=c: (*x, b) == c for c in cells], m)
    if way == "single":
        X, y = map(np.array, zip(*[ex.draw() for _ in range(m)], strict=True))
    else:
        X, y, *counts = getattr(ex, way)(m)
    assert X.dtype == y.dtype == np.int64
    rows = list(map(tuple, np.column_stack([X, y]).tolist()))
    seen = Counter(dict(zip(rows, counts[0].tolist(), strict=True)) if way == "tally" else rows)
    return [seen[cell] for cell in cells]


@pytest.mark.parametrize("eta", [0, 0.3])
@pytest.mark.parametrize("kind", ["product", "points", "mixture"])
@pytest.mark.parametrize(
    ("way", "m"),
    [("single", 5000), ("draw", 30_000), *[(way, m) for way in ("tally", "count") for m in (1000, 10**18)]],
)
def test_every_way_of_drawing_follows_the_exact_law(way, m, kind, eta):
    distribution, weights = random_distribution(np.random.default_rng(m), 3, kind)
    cells = list(map(tuple, cube(4).tolist()))
    chances = [weights[i // 2] * (1 - eta if value(TARGET, c) == c[3] else eta) for i, c in enumerate(cells)]
    ex = ExampleOracle(Instance(TARGET, distribution), eta, 0)
    counts = drawn(way, ex, m, cells)
    assert sum(counts) == m == ex.spent.examples
    assert_multinomial(counts, chances)


@pytest.mark.parametrize("length", [1, 3, 7])
def test_counts_of_a_list_agree_with_a_drawn_sample_where_no_support_is_listed(length):
    rng = np.random.default_rng(length)
    ex = ExampleOracle(Instance(TARGET, Product(rng.uniform(0.2, 0.8, 30))), 0.2, 0)
    queries = [random_hypothesis(rng, 30).disagreement() for _ in range(length)]
    X, y = ex.draw(40_000)
    for chi, count in zip(queries, ex.count(queries, 10**15), strict=True):
        assert abs(evaluate(chi, X, y).mean() - count / 10**15) < 0.0125


@pytest.mark.parametrize("n", [3, 100])
def test_a_list_is_counted_on_the_same_examples(n):
    ex = ExampleOracle(Instance(TARGET, Uniform(n)), 0.2, 0)
    queries = [LABEL, lambda x, b: b and x[1], lambda x, b: b and not x[1], lambda x, b: not b, LABEL]
    ones, first, second, zeros, again = ex.count(queries, 10**18)
    assert ones == again == first + second == 10**18 - zeros
    assert ex.count([], 5) == []


@pytest.mark.parametrize(
    ("p", "m"), [(0.3, 10), (0.5, 10**18), (1e-18, 10**18), (2e-17, 10**18), (1e-16, 10**18), (1e-13, 10**15)]
)
def test_a_count_has_the_binomial_mean_and_variance_and_parity(p, m):
    ex = ExampleOracle(Instance(Literal(0), Product([p])), 0, 0)
    chi = Conjunction([Literal(0), ~Literal(0)]).disagreement()
    counts = [ex.count(chi, m) for _ in range(10_000)]
    z = (np.array(counts) - m * p) / np.sqrt(m * p * (1 - p))
    assert abs(z.mean()) < 0.05
    assert abs(z.var() - 1) < 0.08
    assert 0.4 < np.mean([count % 2 for count in counts]) < 0.6


def test_coins_are_exact_below_one_part_in_256():
    p = np.array([0, 1, 1e-4, 1 - 1e-4, 1 / 256, 1 / 512, 0.3, 255.5 / 256, 0.5])
    ones = toss(np.random.default_rng(0), p, 10**6).sum(axis=0)
    assert (abs(ones - 10**6 * p) <= 5 * np.sqrt(10**6 * p * (1 - p))).all()


def test_real_points_follow_their_marginals():
    distribution = RealProduct([Marginal([1, (0, 2), 3], [1, 2, 1]), (-1, 3)])
    X = UnlabeledOracle(distribution, 0)(20_000)
    assert_multinomial(np.bincount(np.digitize(X[:, 0], [1, 1 + 1e-12, 2.5])), [0.25] * 4)
    assert_multinomial(np.bincount(np.digitize(X[:, 1], [-1, 0, 3]), minlength=4), [0, 0.25, 0.75, 0])
    target = Rectangle([1, 0], [1, 3])
    X, y, counts = ExampleOracle(Instance(target, distribution), 0, 0).tally(500)
    assert X.dtype == np.float64
    assert y.tolist() == [value(target, x) for x in X]
    assert counts.sum() == 500


def test_no_examples():
    for n in 3, 30:
        ex = ExampleOracle(Instance(TARGET, Product([0.3] * n)), 0.1, 0)
        assert ex.draw(0)[0].shape == ex.tally(0)[0].shape == (0, n)
        assert ex.count(LABEL, 0) == 0


def run(ex):
    many = [z.disagreement() for z in literals(4)]
    results = [ex.draw(), ex.draw(9), ex.tally(99), ex.count(many, 999), [ex.count(LABEL, 9999)], ex.draw()]
    return [np.asarray(part).tolist() for result in results for part in result]


def test_a_seed_fixes_a_run_whatever_the_caches_hold_and_whoever_watches():
    oracle = lambda seed: ExampleOracle(Instance(TARGET, Product([0.3] * 4)), 0.2, seed)
    first = run(oracle(1))
    sweep()
    with recording():
        assert run(oracle(1)) == first != run(oracle(2))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_of_an_oracle_goes_on_alike(duplicate):
    distribution, _ = random_distribution(np.random.default_rng(0), 4, "mixture")
    ex = ExampleOracle(Instance(TARGET, distribution), 0.2, 0)
    run(ex)
    assert run(duplicate(ex)) == run(ex)


def test_looking_ahead_gives_the_examples_that_draw_would():
    plain, ahead = (ExampleOracle(Instance(TARGET, Uniform(4)), 0.2, 0) for _ in range(2))
    for _ in range(20):
        block = ahead.upcoming()
        ahead.consume(taken := min(7, len(block.y)))
        assert block.X[:taken].tolist() == [plain.draw()[0].tolist() for _ in range(taken)]
    assert ahead.spent == plain.spent
