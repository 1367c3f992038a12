"""Huge and deep messages fail their trial, and what a submission sends does not pile up in the grader."""

import gc
import tracemalloc

import msgspec
import pytest
from tests.grader.safety.scripted import play

from noisepac.predicates import nodes
from noisepac_grader.course import load_course
from noisepac_grader.judging import services
from noisepac_grader.results import Outcome
from noisepac_grader.worker import trees
from noisepac_grader.worker.messages import Call, Invoke, Query, Raised, Refusal, Returned
from noisepac_grader.worker.values import Array, Box, Chi, Collection, Handle, Literals, Mapping, Rules

CALLBACK = Handle("callback", 0)
IN_A_LIST = b"\x93\xaaCollection\xa4list"


def exercise(name):
    return load_course(only=[name]).exercises[0]


def saying(*script):
    left = iter(script)
    return lambda _: next(left, script[-1])


def chain(length, last, cut=1.0):
    listed = [(last - i, [cut], [0, i + 1]) for i in range(length)]
    return msgspec.msgpack.encode((listed, 0, length + 1))


HEAVY = {
    "rows that take no bytes": lambda: Array("uint8", [1 << 20, 0], b""),
    "a large set": lambda: Collection("set", list(range(20_000))),
    "a large dict": lambda: Mapping([(key, 0) for key in range(20_000)]),
    "many literals": lambda: Literals([1] * 300_000),
    "wide predicates": lambda: Collection("list", [Chi(chain(100, 19_999), 20_000, False)] * 200),
}


@pytest.mark.parametrize("make", HEAVY.values(), ids=HEAVY)
def test_a_value_too_heavy_to_rebuild_is_refused(make, monkeypatch):
    assert "far larger" in play(exercise("erm"), saying(Returned(make()))).seen
    monkeypatch.setattr(services, "MAX_WEIGHT", float("inf"))
    assert "far larger" not in play(exercise("erm"), saying(Returned(make()))).seen


MALFORMED = {
    "deep": b"\x92\xa8Returned" + (IN_A_LIST + b"\x91") * 20 + b"\0",
    "deeper than the stack": b"\x92\xa8Returned" + (IN_A_LIST + b"\x91") * 100_000 + b"\0",
    "deep in a part that is skipped": b"\x93\xa8Returned\0" + b"\x91" * 1_000_000,
    "claims four billion items": b"\x92\xa8Returned" + IN_A_LIST + b"\xdd\xff\xff\xff\xff",
    "past the size limit": Returned("x" * (5 << 20)),
    "many rules": Returned(Rules([(1, 1)] * 300_000, 0)),
    "many sides": Returned(Box([0] * 300_000, [1] * 300_000)),
    "many cuts": Query(1, msgspec.msgpack.encode(([(0, [*range(100_001)], [0, 1] * 50_001)], 2, 2)), 0.1),
}


@pytest.mark.parametrize("message", MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_message_fails_its_trial(message):
    result = play(exercise("conjunctions"), saying(message, Returned(None)))
    assert (result.outcome, result.ends_check) == (Outcome.CRASH, False)
    assert "unreadable" in result.seen


MISFITS = {
    "the learner as its own stat": [Handle("supplied", 1), 0.1],
    "a hypothesis as stat": [Literals([1]), 0.1],
    "an epsilon that rounds to nothing": [CALLBACK, 5e-324],
}


@pytest.mark.parametrize("arguments", MISFITS.values(), ids=MISFITS)
def test_a_misfit_argument_is_the_students_error_and_no_fault(arguments, monkeypatch):
    def speak(worker):
        if isinstance(worker.heard, Refusal):
            return Raised("crash", worker.heard.message)
        return Invoke(1, "__call__", arguments, {}) if worker.spoken == 1 else Returned(0.5)

    simulate = exercise("simulate-sq")
    check, case = next(
        (i, j)
        for i, check in enumerate(simulate.checks)
        for j, case in enumerate(check.cases)
        if case["setting"].tau < 0.001 and not case["setting"].stop_at
    )
    assert play(simulate, speak, check, case).outcome == Outcome.CRASH
    monkeypatch.setattr(services, "require_fit", lambda *_: None)
    with pytest.raises((TypeError, ZeroDivisionError)):
        play(simulate, speak, check, case)


def traced(action):
    """The most memory that `action` held, and what its result still holds, in MB."""
    tracemalloc.start()
    try:
        result = action()
        peak = tracemalloc.get_traced_memory()[1]
        gc.collect()
        return peak / 1e6, tracemalloc.get_traced_memory()[0] / 1e6, result
    finally:
        tracemalloc.stop()


def test_results_do_not_keep_what_was_returned():
    erm = exercise("erm")
    _, kept, results = traced(lambda: [play(erm, saying(Returned("x" * (3 << 20)))) for _ in range(10)])
    assert {result.outcome for result in results} == {Outcome.WRONG_TYPE}
    assert kept < 3


def test_errors_in_callbacks_do_not_pile_up():
    simulate = exercise("simulate-sq")

    def speak(worker):
        if isinstance(worker.heard, Call) and worker.heard.function == 0:
            return Raised("crash", "x" * (1 << 20), "y" * (1 << 20))
        return Invoke(1, "__call__", [CALLBACK, 0.1], {}) if worker.spoken < 100 else Returned(None)

    assert traced(lambda: play(simulate, speak))[0] < 20


def test_remembered_predicates_go_with_the_other_caches():
    nodes.sweep()
    before = len(nodes._nodes)
    for cut in range(50):
        trees.encode_predicate(trees.decode_predicate(chain(50, 60, cut + 0.5), 64, True))
    assert len(nodes._nodes) >= before + 2500
    nodes.sweep()
    assert len(nodes._nodes) <= before
