import copy
import pickle
from fractions import Fraction

import numpy as np
import pytest
from tests.reference.brute_force import cube, probability, random_distribution, random_hypothesis

from noisepac import BEHAVIOURS, Conjunction, Instance, Literal, Product, StatOracle, Uniform

HALF = Instance(Literal(0), Uniform(2))
LABEL = lambda x, b: b


@pytest.mark.parametrize("kind", ["product", "points", "mixture"])
def test_every_answer_is_legal_in_exact_arithmetic(kind):
    rng = np.random.default_rng(0)
    for _ in range(40):
        distribution, weights = random_distribution(rng, 4, kind)
        target, h = random_hypothesis(rng, 4), random_hypothesis(rng, 4)
        chi = lambda x, b: h(x) and b
        truth = probability(chi, target, cube(4), weights)
        for behaviour in BEHAVIOURS:
            stat = StatOracle(Instance(target, distribution), behaviour, 0)
            for tau in 1, 0.1, 1 / 3, 1e-7, 1e-13:
                assert abs(Fraction(stat(chi, tau)) - truth) <= Fraction(tau)


@pytest.mark.parametrize("behaviour", BEHAVIOURS)
def test_answers_stay_legal_after_a_thousand_roundings(behaviour):
    stat = StatOracle(
        Instance(Conjunction(map(Literal, range(1000))), Product([0.9997] * 1000)), behaviour, 0
    )
    assert abs(Fraction(stat(LABEL, 1e-3)) - Fraction(0.9997) ** 1000) <= Fraction(1e-3)


def test_the_behaviours_go_to_the_ends_of_the_band():
    expected = {"exact": [0.5], "plus": [1.25], "minus": [-0.25], "random": [-0.25, 1.25], "shrink": [0]}
    for behaviour in BEHAVIOURS:
        stat = StatOracle(HALF, behaviour, 0)
        assert sorted({stat(LABEL, 0.75) for _ in range(40)}) == pytest.approx(expected[behaviour])


def test_plus_gives_exactly_tau_for_an_impossible_event():
    assert StatOracle(HALF, "plus")(lambda x, b: b and not x[0], 0.1) == 0.1


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_of_stat_goes_on_alike(duplicate):
    stat = StatOracle(HALF, "random", 0)
    stat(LABEL, 0.1)
    twin = duplicate(stat)
    assert [twin(LABEL, 0.1) for _ in range(20)] == [stat(LABEL, 0.1) for _ in range(20)]
