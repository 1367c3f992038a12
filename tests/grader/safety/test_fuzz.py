"""Whatever a worker sends, the real exercises end the trial with a verdict and the grader with no fault."""

import math
from contextlib import suppress

import msgspec
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tests.grader.safety.scripted import play

from noisepac_grader.course import load_course
from noisepac_grader.exercise import installed_folders
from noisepac_grader.worker import messages as m
from noisepac_grader.worker import values as v
from noisepac_grader.worker.trees import decode_predicate, encode_predicate


def examples(count):
    return settings(
        max_examples=count, derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
    )


small = st.integers(0, 5)
integers = small | st.sampled_from([-1, 40, 39_999, 40_000, 10**18, 2**63, 2**64 - 1, -(2**63)])
floats = st.sampled_from([0.1, 0.3, 0.49999999999999994, 1.0, 0.0, 5e-324, 1e-99, math.nan]) | st.floats()
texts = st.text(max_size=3) | st.just("\x1b[2J" * 2000)
cuts = st.just([1.0]) | st.lists(floats, max_size=3).map(sorted)


@st.composite
def diagrams(draw):
    """Mostly well formed, so that the work behind the decoder is reached."""
    nodes = []
    for index in sorted(draw(st.lists(small, max_size=4, unique=True)), reverse=True):
        here = draw(cuts)
        nodes.append((index, here, [draw(st.integers(0, len(nodes) + 1)) for _ in range(len(here) + 1)]))
    return msgspec.msgpack.encode((nodes, draw(st.integers(0, len(nodes) + 1)), len(nodes) + 1))


loose_nodes = st.lists(st.tuples(integers, cuts, st.lists(integers, max_size=3)), max_size=3)
trees = diagrams() | st.tuples(loose_nodes, integers, integers).map(msgspec.msgpack.encode) | st.binary()
dtypes = st.sampled_from(["bool", "uint8", "int64", "float64"])
arrays = st.builds(v.Array, dtypes, st.lists(integers, max_size=5), st.just(b"")) | st.builds(
    lambda dtype, shape, byte: v.Array(dtype, shape, byte * math.prod(shape) * np.dtype(dtype).itemsize),
    dtypes,
    st.lists(small, max_size=3),
    st.sampled_from([b"\0", b"\1", b"\xff"]),
)
concepts = st.one_of(
    st.builds(v.OneLiteral, integers),
    st.builds(v.Literals, st.lists(small, max_size=4) | st.lists(integers, max_size=2)),
    st.builds(v.Rules, st.lists(st.tuples(small, st.integers(0, 1)), max_size=4), st.integers(0, 2)),
    st.lists(st.tuples(floats, floats), max_size=3).map(
        lambda sides: v.Box([low for low, _ in sides], [high for _, high in sides])
    ),
)
callback = st.just(v.Handle("callback", 0))
lent = st.builds(v.Handle, st.just("ex"), st.integers(1, 3))
leaves = st.one_of(
    *(st.none(), st.booleans(), integers, floats, texts, concepts, arrays, callback, lent),
    st.builds(v.Chi, trees, integers, st.booleans()),
    st.builds(v.Opaque, texts),
)
values = st.recursive(
    leaves,
    lambda inner: (
        st.builds(v.Collection, st.sampled_from(["list", "tuple", "set"]), st.lists(inner, max_size=3))
        | st.builds(v.Mapping, st.lists(st.tuples(inner, inner), max_size=2))
    ),
    max_leaves=6,
)
oracles = st.integers(1, 2)
sizes = small | st.sampled_from([-1, 10**18, 2**64 - 1])
methods = st.sampled_from(["min_tolerance", "max_queries", "__init__"])
first = callback | lent | leaves
invocations = st.builds(
    m.Invoke,
    oracles,
    st.just("__call__"),
    (st.tuples(first, floats) | st.tuples(first, floats, floats, floats) | st.tuples(first, values)).map(
        list
    ),
    st.just({}),
)
requests = st.one_of(
    st.builds(m.Query, oracles, trees, floats),
    st.builds(m.Count, oracles, st.lists(trees, max_size=6), sizes),
    st.builds(m.Sample, oracles, st.sampled_from(["draw", "tally", "unlabeled", "one", "upcoming"]), sizes),
    invocations,
    st.builds(
        m.Invoke, oracles, methods, st.lists(values, max_size=1), st.dictionaries(texts, leaves, max_size=1)
    ),
    st.builds(m.Drew, oracles, integers),
    st.builds(m.Show, values, texts),
    st.builds(m.Note, texts),
    st.builds(m.Line, texts, integers),
)
endings = st.one_of(
    st.builds(m.Returned, concepts),
    st.builds(m.Returned, floats),
    st.builds(m.Returned, values),
    st.builds(m.Returned, st.builds(v.Collection, st.just("tuple"), st.lists(arrays | small, max_size=3))),
    st.builds(m.Raised, st.sampled_from(["crash", "unwritten", "memory", "library"]), texts, texts),
)


@pytest.fixture(scope="module")
def exercises():
    return {exercise.id: exercise for exercise in load_course().exercises}


def assert_a_bounded_verdict(result):
    assert result.outcome.gives_marks
    shown = result.seen + result.traceback + result.hint
    assert len(shown) < 50_000
    assert "\x1b" not in shown
    assert "No hint could be worked out" not in shown


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # arithmetic on infinities
@pytest.mark.parametrize("name", installed_folders())
@examples(30)
@given(
    check=small,
    case=st.integers(0, 30),
    script=st.lists(requests | invocations, max_size=3),
    answers=st.lists(st.builds(m.Returned, floats) | endings, min_size=1, max_size=2),
    ending=endings,
)
def test_well_typed_hostile_messages(exercises, name, check, case, script, answers, ending):
    left = iter(script)

    def speak(worker):
        if isinstance(worker.heard, m.Call) and worker.heard.function == 0:
            return answers[worker.spoken % len(answers)]
        return next(left, ending)

    assert_a_bounded_verdict(play(exercises[name], speak, check, case))


@examples(150)
@given(requests | endings, st.integers(0, 200), st.integers(0, 3), st.binary(max_size=5))
def test_damaged_frames(exercises, message, place, removed, inserted):
    frame = m.encode(message)
    place %= len(frame)
    frames = iter([frame[:place] + inserted + frame[place + removed :]])
    result = play(exercises["noisy-query"], lambda _: next(frames, m.Returned(None)))
    assert_a_bounded_verdict(result)


@examples(200)
@given(trees, st.booleans())
def test_a_tree_is_refused_or_means_one_thing(tree, real):
    chi = None
    with suppress(ValueError):
        chi = decode_predicate(tree, 6, real)
    if chi is not None:
        assert decode_predicate(encode_predicate(chi), 6, real) == chi
        X = np.random.default_rng(0).integers(2, size=(8, 6))
        assert chi.on_rows(X, X[:, 0]).tolist() == [chi(x, x[0]) for x in X]
        assert chi.width <= 6


@pytest.mark.parametrize("byte", [b"\2", b"\xff"])
def test_a_boolean_array_holds_only_true_and_false(byte):
    assert v.unpack(v.Array("bool", [1], byte), print).view(np.uint8).tolist() == [1]
