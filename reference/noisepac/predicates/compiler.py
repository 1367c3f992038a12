"""From a plain function of (x, b) to a Predicate that means exactly the same."""

import itertools
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from noisepac.parameters import IndexPastEnd, require_width
from noisepac.predicates.diagram import TRUE, TooComplex, from_table
from noisepac.predicates.inspection import LIBRARIES, Survey
from noisepac.predicates.loops import LoopMerger
from noisepac.predicates.paths import CHANGEABLE, TOO_MANY_PATHS, Explorer, Follower, Refusal, exploring
from noisepac.predicates.predicate import BITS, Predicate, predicate
from noisepac.predicates.rows import point
from noisepac.predicates.samples import as_rows
from noisepac.predicates.substitutes import with_substitutes
from noisepac.predicates.symbols import truth_of
from noisepac.predicates.witnesses import examples, random_states, witness
from noisepac.predicates.work import limited

Chi = Callable[[Any, Any], Any]

SMALL_CUBE = 12
_FEW_REPEATS = 1 << 3
_MAX_REPEATS = 1 << 14
_MAX_REPEATS_WITH_HELP = 1 << 10
_MAX_REPEATS_ON_SMALL_CUBE = 1 << 8
_CHECKS_OF_DOUBTFUL_CODE = 8
_FEW_ROWS = 8


class UnsupportedPredicate(ValueError):
    """No exact probability can be given for this predicate."""


def compile_predicate(chi: Chi, n: int, real: bool = False) -> Predicate:
    """The function is run afresh each time, since the variables that it closes over may have changed."""
    if type(chi) is Predicate:
        require_width(chi.width, n)
        return chi
    if not callable(chi):
        raise TypeError(f"chi must be a function of (x, b), such as lambda x, b: x[0] == b; got {chi!r:.60}")
    survey, small = Survey(chi), n <= SMALL_CUBE and not real
    before = survey.unsteady and random_states(survey.at_hand)
    result = _attempt(chi, survey, n, real, Explorer(_FEW_REPEATS))
    if not isinstance(result, Predicate):
        result = _retried(chi, survey, n, real, result, _MAX_REPEATS_ON_SMALL_CUBE if small else _MAX_REPEATS)
    if not isinstance(result, Predicate):
        result = _without_tracing(chi, n, real, small, result)
    if before and before != random_states(survey.at_hand):
        raise _unsupported(chi, Refusal(CHANGEABLE))
    return result


def evaluate(chi: Chi, X: Any, y: Any) -> np.ndarray:
    """chi on every example of the sample, as an array of 0s and 1s."""
    X, y = as_rows(X), np.asarray(y)
    if y.shape != (len(X),):
        raise ValueError(f"y has shape {y.shape}, but it must have shape ({len(X)},): a label for each row")
    if type(chi) is not Predicate:
        bits = _are_bits(X)
        if not (
            len(X) > _FEW_ROWS and _are_bits(y) and (bits or (X.dtype == float and np.isfinite(X).all()))
        ):
            return _row_by_row(chi, X, y)
        try:
            chi = compile_predicate(chi, X.shape[1], real=not bits)
        except UnsupportedPredicate:  # no probability is needed here, so the slow way is still right
            return _row_by_row(chi, X, y)
    return chi.on_rows(X, y).astype(np.int64)


def _are_bits(array: np.ndarray) -> bool:
    return array.dtype.kind in "biu" and np.bitwise_or.reduce(array, axis=None) in (0, 1)


def _row_by_row(chi: Chi, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    # Bits become int64, as ex.draw gives them.
    X, y = [array.astype(np.int64) if _are_bits(array) else array for array in (X, y)]
    return np.array(_on_real_rows(chi, list(zip(X, y, strict=True))), np.int64)


def _on_real_rows(chi: Chi, rows: list[tuple[np.ndarray, Any]]) -> list[bool]:
    follower, answers = Follower(0), []
    token = exploring.set(follower)
    try:
        for x, b in rows:
            follower.row = x
            answers.append(bool(chi(x.copy(), b)))
    finally:
        exploring.reset(token)
    return answers


_Failure = tuple[Exception, Explorer]


@limited
def _attempt(
    chi: Chi, survey: Survey, n: int, real: bool, explorer: Explorer, substitute: bool = True
) -> Predicate | _Failure:
    x = point(n, real)
    run = lambda x, b: truth_of(chi(x, b))

    def trace() -> Predicate:
        return predicate(explorer.where(run, x, BITS[0]), explorer.where(run, x, BITS[1]), real)

    token = exploring.set(explorer)
    try:
        traced: Predicate = with_substitutes(survey, trace) if substitute else trace()
        doubtful = survey.unsteady or survey.tests_identity
        _confirm(chi, traced, n, _CHECKS_OF_DOUBTFUL_CODE if doubtful else 1)
        return traced
    except Exception as error:
        return explorer.refusal or error, explorer
    finally:
        exploring.reset(token)


def _retried(
    chi: Chi, survey: Survey, n: int, real: bool, failure: _Failure, room: int
) -> Predicate | _Failure:
    """Try to need fewer paths, then allow more, and last do without the substitutes."""
    survey.add_callers(failure[0].__traceback__)
    if failure[1].room < 0 and not survey.unsteady:
        survey.add_rewrites()
        loops = any(found.loops for found, _ in survey.scopes)
        if loops or survey.rewrites:
            helped = _attempt(
                chi, survey, n, real, (LoopMerger if loops else Explorer)(_MAX_REPEATS_WITH_HELP)
            )
            if isinstance(helped, Predicate):
                return helped
            survey.rewrites.clear()
    for substitute in True, False:
        if isinstance(failure[0], TooComplex) or failure[0].args == (CHANGEABLE,):
            break
        result = _attempt(chi, survey, n, real, Explorer(room), substitute)
        if isinstance(result, Predicate) or result[1].room < 0:
            return result
        failure = result
    return failure


def _confirm(chi: Chi, traced: Predicate, n: int, variants: int) -> None:
    """Stand-ins can mislead a function, so compare on real rows."""
    rows, expected = [], []
    for b, node in (BITS[0], traced.if_0), (BITS[1], traced.if_1):
        for x, answer in examples(node, n, traced.real, variants):
            rows.append((x, b))
            expected.append(answer)
    if _on_real_rows(chi, rows) != expected:
        raise Refusal(f"it depends on the types of its arguments, or {CHANGEABLE}")


def _without_tracing(chi: Chi, n: int, real: bool, small: bool, failure: _Failure) -> Predicate:
    """A table of the whole cube if it is small. Otherwise the function's own error, or ours."""
    error, explorer = failure
    if isinstance(error, IndexPastEnd):
        raise error
    if small:
        return _tabulated(chi, n)
    if not isinstance(error, Refusal | TooComplex):
        x = witness(explorer.region(), TRUE, n, real, 0)
        _on_real_rows(chi, [(x, b) for b in BITS])
    raise _unsupported(chi, error)


def _tabulated(chi: Chi, n: int) -> Predicate:
    cube = np.array(list(itertools.product((0, 1), repeat=n)), np.int64)
    rows = [(x, b) for b in BITS for x in cube]
    table = _on_real_rows(chi, rows)
    again = list(range(len(rows) - 1, -1, -1 - len(rows) // 64)) * (1 + 64 // len(rows))
    if _on_real_rows(chi, [rows[i] for i in again]) != [table[i] for i in again]:
        raise _unsupported(chi, Refusal(CHANGEABLE))
    return predicate(from_table(table[: len(cube)], n), from_table(table[len(cube) :], n), False)


def _unsupported(chi: Chi, failure: Exception) -> UnsupportedPredicate:
    frames = [f for f in traceback.extract_tb(failure.__traceback__) if not f.filename.startswith(LIBRARIES)]
    if not frames:
        codes = [function.__code__ for function in Survey(chi).functions[:1]]
        frames = [traceback.FrameSummary(c.co_filename, c.co_firstlineno, c.co_name) for c in codes]
    place = "".join(f" at line {f.lineno} of {Path(f.filename).name} ({f.line})" for f in frames[-1:])
    reason = str(failure)
    if not isinstance(failure, Refusal):
        reason += ". " + TOO_MANY_PATHS.partition(". ")[2]
    return UnsupportedPredicate(
        f"the predicate{place.removesuffix(' ()')} has no exact probability: {reason}."
    )
