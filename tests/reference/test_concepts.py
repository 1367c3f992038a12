import copy
import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from tests.reference.brute_force import cube, random_hypothesis, value

from noisepac import Conjunction, DecisionList, Literal, Rectangle, compile_predicate, literals
from noisepac.predicates.diagram import follow


def assert_every_way_agrees(h, X):
    expected = [value(h, x) for x in X]
    assert [h(x) for x in X] == expected
    assert [h(x) for x in X.tolist()] == expected
    assert [follow(h.diagram, x) for x in X] == expected
    assert h.predict(X).tolist() == expected
    assert h.predict(X).dtype == np.int64
    assert type(h(X[0])) is np.int64


def test_hypotheses_on_bits_mean_what_their_fields_say():
    rng = np.random.default_rng(0)
    for h in [*literals(6), *(random_hypothesis(rng, 6, 10) for _ in range(200))]:
        assert_every_way_agrees(h, cube(6))


def test_long_hypotheses_mean_what_their_fields_say():
    rng = np.random.default_rng(0)
    centre = rng.integers(2, size=100)
    X = centre ^ (rng.random((60, 100)) < 0.02)
    assert_every_way_agrees(Conjunction(map(Literal, range(100), centre)), X)
    rules = [(Literal(j, 1 - centre[j]), rng.integers(2)) for j in rng.permutation(100)]
    assert_every_way_agrees(DecisionList(rules, 1), X)


def test_a_rectangle_is_closed_and_may_be_infinite_or_empty():
    sides = [-math.inf, -sys.float_info.max, 0.0, 0.5, sys.float_info.max, math.inf]
    X = np.array([[v, 1] for v in (*sides[1:-1], -0.0, -5e-324, math.nextafter(0.5, 1))])
    for low in sides:
        for high in sides:
            assert_every_way_agrees(Rectangle([low, 1], [high, 1]), X)


def test_hypotheses_are_values_that_print_as_mathematics():
    x0, x2 = Literal(0), Literal(np.int64(2))
    assert len({Conjunction([x2, ~x0, x2]), Conjunction([~x0, x2])}) == 1
    assert repr(Conjunction([x2, ~x0])) == "¬x0 ∧ x2"
    assert repr(DecisionList([(~x2, 1)], 0)) == "¬x2 → 1, else 0"
    assert repr(Rectangle([0, -math.inf], [1, 2.5])) == "[0, 1] × [-∞, 2.5]"
    with pytest.raises(AttributeError):
        x0.index = 1


def test_a_matrix_is_not_mistaken_for_one_point():
    for h in Literal(0), Conjunction([Literal(1)]), DecisionList([(Literal(1), 1)], 0):
        with pytest.raises(ValueError, match="predict"):
            h(cube(3))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_long_hypotheses_and_predicates_can_be_copied(duplicate):
    h = Conjunction(literals(3000)[::2])
    chi = compile_predicate(lambda x, b: h(x) != b and h.literals[0](x), 3000)
    assert duplicate(h) == h
    assert duplicate(h).diagram is h.diagram
    assert duplicate(chi) == chi


def test_importing_the_library_loads_only_numpy():
    script = (
        "import sys; before = set(sys.modules); import noisepac.algorithms; "
        "new = [name for name in set(sys.modules) - before if hasattr(sys.modules[name], '__file__')]; "
        "print(*sorted({name.partition('.')[0] for name in new} - sys.stdlib_module_names))"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert [name for name in loaded.split() if not name.startswith("_")] == ["noisepac", "numpy"]
