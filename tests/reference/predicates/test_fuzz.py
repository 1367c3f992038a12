"""Random expressions over a few coordinates, compared on every value that those can take."""

import itertools
import random

import numpy as np
import pytest
from tests.reference.brute_force import LABELS, assert_same_meaning, cube

from noisepac import UnsupportedPredicate, compile_predicate, evaluate
from noisepac.predicates.nodes import sweep

pytestmark = pytest.mark.filterwarnings("ignore")

# S is a scalar, A an array of three, I an index, C a comparison and O an operator.
GRAMMAR = {
    "S": [
        *["(S C S)", "(S O S)", "(S O S)", "(S and S)", "(S or S)", "(not S)", "(~S)", "(-S)", "abs(S)"],
        *[
            "(S if S else S)",
            "(S C S C S)",
            "int(S)",
            "bool(S)",
            "float(S)",
            "(S // 2)",
            "(S % 2)",
            "(S / 2)",
        ],
        *["all([S, S])", "any(v for v in (S, S))", "sum([S, S, S])", "min(S, S)", "(S in (0, 2))"],
        *["np.all([S, S])", "np.sum([S, S])", "np.logical_and(S, S)", "np.maximum(S, S)", "np.int64(S)"],
        *["A.all()", "np.any(A)", "A.sum()", "(A.sum() C S)", "A.max()", "A.prod()", "A.mean()", "(A @ A)"],
        *["A[1]", "A.tolist()[0]", "np.count_nonzero(A)", "np.array_equal(A, A)", "sum(A)", "(S in A)"],
    ],
    "A": [
        *["(A C A)", "(A C S)", "(A O A)", "(S O A)", "(~A)", "A[::-1]", "np.array([S, S, S])", "np.sort(A)"],
        *["np.where(A, A, S)", "A.astype(bool)", "A.astype(float)", "np.logical_or(A, A)", "np.isin(A, A)"],
        *["np.append(A[1:], S)", "np.minimum(A, A)", "np.stack([A, A]).sum(axis=0)", "A.copy()"],
    ],
    "C": ["==", "!=", "<", "<=", ">", ">="],
    "O": ["+", "-", "*", "&", "|", "^"],
}
BIT_ENDS = {
    "S": [
        "x[I]",
        "x[I]",
        "x[I]",
        "(x[I] == 1)",
        "(x[I] == 1)",
        "b",
        "0",
        "1",
        "2",
        "True",
        "np.True_",
        "0.5",
    ],
    "A": ["x[[I, I, I]]", "x[[I, I, I]]", "(x[[I, I, I]] == 0)", "np.array([1, 0, 2])", "np.ones(3, bool)"],
}
REAL_ENDS = {
    "S": ["(R C K)", "(R C K)", "(K C R)", "b", "1"],
    "A": ["(x[[I, I, I]] C K)", "(K - x[[I, I, I]] C np.array([0.5, 0, 1]))"],
    "R": ["x[I]", "x[I]", "x[I]", "float(R)", "(-R)", "abs(R)", "(R + K)", "(K - R)", "(R * K)", "(R / 3)"],
    "K": ["0", "0.1", "0.3", "-0.2", "np.float64(0.5)", "1"],
}


def expression(rng, ends, symbol="S", depth=3):
    choices = GRAMMAR[symbol] if symbol not in ends or (symbol in GRAMMAR and depth > 0) else ends[symbol]
    template = rng.choice(choices)
    return "".join(
        expression(rng, ends, letter, depth - rng.choice([1, 1, 2])) if letter in "SACOIRK" else letter
        for letter in template
    )


def runnable(rng, ends, rows, count):
    """Predicates that raise no error on any of the rows."""
    while count:
        text = expression(rng, ends)
        chi = eval(f"lambda x, b: {text}", {"np": np})
        try:
            [bool(chi(x, b)) for x in rows for b in LABELS]
        except (TypeError, ValueError, ArithmeticError):
            continue
        count -= 1
        yield text, chi


def embedded(rng, small_rows, n):
    places = rng.sample(range(n), small_rows.shape[1])
    rows = np.zeros((len(small_rows), n), small_rows.dtype)
    rows[:, places] = small_rows
    return [str(place) for place in places], rows


@pytest.mark.parametrize("n", [4, 20, 150, 1000])
def test_random_predicates_on_bits_are_exact(n, count=200):
    rng = random.Random(n)
    places, rows = embedded(rng, cube(4), n)
    for text, chi in runnable(rng, {**BIT_ENDS, "I": places}, rows, count):
        print(text)
        assert_same_meaning(chi, compile_predicate(chi, n), rows)


@pytest.mark.parametrize("n", [2, 150])
def test_random_predicates_on_reals_are_exact(n, count=60):
    rng = random.Random(n)
    marks = [-0.5, -0.1, 0, 0.1, 0.3 - 0.1, 0.2, 0.3, 0.1 + 0.2, 0.5, 1]
    places, rows = embedded(rng, np.array(list(itertools.product(marks, repeat=2))), n)
    for text, chi in runnable(rng, {**REAL_ENDS, "I": places}, rows, count):
        print(text)
        assert_same_meaning(chi, compile_predicate(chi, n, real=True), rows)


STATEMENTS = [
    "if x[i] == 1: flag = not flag",
    "if x[i] != b: count += 1",
    "if count and x[i]: flag = True",
    "if flag and x[2] and not x[i]: break",
    "if count == 2 and x[i]: return flag",
    "if x[i] and x[i - 1]: continue",
    "count = (count + (1 if x[i] else 2)) % 3",
    "flag ^= x[i] == 1",
    "seen += [i % 2] if x[i] and len(seen) < 2 else []",
    "for j in (i, 0): count = count // 2 if x[j] else 3",
]
ROUNDS = ["[0, 1, 2, 3, 4, 5, 6]", "[3, 1, 3, 3, 6, 1, 5, 3, 0]", "range(6) if x[6] else range(1, 7)"]
ROUNDS += [
    "(k for k in [1, 2, 1, 3, 1, 4, 5, 6] if x[k - 1])",
    "filter(x.__getitem__, [6, 5, 4, 3, 2, 1, 0])",
]


def test_random_loops_are_exact(count=60):
    rng = random.Random(0)
    rows = np.pad(cube(7), ((0, 0), (0, 13)))
    for _ in range(count):
        body = "".join(f"\n        {line}" for line in rng.sample(STATEMENTS, rng.randint(1, 3)))
        text = (
            f"def loop(x, b):\n    flag, count, seen = False, 0, []\n    for i in {rng.choice(ROUNDS)}:{body}"
        )
        text += "\n    return flag != (count + sum(seen) > 1)"
        text += "\nchi = lambda x, b: (1 if x[5] else 0) + loop(x, b) == 1"
        print(text)
        exec(text, namespace := {})
        assert_same_meaning(namespace["chi"], compile_predicate(namespace["chi"], 20), rows)


def test_evaluate_agrees_with_calling_the_predicate():
    rng = random.Random(0)
    places, X = embedded(rng, cube(4), 20)
    y = np.arange(len(X)) % 3 % 2
    for _, chi in runnable(rng, {**BIT_ENDS, "I": places}, X, 40):
        assert evaluate(chi, X, y).tolist() == [bool(chi(x, b)) for x, b in zip(X, y, strict=True)]


@pytest.mark.parametrize("entries", [[-1, 1], [0, 3], [0.1, np.nan, np.inf], np.float32([0.1, 0.3])])
def test_evaluate_is_right_on_samples_that_no_oracle_gives(entries):
    rng = np.random.default_rng(0)
    X, chi = rng.choice(entries, (40, 2)), lambda x, b: (x[0] <= 0.1) ^ (x[1] < np.inf) ^ (b == 1)
    for y in rng.choice([0, 1], 40), rng.choice([-1, 1], 40):
        assert evaluate(chi, X, y).tolist() == list(map(chi, X, y))


def test_evaluate_takes_a_predicate_that_has_no_exact_probability():
    X, y = np.random.default_rng(0).random((30, 3)), np.ones(30, int)
    chi = lambda x, b: x[0] + x[1] < b
    with pytest.raises(UnsupportedPredicate):
        compile_predicate(chi, 3, real=True)
    assert evaluate(chi, X, y).tolist() == (X[:, 0] + X[:, 1] < 1).tolist()


def test_emptying_the_caches_changes_no_diagram():
    rng = random.Random(1)
    places, rows = embedded(rng, cube(4), 20)
    functions = [chi for _, chi in runnable(rng, {**BIT_ENDS, "I": places}, rows, 30)]
    before = [compile_predicate(chi, 20) for chi in functions]
    sweep()
    assert [compile_predicate(chi, 20) for chi in reversed(functions)] == before[::-1]
