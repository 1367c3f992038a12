"""What cannot be exact is refused, with the line and a rewrite, whatever happened before."""

import itertools
import random

import numpy as np
import pytest

from noisepac import (
    DecisionList,
    ExampleOracle,
    Instance,
    Literal,
    ParameterError,
    Uniform,
    UnsupportedPredicate,
    compile_predicate,
)
from noisepac.predicates import nodes, work
from noisepac.predicates.diagram import TooComplex, all_of, any_of, bit_is, both, negation


def swallowing(x, b):
    try:
        return x[0] + x[1] < 1
    except Exception:
        return False


def writing(x, b):
    x[0] = 1
    return x[0]


@pytest.mark.parametrize(
    ("chi", "n", "real", "quoted", "rewrite"),
    [
        (lambda x, b: x[0] + x[1] < 1, 2, True, "x[0] + x[1]", "x[j] < 0.4"),
        (lambda x, b: x[0] < x[1], 2, True, "x[0] < x[1]", "x[j] < 0.4"),
        (lambda x, b: x[0] in {0.0, 1.0}, 2, True, "{0.0, 1.0}", "x[j] < 0.4"),
        (lambda x, b: np.sin(x[0]) > 0, 2, True, "np.sin", "x[j] < 0.4"),
        (lambda x, b: x[0].is_integer(), 2, True, "is_integer", "x[j] < 0.4"),
        (swallowing, 2, True, "x[0] + x[1]", "x[j] < 0.4"),
        (writing, 20, False, "x[0] = 1", "x.copy()"),
        (lambda x, b: tuple(x) in {(0,) * 150}, 150, False, "tuple(x)", "x[i] == 1"),
        (lambda x, b: x.sum() % 7 == 3, 1000, False, "x.sum()", "x[i] == 1"),
    ],
)
def test_a_refusal_quotes_the_line_and_gives_a_rewrite(chi, n, real, quoted, rewrite):
    with pytest.raises(UnsupportedPredicate, match=r"line \d+ of test_refusals.py") as refusal:
        compile_predicate(chi, n, real)
    assert quoted in str(refusal.value)
    assert rewrite in str(refusal.value)


@pytest.mark.parametrize("n", [2, 20])
@pytest.mark.parametrize("chance", [0.5, 1e-6])
@pytest.mark.parametrize("source", ["numpy", "python", "generator", "method", "legacy", "own"])
def test_a_coin_is_refused_however_seldom_it_matters(n, chance, source):
    rng, legacy, own = np.random.default_rng(0), np.random.RandomState(0), random.Random(0)
    draw = rng.random

    def toss():
        return own.random()

    chi = {
        "numpy": lambda x, b: np.random.rand() < chance or x[0],
        "python": lambda x, b: random.random() < chance or x[0],
        "generator": lambda x, b: rng.random() < chance or x[0],
        "method": lambda x, b: draw() < chance or x[0],
        "legacy": lambda x, b: legacy.rand() < chance or x[0],
        "own": lambda x, b: toss() < chance or x[0],
    }[source]
    with pytest.raises(UnsupportedPredicate, match="different answers"):
        compile_predicate(chi, n)


def test_a_coin_is_refused_in_code_that_was_steady_before():
    rng = np.random.default_rng(0)
    chi = lambda x, b: x[0] or (tossing and rng.random() < 1e-6)
    tossing = False
    compile_predicate(chi, 20)
    tossing = True
    with pytest.raises(UnsupportedPredicate, match="different answers"):
        compile_predicate(chi, 20)


@pytest.mark.parametrize("n", [2, 20])
@pytest.mark.parametrize("period", [2, 3, 5])
def test_a_counter_is_refused_only_if_the_answer_depends_on_it(n, period):
    calls = itertools.count()
    with pytest.raises(UnsupportedPredicate, match="different answers"):
        compile_predicate(lambda x, b: next(calls) % period == 0 and x[0] == 1, n)
    assert compile_predicate(lambda x, b: next(calls) >= 0 and x[0] == 1, n).if_1 is bit_is(0, 1)


@pytest.mark.parametrize(("n", "real"), [(5, False), (20, False), (3, True)])
@pytest.mark.parametrize("chi", [lambda x, b: x[0] > 0 and x[25], lambda x, b: Literal(25)(x)])
def test_an_index_past_n_is_named(chi, n, real):
    with pytest.raises(ParameterError, match=f"index = 25 .* from 0 to {n - 1}"):
        compile_predicate(chi, n, real)


@pytest.mark.parametrize("n", [5, 20])
def test_a_predicates_own_error_comes_through(n):
    with pytest.raises(KeyError):
        compile_predicate(lambda x, b: x[0] and x[3] and not x[4] and b and {}["missing"], n)


def test_a_decision_list_too_long_for_a_diagram_is_refused_but_can_be_called():
    h = DecisionList([(Literal(999 - i), i % 2) for i in range(1000)], 0)
    order = np.random.default_rng(0).permutation(1000)
    shuffled = DecisionList([(Literal(j), i % 2) for i, j in enumerate(order)], 0)
    for long in h, shuffled:
        x = np.eye(1000, dtype=int)[long.rules[1][0].index]
        assert long(x) == 1 == long.predict([x])[0]
    with pytest.raises(TooComplex):
        Instance(Literal(0), Uniform(1000)).error(shuffled)


def test_too_many_joint_outcomes_are_refused_and_cost_nothing():
    ex = ExampleOracle(Instance(Literal(0), Uniform(40)), 0.1, 0)
    with pytest.raises((ParameterError, TooComplex)):
        ex.count([lambda x, b, j=j: x[j] for j in range(40)], 10)
    assert ex.spent.examples == 0


def test_an_operation_that_would_explode_is_refused():
    pairs = lambda start: any_of(both(bit_is(j, 1), bit_is(j + 20, 1)) for j in range(start, start + 10))
    with pytest.raises(TooComplex):
        both(pairs(0), pairs(10))


def test_remembered_work_costs_what_it_cost_at_first(monkeypatch):
    chains = [all_of(bit_is(j, 1) for j in range(k, 100)) for k in range(3)]
    job = work.limited(lambda count: [negation(chain) for chain in chains[:count]])
    monkeypatch.setattr(work, "MAX_STEPS", 250 * work.STEPS_PER_NODE)
    for _ in range(3):
        assert len(job(2)) == 2
        with pytest.raises(TooComplex):
            job(3)


def test_the_caches_let_go_of_unused_nodes(monkeypatch):
    kept = bit_is(7, 1)
    monkeypatch.setattr(nodes, "_BYTES_BETWEEN_SWEEPS", 500_000)
    nodes.sweep()
    before = len(nodes._nodes)
    for k in range(100):
        negation(all_of(bit_is(j, j != 199 - k) for j in range(200)))
    assert len(nodes._nodes) < before + 4000
    assert bit_is(7, 1) is kept
    monkeypatch.undo()
    nodes.sweep()
