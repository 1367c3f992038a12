"""Versions of int, float, bool, all, any and numpy that let stand-ins through.

Python insists that int(v) be a real int, and NumPy turns a list into real numbers before any stand-in is
asked. Either would branch on every bit. So while a predicate is traced, these names mean the substitutes
below in its own module. On ordinary values they do what the originals do.
"""

import sys
import threading
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from types import GeneratorType
from typing import Any

import numpy as np

from noisepac.predicates import array_functions  # noqa: F401  (stand-ins find it loaded, even in a sandbox)
from noisepac.predicates.chains import flag
from noisepac.predicates.diagram import FALSE, TRUE, Node, all_of, any_of
from noisepac.predicates.inspection import Survey, traits
from noisepac.predicates.paths import exploring
from noisepac.predicates.rows import Row, as_row, holds_stand_in
from noisepac.predicates.symbols import StandIn, Symbol, truth_of
from noisepac.predicates.work import charge


class _NumberType(type):
    """Passes for the type `original` in calls, in isinstance and as a dtype."""

    original: Any

    def __call__(cls, *given: Any, **named: Any) -> Any:
        if len(given) == 1 and isinstance(given[0], StandIn):
            return given[0].cast(cls.original)
        return cls.original(*given, **named)

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, cls.original)

    def __eq__(cls, other: object) -> bool:
        return other is cls or other is cls.original

    def __hash__(cls) -> int:
        return hash(cls.original)

    def __getattr__(cls, name: str) -> Any:
        return getattr(cls.original, name)


def _number_type(original: type) -> type:
    return _NumberType(original.__name__, (), {"original": original, "dtype": np.dtype(original)})


def _type(*given: Any) -> Any:
    return given[0].__class__ if len(given) == 1 and isinstance(given[0], StandIn) else type(*given)


def _quantifier(original: Callable[[Any], bool], join: Callable[[list[Node]], Node], decisive: Node) -> Any:
    def quantify(items: Iterable[Any]) -> Any:
        if type(items) is GeneratorType:
            # Running a generator to its end must not show: nobody else may hold it, or see what it assigns.
            named = id(items) in map(id, sys._getframe(1).f_locals.values())
            if named or items.gi_code.co_name != "<genexpr>" or traits(items.gi_code).writes_outside:
                return original(items)
        elif type(items) not in (list, tuple) and not isinstance(items, Row):
            return original(items)
        explorer, conditions = exploring.get(), []
        position = explorer.position
        try:
            for item in items:
                condition = truth_of(item)
                if explorer.position != position:  # it branched anyway, so stopping early saves paths
                    condition = TRUE if explorer.decide(condition) else FALSE
                    position = explorer.position
                if condition is decisive:
                    return decisive is TRUE
                conditions.append(condition)
        except Exception:
            if explorer.decide(join(conditions)) is (decisive is TRUE):  # the original stops before the error
                return decisive is TRUE
            raise
        charge(len(conditions))
        joined = join(conditions)
        return Symbol(flag(joined, bool)) if joined.children else joined is TRUE

    return quantify


class _Function:
    """A NumPy function or ufunc whose list arguments may hold stand-ins."""

    def __init__(self, original: Any) -> None:
        self._original = original

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self._original(*map(_lifted, given), **named)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._original, name)
        return _Function(found) if name == "reduce" else found


def _lifted(value: Any) -> Any:
    is_sequence = type(value) is list or type(value) is tuple
    # Arrays of different lengths, as np.concatenate takes them, reach the stand-ins without help.
    if is_sequence and holds_stand_in(value) and len({np.shape(each) for each in value}) == 1:
        return as_row(value)
    return value


def _array(original: Any, value: Any, dtype: Any = None, **named: Any) -> Any:
    if named or not holds_stand_in(value) or (dtype is not None and np.dtype(dtype).kind not in "biuf"):
        return original(value, dtype, **named)
    row = as_row(value, dtype)
    return row.cells[()] if not row.ndim else row.copy() if original is np.array else row


def _from_iterable(items: Iterable[Any], dtype: Any, count: int = -1) -> Any:
    return _array(np.array, list(islice(items, None if count < 0 else count)), dtype)


def _filled(original: Any, *given: Any, **named: Any) -> Any:
    """A new array that stand-ins can be written into, as in mask &= x == 1."""
    array = original(*given, **named)
    return as_row(array) if array.ndim and array.size and array.dtype.kind in "biuf" else array


class _NumPy:
    def __getattr__(self, name: str) -> Any:
        found = getattr(np, name)
        if name in ("array", "asarray", "asanyarray"):
            found = partial(_array, found)
        elif name in ("ones", "zeros", "full"):
            found = partial(_filled, found)
        elif name == "fromiter":
            found = _from_iterable
        elif isinstance(found, np.ufunc | type(np.all)):
            found = _Function(found)
        setattr(self, name, found)
        return found


_NUMPY = _NumPy()
_NUMPY_NAMES = vars(np)
_NUMBER_TYPES = {original.__name__: _number_type(original) for original in (int, float, bool)}
_BUILT_INS = {**_NUMBER_TYPES, "all": _quantifier(all, all_of, FALSE), "any": _quantifier(any, any_of, TRUE)}
_FOR_IDENTITY_TESTS = {"type": _type}
_ABSENT = object()
_one_at_a_time = threading.RLock()


def with_substitutes(survey: Survey, trace: Callable[[], Any]) -> Any:
    """trace(), with the substitutes in place for as long as it runs."""
    built_ins: dict[str, Any] = _FOR_IDENTITY_TESTS if survey.tests_identity else _BUILT_INS
    if survey.unsteady and not survey.tests_identity:  # a generator with side effects must stop on time
        built_ins = _NUMBER_TYPES
    undo: list[Callable[[], object]] = []
    with _one_at_a_time:
        try:
            for found, namespace in survey.scopes:
                for name in found.names:
                    value = namespace.get(name, _ABSENT)
                    if value is _ABSENT and name in built_ins:
                        undo.append(partial(namespace.pop, name, None))
                        namespace[name] = built_ins[name]
                    elif value is np or value is _NUMPY_NAMES.get(name, np):
                        undo.append(partial(namespace.__setitem__, name, value))
                        namespace[name] = _NUMPY if value is np else getattr(_NUMPY, name)
            for cell in survey.numpy_cells:
                undo.append(partial(setattr, cell, "cell_contents", np))
                cell.cell_contents = _NUMPY
            for function, code in survey.rewrites:
                undo.append(partial(setattr, function, "__code__", function.__code__))
                function.__code__ = code
            return trace()
        finally:
            for step in undo:
                step()
