import math

import numpy as np
import pytest

from noisepac import (
    Budget,
    DecisionList,
    ExampleOracle,
    Instance,
    Literal,
    Marginal,
    Mixture,
    ParameterError,
    Product,
    Rectangle,
    StatOracle,
    Uniform,
    UnlabeledOracle,
    WeightedPoints,
    algorithms,
    literals,
)

INSTANCE = Instance(Literal(0), Uniform(3))
EX, STAT, LABEL = ExampleOracle(INSTANCE, 0.1, 0), StatOracle(INSTANCE), lambda x, b: b
LEARNER = algorithms.ConjunctionLearner(3)
RATES, SIZES = [0.5, -0.1, math.nan, None, "0.1"], [-1, 2.5, math.nan, math.inf, 10**18 + 1, "3"]
CASES = [
    ("eta", "[0, 0.5)", RATES, lambda v: ExampleOracle(INSTANCE, v)),
    ("eta", "[0, 0.5)", RATES, lambda v: INSTANCE.probability(LABEL, v)),
    ("eta", "[0, 0.5)", RATES, lambda v: algorithms.estimate_query(EX, LABEL, 0.1, 0.1, v)),
    ("eta", "[0, 0.5)", RATES, lambda v: algorithms.NoisyStatistics(1, 1, 0).corrected(v)),
    ("eta_bound", "[0, 0.5)", RATES, lambda v: algorithms.simulate_sq(LEARNER, EX, 0.1, 0.1, v)),
    ("eta_bound", "[0, 0.5)", RATES, lambda v: algorithms.learn_erm(EX, literals(3), 0.1, 0.1, v)),
    ("eta_bound", "[0, 0.5)", RATES, lambda v: algorithms.selection_sample_size(5, 0.1, 0.1, v)),
    ("tau", "(0, 1]", [0, 1.5, math.nan, None], lambda v: STAT(LABEL, v)),
    ("tau", "(0, 1]", [0, 1.5, math.nan], lambda v: algorithms.simulated_query_sample_size(v, 4, 0.1, 0)),
    ("tau_min", "(0, 1]", [0, -1, math.nan], lambda v: algorithms.noise_guesses(v, 0.1)),
    ("epsilon", "(0, 1)", [0, 1, math.nan], lambda v: algorithms.learn_conjunction(STAT, 3, v)),
    ("epsilon", "(0, 1)", [0, 1.5], lambda v: algorithms.simulate_sq(LEARNER, EX, v, 0.1, 0.1)),
    ("delta", "(0, 1)", [0, 1, math.nan], lambda v: algorithms.eliminate(EX, 0.1, v)),
    ("delta", "(0, 1)", [0, 2], lambda v: algorithms.simulated_query_sample_size(0.1, 4, v, 0)),
    *[("m", "from 0 to", SIZES, call) for call in (EX.draw, EX.tally, UnlabeledOracle(Uniform(3)))],
    ("m", "from 0 to", SIZES, lambda v: EX.count(LABEL, v)),
    ("m", "ex.count", [10**12], EX.draw),
    ("n", "from 1 to", [0, 2.5, 10**9], Uniform),
    ("index", "from 0 to", [-1, 0.5], Literal),
    ("index", "from 0 to 2", [3], lambda v: Instance(Literal(v), Uniform(3))),
    ("index", "from 0 to 2", [3], lambda v: INSTANCE.error(Literal(v))),
    ("index", "from 0 to 2", [3], lambda v: Literal(v)(np.zeros(3))),
    ("index", "from 0 to 2", [3], lambda v: Literal(v).predict(np.zeros((5, 3)))),
    ("default", "from 0 to 1", [2, None], lambda v: DecisionList([], v)),
    ("low[1]", "[-inf, inf]", [math.nan], lambda v: Rectangle([0, v], [1, 1])),
    ("p[1]", "[0, 1]", [1.5, math.nan, None], lambda v: Product([0.5, v])),
    ("high", "[2, ", [1], lambda v: Marginal([(2, v)])),
    ("weights", "at least 0", [[1, -1], [0, 0], [1], [1, math.inf]], lambda v: WeightedPoints([[0], [1]], v)),
    ("points", "bits", [[[2]], [[math.nan]]], WeightedPoints),
    ("components", "same points", [[], [Uniform(1), Uniform(2)]], Mixture),
    ("behaviour", "shrink", ["plsu"], lambda v: StatOracle(INSTANCE, v)),
    ("examples", "[0, inf]", [-1, math.nan], lambda v: Budget(examples=v)),
    ("vertex", "from 0 to 2", [3], lambda v: algorithms.graph_to_sample(3, [(0, v)])),
    ("edge", "two vertices", [(0, 1, 2), (0,)], lambda v: algorithms.graph_to_sample(3, [v, v])),
    (
        "counts",
        "at least 0",
        [[1, -1], [0.5, 1]],
        lambda v: algorithms.best_conjunction([[0], [1]], [0, 1], v),
    ),
]


@pytest.mark.parametrize(("name", "allowed", "values", "call"), CASES)
def test_a_bad_parameter_is_named_with_its_value_and_range(name, allowed, values, call):
    for value in values:
        with pytest.raises(ParameterError) as error:
            call(value)
        assert str(error.value).startswith(f"{name} = {value!r} ")
        assert allowed in str(error.value)


@pytest.mark.parametrize("m", [1e3, np.int32(1000), np.float64(1000)])
def test_m_may_be_any_whole_number(m):
    assert len(EX.draw(m)[1]) == EX.tally(m)[2].sum() == EX.count(lambda x, b: True, m) == 1000
    assert type(EX.count(LABEL, m)) is int
