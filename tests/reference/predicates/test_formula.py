"""A printed formula, read back as Python, means what its predicate means."""

import itertools
import re

import numpy as np
from tests.reference.brute_force import assert_same_meaning, cube, random_hypothesis

from noisepac import Conjunction, Literal, compile_predicate

SIGNS = {"∧": "and", "∨": "or", " = ": " == ", "≠": "!=", "≤": "<=", "≥": ">=", "true": "1", "false": "0"}


def assert_reads_back(compiled, rows):
    text = re.sub(r"¬(x\d+)", r"(not \1)", repr(compiled))
    for sign, word in SIGNS.items():
        text = text.replace(sign, word)
    assert_same_meaning(eval("lambda x, b: " + re.sub(r"x(\d+)", r"x[\1]", text)), compiled, rows)


def test_formulas_on_bits():
    rng = np.random.default_rng(0)
    for _ in range(100):
        f, g = random_hypothesis(rng, 4), random_hypothesis(rng, 4)
        for chi in lambda x, b: f(x) if b else g(x), lambda x, b: f(x) != b, lambda x, b: f(x) ^ g(x):
            assert_reads_back(compile_predicate(chi, 4), cube(4))


def test_formulas_on_reals():
    rng = np.random.default_rng(0)
    rows = np.array(list(itertools.product([-1, 0, 0.1, 0.25, 0.5, 1, 2], repeat=2)))
    signs = ["<", "<=", ">", ">=", "==", "!="]
    test = lambda: f"(x[{rng.integers(2)}] {rng.choice(signs)} {rng.choice([0, 0.25, 1])})"
    for _ in range(150):
        text = rng.choice(["{} and {} and b", "({} or {}) != b", "{} ^ {} ^ {}"]).format(
            test(), test(), test()
        )
        assert_reads_back(compile_predicate(eval(f"lambda x, b: {text}"), 2, real=True), rows)


def test_the_books_queries_read_as_in_the_book():
    assert repr(compile_predicate(lambda x, b: x[3] == 0 and b == 1, 5)) == "¬x3 ∧ b = 1"
    assert repr(compile_predicate(lambda x, b: x[1] <= 0.4, 2, real=True)) == "x1 ≤ 0.4"


def test_a_long_formula_is_cut_short():
    text = repr(Conjunction(map(Literal, range(3000))).disagreement())
    assert "…" in text
    assert len(text) < 500
