"""Predicates as students write them, on a small cube and where no table of the cube can help."""

import bisect
import copy
import functools
import math
import operator
import sys

import numpy as np
import pytest
from numpy import array
from tests.reference.brute_force import LABELS, assert_same_meaning

from noisepac import Conjunction, DecisionList, Literal, Rectangle, UnsupportedPredicate, compile_predicate
from noisepac.predicates.diagram import follow

BIGGEST = sys.float_info.max
IMPORTED = {each.__name__: each for each in (bisect, copy, math, operator, DecisionList, Rectangle)}


def early_return(x, idx, want):
    for i, v in zip(idx, want, strict=True):  # noqa: SIM110
        if x[i] != v:
            return False
    return True


def with_break(x, idx, want):
    ok = True
    for i, v in zip(idx, want, strict=True):
        if int(x[i]) != v:
            ok = False
            break
    return ok


def with_flag(x, idx, want):
    ok = True
    for i, v in zip(idx, want, strict=True):
        if x[i] != v:
            ok = False
    return ok


def count_false(x, literals):
    count = 0
    for z in literals:
        if not z(x):
            count += 1
    return count


def last_rule(x, rules, label):
    for z, bit in reversed(rules):
        label = bit if z(x) else label
    return label


def accumulated(x, idx, want, step, start):
    for i, v in zip(idx, want, strict=True):
        start = step(start, x[i] == v)
    return start


def masked_in_place(x, idx, want):
    ok = np.ones(len(idx), dtype=bool)
    alias = ok
    ok &= x[idx] == want
    return alias.all()


def overwritten(x, idx, want):
    y = x.copy()
    y[idx] ^= want
    y[idx[0]] = 0
    return not y[idx].any()


def guarded(x, i):
    try:
        return x[i] == 1
    except IndexError:
        return x[0] == 0


def collected(x, literals):
    asked = []
    all(asked.append(z) or z(x) for z in literals)
    return asked


def at_least_two(x, idx):
    bits = (x[i] == 1 for i in idx)
    return any(bits) and any(bits)


def first_rule(x, rules, default):
    for z, bit in rules:
        if z(x):
            return bit
    return default


class Query:
    def __init__(self, pairs):
        self.pairs = pairs

    def holds(self, x):
        return all([int(x[i]) == v for i, v in self.pairs])  # noqa: C419

    def __call__(self, x, b):
        return self.holds(x) and b


# idx and want are arrays, pairs is their zip, h their conjunction, and mask marks idx.
BIT_STYLES = [
    "x[i] == 0 and b == 1",
    "(x[i] == 0) & (b == 1)",
    "(1 - x[i]) * b",
    "x[-1] != b",
    "x[i] ^ x[j] ^ b",
    "~(x[i] == 1) & b",
    "~(int(x[i]) == 1) == -2",
    "~x[i] == -1",
    "~x.tolist()[i] + 2 * (x.item(j) == 1)",
    "(x[i] == 1) + (x[j] == 1) == 2",
    "(x[i] == 1) is True or x[j]",
    "bool(np.all(x[idx] == want)) is True",
    "all(x[idx[:30]] == want[:30]) is True",
    "type(x[i]) is np.int64 and h(x)",
    "isinstance(x, np.ndarray) and isinstance(x[i], np.integer) and isinstance(int(x[i]), int) and h(x)",
    "np.int64(1) == x[i] and np.float64(0.5) > x[j] and np.True_ & (x[0] == b)",
    "[3, 0][x[i]] or {0: 0, 1: b}[x[j]] or x[0] in {1.0}",
    "x[i] and 1 // int(x[i]) == b",
    "f'{x[i]}{x[j]}' == '01'",
    "tuple(x[:3]) in {(0, 1, 0), (1, 1, 1)}",
    "tuple(x[idx[:150]]) == tuple(want[:150])",
    "x[idx[:150]].tolist() == want[:150].tolist()",
    "h(x) != b",
    "h(x) == 1 and z(x) == 0 and b == 0",
    "Conjunction(h.literals[:150])(list(x))",
    "h(np.asarray(x)) and h(np.array(x, dtype=int)) and h(copy.deepcopy(x))",
    "Conjunction(~w for w in h)(1 - x) or Conjunction(h.literals[:4])(x[::-1])",
    "Conjunction([Literal(0), ~Literal(2)])(x[3:]) != b",
    "h.predict(x[None])[0] != b",
    "h.predict(x.reshape(1, -1)) == b",
    "h.predict([x])[0] and h.predict(np.array([x]))[0] and h.predict(np.atleast_2d(x)).item()",
    "Conjunction([*h.literals, z])(x)",
    "all(w(x) for w in h.literals) and not b",
    "all([w(x) == 1 for w in h])",
    "all([int(x[k]) == v for k, v in pairs])",
    "all([bool(x[k]) == v for k, v in pairs])",
    "all(x[k] if v else not x[k] for k, v in pairs[:150])",
    "not any(x[k] != v for k, v in pairs)",
    "all(map(lambda w: w(x), h.literals[:150]))",
    "np.all([x[k] == v for k, v in pairs])",
    "np.array([w(x) for w in h]).all()",
    "np.prod([w(x) for w in h]) == 1",
    "math.prod(w(x) for w in h)",
    "np.logical_and.reduce([x[k] == v for k, v in pairs])",
    "np.fromiter((w(x) for w in h), bool).all()",
    "min(w(x) for w in h.literals[:20]) == 1",
    "np.all(x[idx] == want)",
    "(x[mask] == full[mask]).all()",
    "np.all((x == full) | ~mask)",
    "not np.any(np.logical_and(mask, np.logical_xor(x, full)))",
    "np.where(mask, x == full, True).all()",
    "np.where(x[idx] == 1, want, 1 - want).min() == 1",
    "np.where(x[i], b, x[j])",
    "np.isin(x[idx] - want, [0, 5]).all()",
    "np.array_equal(x[idx], want)",
    "np.concatenate([x, 1 - x])[idx + len(x) * (1 - want)].all()",
    "0 not in (x[idx] == want)",
    "np.take(x, idx).astype(bool)[want == 1].all()",
    "x[None, :][:, idx[:3]].all(axis=1)[0]",
    "np.all(x[[]] == 1) and np.sum(x[:0]) == 0",
    "sum(w(x) for w in h) == len(h)",
    "sum([int(x[k] != v) for k, v in pairs]) == 0",
    "sum(x[k] != v for k, v in pairs) <= 1",
    "np.count_nonzero(x[idx] != want) > 0",
    "np.abs(x[idx] - want).sum() < 1",
    "x @ (mask * (2 * full - 1)) == want.sum()",
    "np.dot(mask.astype(float), x == full) >= len(idx)",
    "np.mean(x[idx[:20]] == want[:20]) == 1",
    "x[idx[:20]].sum() % 2 == b",
    "early_return(x, idx[:300], want[:300])",
    "with_flag(x, idx[:60], want[:60]) and z(x) and b",
    "count_false(x, h.literals[:20]) <= b",
    "last_rule(x[:], rules[:20], 0) != b",
    "with_break(x, idx[:150], want[:150])",
    "accumulated(x, idx, want, operator.iand, True)",
    "accumulated(x, idx, want, operator.imul, 1)",
    "accumulated(x, idx, want, operator.iadd, 0) == len(idx)",
    "accumulated(x, idx[:150], want[:150], lambda a, c: a and c, True)",
    "masked_in_place(x, idx, want)",
    "overwritten(x, idx, want)",
    "guarded(x, len(x))",
    "len(collected(x, h.literals[:20])) > 18",
    "any(x[k] >= v if k < 2 else 1 / 0 for k, v in [(0, 1), (1, 0), (2, 0)])",
    "all(x[i] == v if v < 2 else 1 / 0 for v in range(3))",
    "at_least_two(x, idx[:20])",
    "Query(pairs)(x, b)",
    "all([test(x) for test in tests])",
    "first_rule(x, rules, 1) != b",
    "DecisionList(rules, 0)(x) != b",
    "next((bit for w, bit in rules if w(x)), 0) == b",
    "not any(w(x) for w, _ in rules) and z(x) and b != 1",
    "chi(x, 1 - b)",
    "chi(x, 0) != chi(x, 1) and chi(x, b)",
    "int(chi(x, 0)) - int(chi(x, 1)) == 0 and bool(chi(x, not b))",
    "compiled(x, 1 - b) == compiled(x, b)",
]


def function(style, **names):
    return eval(f"lambda x, b: {style}", {**globals(), **IMPORTED, **names})


@functools.cache
def bit_setting(n):
    rng = np.random.default_rng(n)
    idx = rng.permutation(n)[: n - 2]
    full = rng.integers(2, size=n)
    pairs = list(zip(idx.tolist(), full[idx].tolist(), strict=True))
    h = Conjunction(Literal(*pair) for pair in pairs)
    chi = lambda x, b: h(x) == 1 and b == 1
    names = {
        "idx": idx,
        "want": full[idx],
        "full": full,
        "pairs": pairs,
        "mask": np.isin(np.arange(n), idx),
        "i": pairs[0][0],
        "j": pairs[1][0],
        "h": h,
        "z": Literal(*pairs[2]),
        "chi": chi,
        "rules": [(~Literal(*pair), rng.integers(2)) for pair in pairs[:40]],
        "tests": [lambda x, k=k, v=v: int(x[k]) == v for k, v in pairs],
        "compiled": compile_predicate(chi, n),
    }
    # Rows near the one point that a long conjunction accepts, since random rows all fail it.
    rows = [full ^ (rng.random(n) < rate) for rate in (0, 1 / n, 1 / n, 2 / n, 2 / n, 0.2, 0.5, 0.5, 1)]
    return names, [*rows, *(full ^ (np.arange(n) == k) for k in idx[[0, 1, 2, 3, -1]]), (1 - full)[::-1]]


@pytest.mark.filterwarnings("ignore:Bitwise inversion")
@pytest.mark.parametrize("n", [6, 20, 150, 1000])
@pytest.mark.parametrize("style", BIT_STYLES)
def test_a_predicate_on_bits_keeps_its_meaning(style, n):
    names, rows = bit_setting(n)
    chi = function(style, **names)
    assert_same_meaning(chi, compile_predicate(chi, n), rows)


class Rules:
    def __init__(self, rules):
        self.rules = rules

    def none_fires(self, x):
        fired = False
        for z, _ in self.rules:
            if z(x):
                fired = True
        return fired is False


@pytest.mark.parametrize("n", [6, 20, 150])
def test_lists_that_branch_on_every_element(n):
    """These are rewritten from their source, so they cannot be strings."""
    names, rows = bit_setting(n)
    h, pairs, rules = names["h"], names["pairs"], names["rules"]

    def escapes(x, scale=lambda v: v):
        return scale(np.all([not z(x) for z, _ in rules]))

    for chi in [
        lambda x, b: escapes(x) and b,
        lambda x, b: all([not z(x) for z, _ in rules]) and b,  # noqa: C419
        lambda x, b: all([x[i] if v else not x[i] for i, v in pairs]),  # noqa: C419
        lambda x, b: any([z(x) and b != bit for z, bit in rules]),  # noqa: C419
        lambda x, b: all([0 < z(x) <= 1 for z in h]),  # noqa: C419
        lambda x, b: all(z is None or not (z(x) and bit) for z, bit in [(None, 0), *rules]),
        lambda x, b: sum(1 for z in h if not z(x)) <= b,
        lambda x, b: len([z for z in h if z(x) == 0]) == 0,
        lambda x, b: not [bit for z, bit in rules if z(x)],
        lambda x, b: array([z(x) for z in h]).all(),
        lambda x, b: Rules(rules).none_fires(x),
    ]:
        code = chi.__code__
        assert_same_meaning(chi, compile_predicate(chi, n), rows)
        assert chi.__code__ is code


def test_a_loop_that_keeps_its_state_in_an_object_is_not_cut_short():
    class Tally:
        ones = 0

        def note(self, bit):
            self.ones += bit

    def chi(x, b):
        tally = Tally()
        for i in range(7):
            tally.note(1 if x[i] else 0)
        return tally.ones == 3

    assert compile_predicate(chi, 20) == compile_predicate(lambda x, b: x[:7].sum() == 3, 20)


def test_source_that_has_changed_since_it_ran_is_not_trusted(tmp_path):
    source, namespace = "def chi(x, b):\n    return all([not x[i] for i in range(20)])\n", {}
    (path := tmp_path / "edited.py").write_text(source.replace("20", "19"))
    exec(compile(source, str(path), "exec"), namespace)
    with pytest.raises(UnsupportedPredicate):
        compile_predicate(namespace["chi"], 20)


REAL_STYLES = [
    "x[1] < 0.25 and b",
    "np.float64(0.25) <= x[1] or np.int64(1) < x[0]",
    "0.25 < x[1] <= 0.5",
    "x[0] == 0.5 or x[1] != 0.25",
    "float(x[1]) < 0.25",
    "~(float(x[1]) < 0.25) == -1",
    "~(x.tolist()[1] < np.float64(0.25)) and x[0].item() > 0",
    "-x[1] < -0.25",
    "np.int64(-1) * x[1] <= -0.25",
    "(-x)[1] >= -0.5 and (x * -1)[0] > -1",
    "x[0] - 0.1 < 0.15",
    "1 - 3 * x[0] >= 0.25 and x[1] / 3 > 0.1",
    "abs(x[0] - 0.5) <= 0.25",
    "x[0] and not x[1]",
    "x[0] < math.inf and x[1] > -np.inf and x[2] <= math.inf and not x[0] >= math.inf",
    "x[0] - -math.inf >= 0 and x[1] != math.nan and not x[2] < math.nan",
    "x[0] >= BIGGEST or x[1] <= -BIGGEST",
    "x[0] > BIGGEST or x[1] < -BIGGEST or x[2] < BIGGEST",
    "x[0] * 4 == math.inf or x[1] * 4 <= -math.inf or x[2] * 4 > math.inf",
    "x[0] > 0 and x[1] >= -0.0",
    "max(x[0], 0.25) < 0.5",
    "bisect.bisect([0.25, 0.5], x[0]) == b",
    "np.isin(x[0], [0.25, 0.5])",
    "(x[0] < np.array([0.25, 0.5])).sum() == 1",
    "x @ np.eye(len(x))[1] < 0.5",
    "isinstance(x[0], float) and x[0] < 0.5",
    "(x >= low).all() and (x <= high).all()",
    "np.all((low <= x) & (x <= high)) != b",
    "np.logical_and(x >= list(low), np.less_equal(x, tuple(high))).all()",
    "not np.any(np.asarray(x, dtype=float) < low)",
    "np.all(np.abs(x - 0.5) <= 0.25)",
    "np.all(x - low >= 0)",
    "all(lo <= v <= hi for lo, v, hi in zip(low[:150], x, high))",
    "all([float(x[j]) >= low[j] for j in range(len(x))])",
    "np.all([x[j] <= high[j] for j in range(len(x))])",
    "Rectangle(low, high)(x) != b",
    "Rectangle(low[1:], high[1:])(x[1:])",
    "Rectangle(-high, -low).predict(-x[None])[0]",
]


@pytest.mark.filterwarnings("ignore:overflow", "ignore:Bitwise inversion")
@pytest.mark.parametrize("n", [3, 20, 1000])
@pytest.mark.parametrize("style", REAL_STYLES)
def test_a_predicate_on_reals_keeps_its_meaning_at_every_boundary(style, n):
    rng = np.random.default_rng(n)
    low, high = rng.choice([0.25, -np.inf], n), rng.choice([0.5, 0.75, np.inf], n)
    marks = np.array([0, 0.1 + 0.15, 0.25, 0.3, 0.5, 0.75, 1])
    edges = [*marks, *np.nextafter(marks, 2), *np.nextafter(marks, -2), BIGGEST, -BIGGEST]
    rows = np.full((120 if n < 100 else 12, n), 0.5)
    rows[1:, :3] = rng.choice(edges, (len(rows) - 1, 3))
    chi = function(style, low=low, high=high)
    assert_same_meaning(chi, compile_predicate(chi, n, real=True), rows)


def test_numpy_imported_inside_the_learner_takes_lists_too():
    import numpy

    compiled = compile_predicate(lambda x, b: numpy.any([x[i] == 1 for i in range(40)]), 40)
    assert compiled == compile_predicate(lambda x, b: x.any(), 40)
    assert numpy is np


def test_tracing_leaves_the_module_as_it_was_even_after_an_error():
    namespace = {"np": np, "any": lambda items: 1 / 0}
    chi = eval("lambda x, b: all([int(x[0]), float(x[1])]) and np.all(x) and any(x)", namespace)
    before = dict(namespace)
    with pytest.raises(ZeroDivisionError):
        compile_predicate(chi, 20)
    assert namespace == before


def test_a_closure_is_read_again_on_every_call():
    chi = lambda x, b: x[i] == 1
    for i in 3, 7, 3:
        assert compile_predicate(chi, 20).width == i + 1


@pytest.mark.parametrize("n", [3, 10])
def test_a_memoised_predicate_works_on_a_small_cube(n):
    table = functools.cache(lambda bits: bits[0] ^ bits[1] ^ bits[-1])
    compiled = compile_predicate(lambda x, b: table(tuple(x)), n)
    assert compiled == compile_predicate(lambda x, b: x[0] ^ x[1] ^ x[-1], n)


def test_any_function_works_on_twelve_bits():
    chi = lambda x, b: hash(np.sort(x[::2]).tobytes() + x.tobytes()) % 3 == b
    compiled = compile_predicate(chi, 12)
    for x in np.random.default_rng(0).integers(2, size=(50, 12)):
        assert follow(compiled.if_1, x) == chi(x, LABELS[1])
