"""Runs of a loop are merged only when their state is really the same, wherever that state is kept."""

import operator
from collections import deque

import numpy as np
import pytest

from noisepac import UnsupportedPredicate, compile_predicate, evaluate

N = 20
TURN = operator.methodcaller("rotate")  # so that the predicate's own code names no method that mutates


def in_a_local(x, b):
    wheel = deque(range(N))
    for i in range(16):
        if x[i]:
            TURN(wheel)
    return wheel[0] == 17


def in_an_enclosing_function(x, b):
    wheel = deque(range(N))

    def spin():
        for i in range(16):
            if x[i]:
                TURN(wheel)
        return wheel[0]

    return spin() == 17


def in_bytes(x, b):
    word = bytearray(b"abc")
    for i in range(16):
        if x[i]:
            word.reverse()
    return word[0] == ord("a")


@pytest.mark.parametrize("chi", [in_a_local, in_an_enclosing_function, in_bytes])
def test_hidden_state_is_refused_or_exact(chi):
    X = (np.random.default_rng(0).random((300, N)) < 0.2).astype(np.int64)
    expected = [chi(x, 1) for x in X]
    assert 0 < sum(expected) < len(X)
    try:
        assert evaluate(compile_predicate(chi, N), X, np.ones(len(X), int)).tolist() == expected
    except UnsupportedPredicate as refusal:
        assert "too many" in str(refusal) or "steps" in str(refusal)
