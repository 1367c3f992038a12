"""From a plain function of (x, b) to a Predicate that means exactly the same."""

import itertools
import traceback
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from noisepac.parameters import require_width
from noisepac.predicates.diagram import BIT_CUTS, FALSE, TRUE, Node, TooComplex, branch, follow
from noisepac.predicates.paths import CHANGEABLE, Explorer, Refusal, exploring
from noisepac.predicates.predicate import BITS, Predicate, predicate
from noisepac.predicates.rows import point, truth_of
from noisepac.predicates.samples import as_rows
from noisepac.predicates.witnesses import random_states, witness

Chi = Callable[[Any, Any], Any]

SMALL_CUBE = 12
_MAX_PATHS = 1 << 14
_MAX_PATHS_ON_SMALL_CUBE = 1 << 8
_CHECKS_OF_NEW_CODE = 8


class UnsupportedPredicate(ValueError):
    """No exact probability can be given for this predicate."""


def compile_predicate(chi: Chi, n: int, real: bool = False) -> Predicate:
    """The function is run afresh each time, since the variables that it closes over may have changed."""
    if type(chi) is Predicate:
        require_width(chi.width, n)
        return chi
    if not callable(chi):
        raise TypeError(f"chi must be a function of (x, b), such as lambda x, b: x[0] == b; got {chi!r:.60}")
    small = n <= SMALL_CUBE and not real
    explorer = Explorer(_MAX_PATHS_ON_SMALL_CUBE if small else _MAX_PATHS)
    try:
        traced = _traced(chi, explorer, n, real)
        _confirm(chi, traced, n)
        return traced
    except Exception as error:
        failure = explorer.refusal or error
    if small:
        return _tabulated(chi, n)
    if not isinstance(failure, Refusal | TooComplex):
        for b in BITS:  # if the function is simply wrong, let it raise on a real row
            chi(witness(explorer.region(), TRUE, n, real, 0), b)
    raise _unsupported(chi, failure)


def evaluate(chi: Chi, X: Any, y: Any) -> np.ndarray:
    """chi on every example of the sample, as an array of 0s and 1s."""
    X, y = as_rows(X), np.asarray(y)
    if y.shape != (len(X),):
        raise ValueError(f"y has shape {y.shape}, but it must have shape ({len(X)},): a label for each row")
    if type(chi) is not Predicate:
        bits = X.dtype.kind in "biu" and np.bitwise_or.reduce(X, axis=None) in (0, 1)
        try:
            chi = compile_predicate(chi, X.shape[1], real=not bits)
        except UnsupportedPredicate:  # no probability is needed here, so the slow way is still right
            return np.array([bool(chi(x, b)) for x, b in zip(X, y, strict=True)], np.int64)
    return chi.on_rows(X, y).astype(np.int64)


def _traced(chi: Chi, explorer: Explorer, n: int, real: bool) -> Predicate:
    x = point(n, real)
    run = lambda x, b: truth_of(chi(x, b))
    token = exploring.set(explorer)
    try:
        return predicate(explorer.where(run, x, BITS[0]), explorer.where(run, x, BITS[1]), real)
    finally:
        exploring.reset(token)


@lru_cache(maxsize=1 << 12)
def _confirmed(code: object) -> dict[tuple[Predicate, int], tuple[np.ndarray, np.int64, bool]]:
    """For each diagram that this code has produced lately, one example and its answer."""
    return {}


def _confirm(chi: Chi, traced: Predicate, n: int) -> None:
    """Stand-ins can mislead a function, so compare on real rows: many for new code, one for old."""
    known = _confirmed(getattr(chi, "__code__", None) or id(type(chi)))
    if example := known.get((traced, n)):
        x, b, answer = example
        if bool(chi(x.copy(), b)) is not answer:
            raise Refusal(CHANGEABLE)
        return
    before = None if known else random_states(chi)
    for variant in [len(known) % _CHECKS_OF_NEW_CODE] if known else range(_CHECKS_OF_NEW_CODE):
        for b, node in zip(BITS, (traced.if_0, traced.if_1), strict=True):
            for wanted in (FALSE, TRUE) if node.children else (node,):
                x = witness(node, wanted, n, traced.real, variant)
                answer = bool(follow(node, x))
                if bool(chi(x.copy(), b)) is not answer:
                    raise Refusal(f"it depends on the types of its arguments, or {CHANGEABLE}")
    if before and before != random_states(chi):
        raise Refusal(CHANGEABLE)
    if len(known) >= 1 << 11:
        del known[next(iter(known))]
    known[traced, n] = x, b, answer


def _tabulated(chi: Chi, n: int) -> Predicate:
    cube = np.array(list(itertools.product((0, 1), repeat=n)), np.int64)
    before = random_states(chi)
    tables = [[bool(chi(x, b)) for x in cube.copy()] for b in BITS]
    again = [(i, b) for i in range(0, len(cube), 1 + len(cube) // 32) for b in BITS] * (1 + 32 // len(cube))
    if any(bool(chi(cube[i].copy(), b)) != tables[b][i] for i, b in again) or before != random_states(chi):
        raise _unsupported(chi, Refusal(CHANGEABLE))
    return predicate(_from_table(tables[0], n), _from_table(tables[1], n), False)


def _from_table(table: list[bool], n: int) -> Node:
    level = [TRUE if value else FALSE for value in table]
    for index in reversed(range(n)):
        level = [branch(index, BIT_CUTS, pair) for pair in zip(level[::2], level[1::2], strict=True)]
    return level[0]


def _unsupported(chi: Chi, failure: Exception) -> UnsupportedPredicate:
    libraries = (str(Path(__file__).parent), str(Path(np.__file__).parent))
    frames = [f for f in traceback.extract_tb(failure.__traceback__) if not f.filename.startswith(libraries)]
    if not frames and (code := getattr(chi, "__code__", None)):
        frames = [traceback.FrameSummary(code.co_filename, code.co_firstlineno, code.co_name)]
    place = "".join(f" at line {f.lineno} of {Path(f.filename).name} ({f.line})" for f in frames[-1:])
    reason = str(failure)
    if not isinstance(failure, Refusal):
        reason += ". Build it from comparisons such as x[i] == 1, joined with and, or, not, all and any"
    return UnsupportedPredicate(
        f"the predicate{place.removesuffix(' ()')} has no exact probability: {reason}."
    )
