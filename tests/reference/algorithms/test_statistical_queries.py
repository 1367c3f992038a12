"""The conjunction learner, Equation 5.2 and Simulate-SQ."""

import itertools
from dataclasses import dataclass

import numpy as np
import pytest
from tests.reference.brute_force import cube, probability, random_distribution, random_literal

from noisepac import (
    BEHAVIOURS,
    Budget,
    BudgetExceeded,
    Conjunction,
    ExampleOracle,
    Instance,
    Literal,
    Product,
    StatOracle,
    Uniform,
    UnsupportedPredicate,
    recording,
)
from noisepac.algorithms import (
    ConjunctionLearner,
    estimate_query,
    estimated_stat,
    learn_conjunction,
    noise_guesses,
    noisy_statistics,
    selection_sample_size,
    simulate_sq,
    simulated_query_sample_size,
)
from noisepac.algorithms.simulation import least_disagreeing
from noisepac.oracles.events import Queried

TARGET = Conjunction([Literal(0), ~Literal(2)])
SMALL = Instance(TARGET, Uniform(3))


@pytest.mark.parametrize("behaviour", BEHAVIOURS)
def test_the_conjunction_learner_meets_its_bound(behaviour):
    rng = np.random.default_rng(0)
    for kind in ["product", "points", "mixture", "edge"] * 8:
        target = Conjunction(random_literal(rng, 5) for _ in range(rng.integers(5)))
        near_threshold = Product(1 - rng.uniform(0, 0.01, 5))
        instance = Instance(
            target, near_threshold if kind == "edge" else random_distribution(rng, 5, kind)[0]
        )
        stat = StatOracle(instance, behaviour, 0, Budget(queries=20, min_tolerance=0.1 / 40))
        assert instance.error(learn_conjunction(stat, 5, 0.1)) <= 0.075


QUERIES = [lambda x, b: b, lambda x, b: x[1], lambda x, b: x[1] or x[0] != b, lambda x, b: False]


@pytest.mark.parametrize("chi", QUERIES)
def test_equation_5_2_has_the_terms_of_the_book(chi):
    distribution, weights = random_distribution(np.random.default_rng(3), 3, "mixture")
    exact = lambda query, eta: float(probability(query, TARGET, cube(3), weights, eta))
    in_x1 = lambda x, b: bool(chi(x, 0)) != bool(chi(x, 1))
    found = noisy_statistics(ExampleOracle(Instance(TARGET, distribution), 0.3, 0), chi, 10**18)
    expected = [in_x1, lambda x, b: chi(x, b) and in_x1(x, b), lambda x, b: chi(x, b) and not in_x1(x, b)]
    assert [found.p1, found.p1 * found.q, found.r] == pytest.approx(
        [exact(e, 0.3) for e in expected], abs=1e-8
    )
    assert found.corrected(0.3) == pytest.approx(exact(chi, 0), abs=1e-7)


@pytest.mark.parametrize("eta", [0, 0.49])
def test_an_estimate_is_within_tau_as_often_as_promised(eta):
    ex = ExampleOracle(Instance(Literal(0), Uniform(1)), eta, 0)
    assert sum(abs(estimate_query(ex, QUERIES[0], 0.01, 0.05, eta) - 0.5) > 0.01 for _ in range(400)) <= 20


def test_estimated_stat_is_noisy_yet_legal_over_many_queries():
    stat = estimated_stat(ExampleOracle(SMALL, 0.4, 0), 0.01)
    with recording() as events:
        answers = {stat(QUERIES[2], 0.01) for _ in range(1000)}
    assert len(answers) > 900
    assert [event.legal for event in events if isinstance(event, Queried)] == [True] * 1000


@pytest.mark.parametrize(
    ("eta_bound", "guesses", "per_query", "selection", "total"),
    [
        (0.1, 201, 64_567_249, 12_107, 519_120_694_067),
        (0.3, 1201, 258_268_995, 57_365, 12_407_242_577_165),
        (0.45, 7201, 4_132_303_918, 1_061_121, 1_190_268_821_601_841),
    ],
)
def test_the_sizes_at_the_proved_constants(eta_bound, guesses, per_query, selection, total):
    tau = ConjunctionLearner(10).min_tolerance(0.05)
    assert len(list(noise_guesses(tau, eta_bound))) == guesses
    assert simulated_query_sample_size(tau, 40, 0.05, eta_bound) == per_query
    assert selection_sample_size(guesses, 0.1, 0.05, eta_bound) == selection
    if guesses < 2000:
        ex = ExampleOracle(Instance(TARGET, Uniform(10)), eta_bound * 0.77, 0)
        assert simulate_sq(ConjunctionLearner(10), ex, 0.1, 0.05, eta_bound) == TARGET
        assert ex.spent.examples == total


@pytest.mark.parametrize(("tau", "bound"), [(0.1, 0), (1, 0.49), (0.013, 0.3), (1 / 3, 0.499), (0.01, 1e-14)])
def test_the_guesses_reach_the_bound_in_small_enough_steps(tau, bound):
    guesses = list(noise_guesses(tau, bound))
    assert (guesses[0], guesses[-1]) == (0, bound)
    assert all(0 < b - a <= tau * (1 - 2 * bound) * (1 + 1e-9) for a, b in itertools.pairwise(guesses))


@dataclass
class Fragile:
    """Right when its one answer is legal, and otherwise as bad as `misbehave`."""

    misbehave: object
    chi: object = QUERIES[0]

    def __call__(self, stat, epsilon):
        return TARGET if abs(stat(self.chi, 0.02) - 0.25) <= 0.02 else self.misbehave(stat)

    def max_queries(self, epsilon):
        return 2

    def min_tolerance(self, epsilon):
        return 0.02


@pytest.mark.parametrize(
    "misbehave",
    [
        lambda stat: 1 / 0,
        lambda stat: "no hypothesis",
        lambda stat: Literal(1),
        lambda stat: Literal(99),
        lambda stat: [stat(QUERIES[0], 0.5) for _ in range(10**4)],
        lambda stat: stat(QUERIES[0], 1e-12),
        lambda stat: stat(QUERIES[0], 7),
        lambda stat: stat(lambda x, b: x[99], 0.5),
        lambda stat: stat(lambda x, b: 1 / 0, 0.5),
    ],
)
def test_a_run_on_a_wrong_guess_may_do_anything(misbehave):
    assert simulate_sq(Fragile(misbehave), ExampleOracle(SMALL, 0.2, 0), 0.1, 0.05, 0.3) == TARGET


def test_a_failure_that_no_guess_can_avoid_is_reported():
    with pytest.raises(BudgetExceeded):
        simulate_sq(
            ConjunctionLearner(3), ExampleOracle(SMALL, 0.2, 0, Budget(examples=10**9)), 0.1, 0.05, 0.3
        )
    with pytest.raises(UnsupportedPredicate):
        simulate_sq(Fragile(None, lambda x, b: np.random.rand() < 0.5), ExampleOracle(SMALL), 0.1, 0.05, 0.01)


def test_selection_copes_with_too_many_joint_outcomes():
    ex = ExampleOracle(Instance(Literal(7), Uniform(30)), 0.4, 0)
    assert least_disagreeing(ex, list(map(Literal, range(30))), 10**6) == Literal(7)
